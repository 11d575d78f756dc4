"""Small models trained on chains of reasoning."""

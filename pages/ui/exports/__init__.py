"""Ways to take a run out of the app."""

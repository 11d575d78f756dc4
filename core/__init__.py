"""The engine. It never imports Streamlit or Altair, and loads torch only to train."""

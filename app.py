"""Yonglin Explorer. Start it with `yonglin`, or with `streamlit run app.py`."""

from pages.ui import shell

shell.run()

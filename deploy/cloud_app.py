"""The entry point for Streamlit Community Cloud, which takes the requirements.txt beside it. See docs/deploying.md."""

import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
if str(ROOT) not in sys.path:
    sys.path.insert(0, str(ROOT))
runpy.run_path(str(ROOT / "app.py"))

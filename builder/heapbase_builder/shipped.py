"""Where the files that ship with heapbase lie: beside the packages once installed, and in data/ in a checkout."""

from pathlib import Path

_INSTALLED = Path(__file__).parents[1] / "heapbase_data"
DATA_FOLDER = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[2] / "data"

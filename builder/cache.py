"""Where files that can be made again are kept between runs."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("WORDCOMPANY_CACHE") or platformdirs.user_cache_dir("wordcompany"))

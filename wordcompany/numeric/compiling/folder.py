"""Where machine code is kept."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from wordcompany.cache import cache_folder


@cache
def kernel_folder() -> Path:
    """Prefer a folder in the package, so that what is compiled during the install serves every later run."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(__file__).with_name("__pycache__"), "kernels")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        folder = cache_folder() / "kernels"
        folder.mkdir(exist_ok=True)
    return folder

"""Where files that can be made again are kept between runs."""

import atexit
import hashlib
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

_temporary: dict[int, str] = {}  # by the process that made it: a forked worker must leave its parent's alone


def cache_folder() -> Path:
    """Return the user's cache, or if that is read-only, one that lasts as long as this process and its workers."""
    folder = Path(os.environ.get("WORDCOMPANY_CACHE") or platformdirs.user_cache_dir("wordcompany"))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) and folder.is_dir() else _temporary_folder()


def source_digest(*sources: Path) -> str:
    """Return a key for what is made from some files, and from the code in some folders."""
    digest = hashlib.sha256()
    for source in sources:
        for path in sorted(source.rglob("*.py")) if source.is_dir() else [source]:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _temporary_folder() -> Path:
    folder = _temporary[os.getpid()] = os.environ["WORDCOMPANY_CACHE"] = tempfile.mkdtemp(prefix="wordcompany-")
    return Path(folder)


@atexit.register
def remove_temporary_cache() -> None:
    if folder := _temporary.pop(os.getpid(), None):
        shutil.rmtree(folder, ignore_errors=True)

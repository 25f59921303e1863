"""The demo model. The package holds it tightly packed, and the first use unpacks it into the cache."""

import zipfile
import zlib
from pathlib import Path

from wordcompany.cache import cache_folder, source_digest
lazy from wordcompany.builder.demo.packing import unpack

PACKED = Path(__file__).with_name("packed.npz")


def demo_path() -> Path:
    """Return the path of the demo model, and unpack it there if this is its first use."""
    with zipfile.ZipFile(PACKED) as archive:
        checksum = zlib.crc32(repr([entry.CRC for entry in archive.infolist()]).encode())
    path = cache_folder() / f"demo-{checksum:08x}-{source_digest(PACKED.with_name('packing.py'))}.npz"
    if not path.exists():
        unpack(PACKED, path)
    return path

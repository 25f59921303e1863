"""The demo model. The package holds it tightly packed, and the first use unpacks it into the cache."""

import zipfile
import zlib
from pathlib import Path

from wordcompany.cache import cache_folder, source_digest

PACKED = Path(__file__).with_name("packed.npz")


def demo_path() -> Path:
    """The demo model's file, made if need be."""
    with zipfile.ZipFile(PACKED) as archive:
        checksum = zlib.crc32(repr([entry.CRC for entry in archive.infolist()]).encode())
    path = cache_folder() / f"demo-{checksum:08x}-{source_digest(PACKED.with_name('packing.py'))}.npz"
    if not path.exists():
        from wordcompany.builder.demo.packing import unpack

        unpack(PACKED, path)
    return path

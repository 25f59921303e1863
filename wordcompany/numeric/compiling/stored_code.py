"""The cache of machine code: one file for each kernel and signature, named for all that went into it."""

import hashlib
import pickle
import sys
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import serialize, sigutils
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from wordcompany.numeric.compiling.fingerprint import fingerprint
from wordcompany.numeric.compiling.folder import kernel_folder
from wordcompany.numeric.compiling.notice import announce_compiling
from wordcompany.numeric.compiling.signatures import describe

_TOOLCHAIN = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__


class StoredCode(NullCache):  # type: ignore[misc]
    """Takes the place of Numba's cache. It has no index, so any number of processes can write at once."""

    def __init__(self, function: Any) -> None:
        self._function = function

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        target_context.refresh()
        try:
            stored = pickle.loads(self.path(signature, target_context.codegen()).read_bytes())
        except OSError, EOFError, pickle.UnpicklingError:
            announce_compiling()
            return None
        return CompileResult._rebuild(target_context, *stored)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # the code holds an address in this process
            return
        path = self.path(signature, compiled.codegen)
        with suppress(OSError), tempfile.TemporaryDirectory(dir=path.parent) as staging:  # a full disk costs only time
            staged = Path(staging, path.name)
            staged.write_bytes(serialize.dumps(compiled._reduce()))
            staged.replace(path)

    def path(self, signature: Any, codegen: Any) -> Path:
        arguments, _ = sigutils.normalize_signature(signature)
        processor, switches = codegen.magic_tuple(), (numba.config.BOUNDSCHECK, int(numba.config.OPT))
        key = repr((self._fingerprint, list(map(describe, arguments)), processor, switches, _TOOLCHAIN))
        return kernel_folder() / f"{self._function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.code"

    @cached_property
    def _fingerprint(self) -> str:
        return fingerprint(self._function)

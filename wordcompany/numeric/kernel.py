"""How hot loops are compiled. Numba is imported when the first of them is called, and no sooner."""

import threading
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, cast
lazy from pkgutil import resolve_name

from numpy.typing import NDArray
lazy from numba import njit
lazy from numba.extending import intrinsic

from wordcompany.interruption import checkpoint
lazy from wordcompany.numeric.compiling.fingerprint import used_globals
lazy from wordcompany.numeric.compiling.stored_code import StoredCode

Array = NDArray[Any]
Integer = Any  # in a kernel, a machine integer of any width

_preparing = threading.RLock()


class Deferred:
    """Stands for what Numba will make of a function. Kernels call each other by plain name, not through a module."""

    def __init__(self, function: Any, prepare: Callable[[Any], Any]) -> None:
        update_wrapper(self, function)
        self._function, self._prepare = function, prepare
        self._prepared: Any = None
        self._is_linked = False

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if not self._is_linked:
            checkpoint()
            with _preparing:
                self.link()
                self._is_linked = True
        return self._prepared(*arguments, **named)

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (f"{self._function.__module__}:{self._function.__name__}",)

    def link(self) -> Any:
        """Return Numba's own object. Numba seeks a kernel's callees in its module, so the real ones are put there."""
        if self._prepared is None:
            self._prepared = self._prepare(self._function)
            for name, value in used_globals(self._function).items():
                self._function.__globals__[name] = value.link() if isinstance(value, Deferred) else value
        return self._prepared


def _dispatcher(function: Any) -> Any:
    dispatcher = njit(**function.numba_options)(function)
    dispatcher._cache = StoredCode(function)
    return dispatcher


def _deferred_kernel(function: Any, **options: Any) -> Any:
    # The options stay on the function, where the fingerprints of its callers find them.
    # Left unset, fastmath would be inherited from whichever caller is compiled first.
    function.numba_options = {"nogil": True, "error_model": "numpy", "fastmath": False, **options}
    return Deferred(function, _dispatcher)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so plain threads run them at once."""
    return cast(Function, _deferred_kernel(function))


def vector_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a kernel whose float sums may be reordered, which lets them use SIMD."""
    return cast(Function, _deferred_kernel(function, fastmath={"reassoc", "contract"}))


def borrowing_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a kernel that neither makes nor returns an array, nor calls one that does.

    It then need not count references to its arrays, which is slow where they come in named tuples.
    """
    return cast(Function, _deferred_kernel(function, _nrt=False))


def instruction(declare: Callable[..., Any]) -> Callable[..., Any]:
    """Make machine code for kernels to call, from a function that gives its signature and its LLVM generator."""
    return Deferred(declare, lambda function: intrinsic(function))

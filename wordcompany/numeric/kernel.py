"""How hot loops are compiled. Numba is imported when the first of them is called, and no sooner."""

import threading
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

from wordcompany.interruption import checkpoint

Array = NDArray[Any]
Integer = Any  # in a kernel, a machine integer of any width
Function = TypeVar("Function", bound=Callable[..., Any])

_preparing = threading.RLock()


class _Deferred:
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
                self._link()
                self._is_linked = True
        return self._prepared(*arguments, **named)

    def __reduce__(self) -> tuple[Any, ...]:
        from pkgutil import resolve_name

        return resolve_name, (f"{self._function.__module__}:{self._function.__name__}",)

    def _link(self) -> Any:
        """Numba looks up a kernel's callees in its module, so the real ones are put there."""
        if self._prepared is None:
            self._prepared = self._prepare(self._function)
            namespace = self._function.__globals__
            for name in self._function.__code__.co_names:
                if isinstance(callee := namespace.get(name), _Deferred):
                    namespace[name] = callee._link()
        return self._prepared


def _compiled[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    def prepare(function: Any) -> Any:
        import numba

        try:
            return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
        except RuntimeError:  # there is nowhere to keep the cache, which costs only time
            return numba.njit(nogil=True, error_model="numpy", **options)(function)

    return cast(Function, _Deferred(function, prepare))


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so plain threads run them at once."""
    return _compiled(function)


def vector_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel whose float sums may be reordered, which lets them use SIMD."""
    return _compiled(function, fastmath={"reassoc", "contract"})


def instruction(declare: Callable[..., Any]) -> Callable[..., Any]:
    """Machine code for kernels to call, from a function that gives its signature and its LLVM generator."""

    def prepare(declare: Any) -> Any:
        from numba.extending import intrinsic

        return intrinsic(declare)

    return _Deferred(declare, prepare)

"""The one way that tapetum compiles a function with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Every fast-math freedom except assuming that NaN and infinity never occur.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and let other threads (the decoder) run meanwhile."""
    compiled = numba.njit(function, cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy")
    return cast(Function, compiled)

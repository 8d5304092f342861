"""Numba's cache on disk, made to outlast a read-only install, a full disk, damage and an upgrade."""

import logging
import pickle
import zlib
from collections.abc import Iterator
from functools import cache
from numbers import Number
from pathlib import Path
from typing import Any

from numba.core import caching, config, serialize
from numba.extending import is_jitted


def cache_for(function: Any) -> Any:
    """What a Numba dispatcher loads and saves `function` through. A fault costs only a compilation."""
    try:
        return _Cache(function)
    except RuntimeError:  # how Numba says that it can write to none of its folders
        _warn_of_slow_starts()
        return caching.NullCache()


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _cache_file: Any

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _SealedFile(self._cache_file, function)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError:
            _warn_of_slow_starts()


class _SealedFile:
    """Stores code with a checksum and with what it was made from, since Numba runs whatever it loads."""

    def __init__(self, file: Any, function: Any) -> None:
        self._file, self._function = file, function
        self.flush = file.flush

    def load(self, key: Any) -> Any:
        label = self._label(key)
        try:
            stored, checksum = self._file.load(label)
            if zlib.crc32(stored) != checksum:
                return None
            stored_label, code = pickle.loads(stored)
        except Exception:  # a damaged pickle can raise anything
            return None
        # The index can name another entry's file, after a failed write or a race between two processes.
        return code if stored_label == label else None

    def save(self, key: Any, code: Any) -> None:
        label = self._label(key)
        stored = serialize.dumps((label, code))
        entry = stored, zlib.crc32(stored)
        try:
            self._file.save(label, entry)
        except Exception:  # the index may be damaged
            self.flush()
            self._file.save(label, entry)

    def _label(self, key: Any) -> Any:
        return key, config.BOUNDSCHECK, *_ingredients(self._function)


def _ingredients(function: Any) -> Iterator[Any]:
    """The sources and constants that end up in a kernel. Numba watches only the kernel's own file."""
    yield zlib.crc32(Path(function.__code__.co_filename).read_bytes())
    for value in map(function.__globals__.get, function.__code__.co_names):
        if is_jitted(value):
            yield from _ingredients(value.py_func)
        elif isinstance(value, Number):
            yield repr(value)


@cache
def _warn_of_slow_starts() -> None:
    logging.getLogger("tapetum").warning(
        "tapetum cannot store its compiled code, so every start is slow. "
        "Set NUMBA_CACHE_DIR to a folder that is writable and has room."
    )

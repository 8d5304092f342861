"""The cache of compiled kernels, on a small module that each test writes and imports afresh."""

import importlib
import logging
import sys

import numba
import pytest

from tapetum.jit import cache, on_first_compilation

HELPER = """
from tapetum.jit import kernel
OFFSET = {offset}

@kernel
def scaled(x):
    return {factor} * x
"""
MAIN = """
from tapetum.jit import kernel
from cached_helper import OFFSET, scaled

@kernel
def answer(x):
    return scaled(x) + OFFSET
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Imports the kernels as a new process would. It gives an answer, and whether anything was compiled."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "cached_main.py").write_text(MAIN)
    (tmp_path / "cached_helper.py").write_text(HELPER.format(factor=2, offset=1))
    importlib.invalidate_caches()
    cache._warn_of_slow_starts.cache_clear()

    def run(x=10):
        for name in ("cached_main", "cached_helper"):
            sys.modules.pop(name, None)
        compiled = []
        with on_first_compilation(lambda: compiled.append(True)):
            return importlib.import_module("cached_main").answer(x), bool(compiled)

    return run


def test_only_the_first_start_compiles(start):
    assert [start(), start()] == [(21, True), (21, False)]


@pytest.mark.parametrize(("factor", "offset"), [(30, 1), (2, 50)])
def test_an_upgrade_of_another_file_reaches_the_kernel_that_uses_it(start, tmp_path, factor, offset):
    start()
    (tmp_path / "cached_helper.py").write_text(HELPER.format(factor=factor, offset=offset))
    assert start() == (10 * factor + offset, True)


def zeroed_code(data):
    """As after a power cut. The pickle around the machine code stays whole."""
    return data[:400] + bytes(1000) + data[1400:]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [("nbi", lambda _: b""), ("nbi", lambda data: data[:-20]), ("nbc", lambda _: b""), ("nbc", zeroed_code)],
)
def test_a_damaged_cache_costs_one_compilation(start, tmp_path, suffix, damage):
    start()
    for file in tmp_path.glob(f"__pycache__/*.{suffix}"):
        file.write_bytes(damage(file.read_bytes()))
    assert [start(), start()] == [(21, True), (21, False)]


def test_code_for_other_types_is_never_run(start, tmp_path):
    start(10), start(0.25)
    for_integers, for_floats = sorted(tmp_path.glob("__pycache__/cached_main*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert start(0.25) == (1.5, True)


def warnings_of(caplog):
    return [record.message for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache folder as Linux does")
def test_with_nowhere_to_write_it_runs_and_says_so_once(start, tmp_path, monkeypatch, caplog):
    (tmp_path / "__pycache__").touch()  # a file in a folder's place stops even root
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "__pycache__"))
    assert [start(), start()] == [(21, True), (21, True)]
    (warning,) = warnings_of(caplog)
    assert "NUMBA_CACHE_DIR" in warning


def test_when_a_write_fails_it_runs_and_says_so_once(start, caplog):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, limits[1]))  # room for the index, but not the code
    try:
        cramped = start()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [cramped, start(), start()] == [(21, True), (21, True), (21, False)]
    (warning,) = warnings_of(caplog)
    assert "NUMBA_CACHE_DIR" in warning

"""The benchmarks are too slow to run here, but a name that they import must not go unnoticed."""

from importlib import import_module
from pathlib import Path

import pytest

from benchmarks.speed.parts import PARTS

FOLDER = Path(__file__).parents[1] / "benchmarks"


def modules_in(folder):
    return sorted(path.stem for path in (FOLDER / folder).glob("[!_]*.py"))


def test_every_part_is_listed():
    assert sorted(PARTS) == modules_in("speed/parts")


@pytest.mark.parametrize("name", PARTS)
def test_a_part_loads(name):
    if name == "scoring":
        pytest.importorskip("got10k")
    assert callable(import_module(f"benchmarks.speed.parts.{name}").main)


@pytest.mark.parametrize("name", modules_in("experiments"))
def test_an_experiment_loads_and_its_usage_names_it(name):
    usage = import_module(f"benchmarks.experiments.{name}").__doc__
    assert name == "scores" or f"python -m benchmarks.experiments.{name} " in usage

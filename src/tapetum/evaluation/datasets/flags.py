"""Files of 0 and 1: which attributes a sequence has, and in which frames its target is absent."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tapetum.errors import InputError
from tapetum.evaluation.datasets import known
from tapetum.evaluation.datasets.choice import read_names
from tapetum.tracks.box_files import Boxes
from tapetum.tracks.limits import refuse_too_many_rows

_SEPARATORS = str.maketrans(',;"', "   ")
_FLAG = re.compile(r"[01](?:\.0*)?(?:e[+-]?0+)?", re.IGNORECASE)
_GOT10K_LABELS = {"absence", "cover", "cut_by_image"}


def read_flags(path: Path) -> NDArray[np.bool_]:
    refuse_too_many_rows(path)
    text = path.read_text(encoding="utf-8-sig", errors="replace").translate(_SEPARATORS)
    fields = text.split()
    if wrong := {field for field in set(fields) if not _FLAG.fullmatch(field)}:
        number, line = next(row for row in enumerate(text.split("\n"), 1) if wrong & set(row[1].split()))
        raise InputError(
            f"{path}, line {number}: flags are 0 or 1, but here is {min(wrong & set(line.split()))[:40]!r}"
        )
    return np.array([field[0] == "1" for field in fields], bool)


def blank_absent(truth: Boxes, files: list[Path]) -> None:
    """Clear the rows that any of these files flags, where the file exists."""
    for path in filter(Path.is_file, files):
        absent = read_flags(path)
        if len(absent) != len(truth):
            raise InputError(f"{path} has {len(absent)} flags, but the ground truth has {len(truth)} rows")
        truth[absent] = np.nan


def tagged_attributes(folder: Path) -> frozenset[str]:
    """VOT tags single frames. A sequence has each attribute that any of its frames has."""
    tags = (path for path in folder.iterdir() if path.suffix in (".tag", ".label"))
    named = (path for path in tags if path.stem not in _GOT10K_LABELS and not path.name.startswith("."))
    return frozenset(path.stem.replace("_", " ") for path in named if read_flags(path).any())


def listed_attributes(folder: Path, benchmark: str, sequences: list[str]) -> dict[str, frozenset[str]]:
    """Each sequence's attributes, from a folder with one row of flags for each."""
    files = {known.loose_name(path.stem): path for path in folder.glob("*.txt")}
    names_file = files.pop("names", None)
    paths = {name: files[known.loose_name(name)] for name in sequences if known.loose_name(name) in files}
    flags = {name: read_flags(path) for name, path in paths.items()}
    if names_file:
        names = read_names(names_file)
    else:
        names = known.flag_names(benchmark, sequences, len(next(iter(flags.values()), ())))
    for sequence, row in flags.items():
        if len(row) != len(names):
            raise InputError(f"{paths[sequence]} has {len(row)} flags, but there are {len(names)} attributes")
    return {sequence: frozenset(names[i] for i in np.flatnonzero(row)) for sequence, row in flags.items()}

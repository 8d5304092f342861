"""Choosing some of a data set's sequences."""

import fnmatch
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tapetum.errors import InputError
from tapetum.evaluation.datasets import known


def chosen_names(names: Iterable[str], only: Iterable[str]) -> set[str]:
    """Those that `only` chooses, or all of them if it is empty."""
    loose = {name: known.loose_name(name) for name in names}
    chosen: set[str] = set()
    for pattern in _patterns(only):
        if pattern in loose:
            chosen.add(pattern)
            continue
        matcher = re.compile(fnmatch.translate(_loose_pattern(pattern)))
        if not (matches := [name for name, spelling in loose.items() if matcher.match(spelling)]):
            first = ", ".join(list(loose)[:5])
            raise InputError(f"no sequence matches {pattern[:80]!r}; the first ones are {first}")
        chosen.update(matches)
    return chosen or set(loose)


def read_names(path: Path) -> list[str]:
    """From a file with one on each line."""
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    if not (names := [line.strip() for line in lines if line.strip()]):
        raise InputError(f"{path} holds no names")
    return names


def _patterns(only: Iterable[str]) -> Iterator[str]:
    for item in filter(None, map(str.strip, only)):
        if item.casefold() == "otb2013":
            yield from known.OTB2013
        else:
            yield from read_names(Path(item)) if Path(item).is_file() else [item]


def _loose_pattern(pattern: str) -> str:
    """As `known.loose_name` spells it, but for the dash of a range such as `[1-3]`."""
    return re.sub(r"(?<=[a-z\d])_(?=[a-z\d][^][]*\])", "-", known.loose_name(pattern))

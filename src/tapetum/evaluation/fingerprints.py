"""Short digests that tell whether a stored result still stands for this code and this footage."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import tapetum

_NO_PART_IN_TRACKING = {
    "batch",
    "bench",
    "cli",
    "evaluation",
    "mavlink",
    "simulate",
    "tracks",
    "training",
    "web",
}
_SAMPLE = 1 << 16


def digest(value: object) -> str:
    """Of bytes, or of anything that JSON can hold."""
    data = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def digest_files(files: Iterable[Path]) -> str:
    """Of their contents alone, so that a copy elsewhere gives the same."""
    total = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                total.update(chunk)
    return total.hexdigest()[:16]


def digest_footage(files: list[Path]) -> str:
    """Of every file's size and a few samples: reading a whole benchmark would take minutes."""
    sizes, samples = [path.stat().st_size for path in files], []
    for share in (0.0, 0.5, 1.0):
        place = round(share * (len(files) - 1))
        with files[place].open("rb") as file:
            file.seek(round(share * max(sizes[place] - _SAMPLE, 0)))
            samples.append(digest(file.read(_SAMPLE)))
    return digest([sizes, samples])


def files_under(path: Path) -> list[Path]:
    """Without caches and hidden files, such as those that macOS leaves in a folder that it shows."""
    found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    return [file for file in found if file.is_file() and "__pycache__" not in file.parts]


def own_code() -> list[Path]:
    """The code and the models of tapetum that can change a box."""
    parts = sorted(Path(tapetum.__file__).parent.glob("[!.]*"))
    return [file for part in parts if part.name not in _NO_PART_IN_TRACKING for file in files_under(part)]

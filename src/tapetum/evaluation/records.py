"""The small JSON files in which `eval` and `batch` note what they have made."""

import json
from pathlib import Path
from typing import Any

from tapetum.errors import InputError
from tapetum.files import write_text

FORMAT = 1


def read_record(path: Path, **kinds: type) -> dict[str, Any] | None:
    """The members that `kinds` names, each of its type. None if the file is missing or damaged."""
    try:
        content = json.loads(path.read_bytes())
        is_newer = content["format"] > FORMAT
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
    if is_newer:
        raise InputError(f"{path} is in format {content['format']}, from a newer tapetum; upgrade to read it")
    is_sound = all(isinstance(content.get(name), kind) for name, kind in kinds.items())
    return {name: content[name] for name in kinds} if is_sound else None


def write_record(path: Path, **members: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, [json.dumps({"format": FORMAT, **members}, indent=1), "\n"])


def check_results_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; results need a folder")

"""A user's own tracker, named as `module:factory` or `file.py:factory`."""

import ast
import importlib
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from tapetum.errors import InputError
from tapetum.evaluation.fingerprints import files_under


def is_users(tracker: str) -> bool:
    return ":" in tracker and not tracker.lower().startswith("opencv:")


def create_users(tracker: str, parameters: dict[str, Any]) -> Any:
    module, factory = _module_of(tracker), tracker.rpartition(":")[2]
    if not callable(getattr(module, factory, None)):
        raise InputError(f"{module.__file__} has no function or class {factory!r}")
    made = getattr(module, factory)(**parameters)
    if not (hasattr(made, "init") and hasattr(made, "update")):
        raise InputError(f"{tracker} must return an object with init(frame, box) and update(frame)")
    return made


def users_code(tracker: str) -> list[Path]:
    """Its module, and every Python file in the same folder tree that its imports lead to."""
    module = _module_of(tracker)
    file = Path(module.__file__ or "")
    root = file.parents[module.__name__.count(".") + (file.stem == "__init__")]
    if root == Path(sysconfig.get_path("purelib")):
        # Among installed packages, following imports would lead through all of PyTorch.
        return [path for path in files_under(root / file.relative_to(root).parts[0]) if path.suffix == ".py"]
    found, waiting = set(), [file]
    while waiting:
        file = waiting.pop()
        if file not in found and file.is_file():
            found.add(file)
            waiting += _imported(file, root) if file.suffix == ".py" else ()
    return sorted(found)


def _module_of(tracker: str) -> ModuleType:
    name, folder = tracker.rpartition(":")[0], Path.cwd()
    if is_file := name.endswith(".py"):
        if not Path(name).is_file():
            raise InputError(f"there is no file {name}")
        name, folder = Path(name).stem, Path(name).resolve().parent
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    module = importlib.import_module(name)
    if is_file and Path(module.__file__ or "").parent != folder:
        raise InputError(f"the module name {name!r} is taken by {module.__file__}; rename {name}.py")
    return module


def _imported(file: Path, root: Path) -> Iterator[Path]:
    """The files that this one's imports could mean."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            base, names = root, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level <= len(file.parents):
            base = file.parents[node.level - 1] if node.level else root
            names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            path = base
            for part in filter(None, name.split(".")):
                path /= part
                yield from (path / "__init__.py", path.with_name(f"{part}.py"))

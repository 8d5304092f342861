"""Names that a package shows, but imports only on first use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_names(package: str, homes: dict[str, list[str]]) -> Callable[[str], Any]:
    """A `__getattr__` for the package. `homes` lists the names that each of its modules holds."""

    def find(name: str) -> Any:
        for module, names in homes.items():
            if name in names:
                return getattr(import_module(f"{package}.{module}"), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find

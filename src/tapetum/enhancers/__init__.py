"""Low-light enhancers."""

from pathlib import Path

from tapetum.enhancers.base import Enhancer, NoEnhancer
from tapetum.errors import InputError

__all__ = ["Enhancer", "create_enhancer"]


def create_enhancer(name: str | Path) -> Enhancer:
    if name != "none":
        raise InputError(f"there is no enhancer {str(name)!r}; choose from none")
    return NoEnhancer()

"""Low-light enhancers."""

from collections.abc import Callable
from pathlib import Path

from tapetum.enhancers.auto import Auto
from tapetum.enhancers.base import Enhancer, NoEnhancer
from tapetum.enhancers.classic import Clahe, Gamma
from tapetum.enhancers.lime import Lime
from tapetum.errors import InputError
from tapetum.weights import weights_path

__all__ = ["ENHANCERS", "Auto", "Enhancer", "EnhancerChoice", "create_enhancer"]

EnhancerChoice = str | Path | Enhancer
"""A name from `ENHANCERS`, the path of an ONNX file, or an enhancer."""


def _network(path: Path) -> Enhancer:
    from tapetum.enhancers.networks import load_network  # ONNX Runtime is slow to import

    return load_network(path)


ENHANCERS: dict[str, Callable[[], Enhancer]] = {
    "auto": lambda: Auto(create_enhancer("sct-lite")),
    "sct": lambda: _network(weights_path("sct")),
    "sct-lite": lambda: _network(weights_path("sct-lite")),
    "gamma": Gamma,
    "clahe": Clahe,
    "lime": Lime,
    "none": NoEnhancer,
}


def create_enhancer(name: EnhancerChoice = "auto") -> Enhancer:
    """An enhancer by its name, or from an ONNX file. Call it on a frame to get a brighter one."""
    if isinstance(name, Enhancer):
        return name
    if isinstance(name, str) and name in ENHANCERS:
        return ENHANCERS[name]()
    if not str(name).lower().endswith(".onnx"):
        raise InputError(
            f"there is no enhancer {str(name)!r}; choose from {', '.join(ENHANCERS)}, or name an .onnx file"
        )
    if not Path(name).is_file():
        raise InputError(f"there is no file {name}")
    return _network(Path(name))

"""The trained models that come with tapetum. Each has a card in docs/models."""

from pathlib import Path


def weights_path(model: str) -> Path:
    return Path(__file__).with_name(f"{model}.onnx")

from pathlib import Path

import pytest

pytest.importorskip("transformers", reason="accurate needs Python 3.11 and its extra")


@pytest.fixture(scope="session")
def checkpoint():
    """The folder of the real model."""
    from huggingface_hub import hf_hub_download

    from tapetum.trackers.accurate.checkpoint import DEFAULT

    try:
        files = [hf_hub_download(DEFAULT, name) for name in ("config.json", "model.safetensors")]
    except OSError as error:
        pytest.skip(f"cannot get {DEFAULT} from the hub: {error}")
    return Path(files[0]).parent

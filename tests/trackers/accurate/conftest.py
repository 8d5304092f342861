import sys
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

# transformers needs Python 3.11.
collect_ignore_glob = ["test_*.py"] if sys.version_info < (3, 11) else []


@pytest.fixture(scope="session")
def checkpoint():
    """The folder of the real model."""
    from tapetum.trackers.accurate.checkpoint import DEFAULT

    try:
        files = [hf_hub_download(DEFAULT, name) for name in ("config.json", "model.safetensors")]
    except OSError as error:
        pytest.skip(f"cannot get {DEFAULT} from the hub: {error}")
    return Path(files[0]).parent

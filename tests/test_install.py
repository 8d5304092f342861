"""The install docs, followed in new environments, outside the checkout."""

import os
import re
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

import pytest

from tests.footage import decode, encode, scene, walk

ROOT = Path(__file__).resolve().parents[1]
KEEP_OPENCV = re.search(
    r"```sh\n(pip install --no-deps .*?)```", (ROOT / "docs/install.md").read_text(encoding="utf-8"), re.S
)[1]
PYTHONS = re.findall(r"Python :: (3\.\d+)", (ROOT / "pyproject.toml").read_text())
NEWEST_PYTHONS = {
    "x86_64-manylinux_2_28": PYTHONS[-1],
    "aarch64-manylinux_2_31": PYTHONS[-1],  # the glibc of a Jetson's Ubuntu 20.04, and of Raspberry Pi OS 11
    "aarch64-apple-darwin": PYTHONS[-1],
    "x86_64-apple-darwin": "3.13",  # ONNX Runtime has left Intel Macs
    "x86_64-pc-windows-msvc": PYTHONS[-1],
}
WHEELS_ONLY = "--only-binary", ":all:"
# .ci/run sets both. The newest Python gets newer releases of our dependencies than the others do.
OLDEST, NEWEST = (os.environ.get(f"TAPETUM_{age}_PYTHON", sys.executable) for age in ("OLDEST", "NEWEST"))


@pytest.fixture
def python():
    return sys.executable


@pytest.fixture
def shell(tmp_path, python):
    """Runs a command with a new, empty environment active."""
    subprocess.run([python, "-m", "venv", tmp_path / "env"], check=True)
    environment = os.environ | {"PATH": f"{tmp_path / 'env/bin'}{os.pathsep}{os.environ['PATH']}"}

    def run(command, cwd=tmp_path, status=0):
        done = subprocess.run(
            ["bash", "-ec", command], cwd=cwd, env=environment, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def test_the_docs_list_every_dependency_but_opencv():
    core = {re.match(r"[\w-]+", line)[0] for line in requires("tapetum") if "extra ==" not in line}
    assert set(KEEP_OPENCV.splitlines()[1].split()[2:]) == core - {"opencv-python-headless"}


def resolved(*options, python=sys.executable):
    """The core's packages, pinned, as uv would choose them."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "-q", "--no-header", "--no-annotate"]
    done = subprocess.run(
        [*command, "--python", python, *options, ROOT / "pyproject.toml"],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def advice_in(message):
    return re.split(r"[Rr]un:\s", message)[1]


@pytest.mark.install
@pytest.mark.parametrize("platform", NEWEST_PYTHONS)
def test_an_install_needs_no_compiler_on(platform):
    # An installer takes the newest release even when it must be compiled, so older wheels are not enough.
    for python in (PYTHONS[0], NEWEST_PYTHONS[platform]):
        target = "--python-platform", platform, "--python-version", python
        assert resolved(*target) == resolved(*target, *WHEELS_ONLY)


@pytest.mark.install
def test_the_tests_own_extra_resolves_on_the_oldest_python():
    assert "pytest==" in resolved("--python-version", PYTHONS[0], "--extra", "test")


@pytest.mark.install
@pytest.mark.parametrize("python", [NEWEST], ids=["newest"])
def test_a_built_wheel_runs_the_demo_with_the_core_alone_and_says_how_to_get_more(shell, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 30e6
    shell(f"pip install -q {wheel.name} && tapetum demo")
    assert len(decode(tmp_path / "tapetum-demo.mp4")[0]) > 50
    shell("tapetum enhance tapetum-demo.mp4 bright.mp4")

    for command, package in {
        "train sct .": "torch",
        "track bright.mp4 --box 9,9,9,9 --tracker accurate": "transformers",
        "ui .": "fastapi",
    }.items():
        advice = advice_in(shell(f"tapetum {command}", status=1))
        assert f'"{package}>=' in advice
    shell(f"{advice}python -c 'import tapetum.web.launch, tapetum.web.server'")


@pytest.mark.install
def test_a_git_url_installs_and_tracks(shell, tmp_path):
    encode(tmp_path / "flight.mp4", map(scene, walk(10)))
    shell(f"pip install -q git+{ROOT.as_uri()}")
    assert shell("tapetum track flight.mp4 --box 60,80,40,32").count(",tracking") == 10
    shell(advice_in(shell("tapetum track flight.mp4 --box 60,80,40,32 --tracker opencv:csrt", status=1)))
    assert shell("tapetum track flight.mp4 --box 60,80,40,32 --tracker opencv:csrt").count(",tracking") == 10


@pytest.mark.install
@pytest.mark.parametrize("python", [OLDEST], ids=["oldest"])
def test_a_users_own_opencv_is_kept_and_works_with_the_oldest_releases_that_we_allow(shell, tmp_path):
    oldest = tmp_path / "oldest.txt"
    oldest.write_text(resolved("--resolution", "lowest-direct", *WHEELS_ONLY, python=OLDEST))
    own = "opencv-contrib-python-headless==4.10.0.84"
    shell(f"pip install -q -c {oldest} {own} pytest hypothesis pillow")
    shell(f"export PIP_CONSTRAINT={oldest}\n{KEEP_OPENCV}", cwd=ROOT)
    installed = shell("pip freeze")
    assert re.findall(r"opencv.*", installed) == [own]
    assert re.search(r"numba==.*", oldest.read_text())[0] in installed
    core = "tests/features tests/media tests/trackers tests/test_jit.py --ignore tests/trackers/accurate"
    report = shell(f"pytest -q -p no:cacheprovider {core}", cwd=ROOT)
    assert "needs opencv-contrib" not in report

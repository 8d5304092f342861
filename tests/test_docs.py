"""The manual against the product: its links, paths, commands, options, names and examples."""

import re
import shlex
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from typer.main import get_command

import tapetum
from tapetum.cli.app import app
from tests.footage import scene, walk

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src/tapetum"
# The changelog also names what is gone.
MANUAL = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)


def blocks(page, language):
    return [code for kind, code in FENCE.findall(page.read_text("utf-8")) if kind == language]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def spans(page):
    return re.findall(r"`([^`]+)`", prose(page))


def command_lines(page):
    lines = [line for code in blocks(page, "sh") for line in code.replace("\\\n", " ").splitlines()]
    return lines + spans(page)


def anchors(page):
    """As GitHub makes them from headings."""
    titles = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    targets = [link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if "://" not in link]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in targets]


def commands(command, name="tapetum"):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def spellings(command):
    """For each option its names, such as --browser and --no-browser."""
    names = [{*parameter.opts, *parameter.secondary_opts} for parameter in command.params]
    return [each for each in names if any(name.startswith("--") for name in each)]


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][\w-]*", text))


COMMANDS = dict(commands(get_command(app)))
OPTIONS = {name: {"--help"}.union(*spellings(command)) for name, command in COMMANDS.items()}


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


@each_of([*MANUAL, ROOT / "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(MANUAL[1:]) <= {path for path, _ in links(ROOT / "README.md")}
    assert set((ROOT / "docs/images").iterdir()) <= {path for page in MANUAL for path, _ in links(page)}


@each_of(MANUAL)
def test_source_paths_exist(page):
    folders = "|".join(["benchmarks", "examples", "src", "tests", *(path.stem for path in SOURCE.iterdir())])
    paths = [span for span in spans(page) if re.fullmatch(rf"\w+/[\w/]+\.py|({folders})/([\w/]+/)?", span)]
    modules = re.findall(r"python -m (benchmarks[\w.]+)", page.read_text("utf-8"))
    paths += [f"{module.replace('.', '/')}.py" for module in modules]
    assert not [path for path in paths if not ((ROOT / path).exists() or (SOURCE / path).exists())]


@each_of(MANUAL)
def test_command_lines_use_real_commands_and_options(page):
    for line in command_lines(page):
        for shown in re.findall(r"(?:^|[ /])tapetum( [^&|#]*)", line):
            name, words = "tapetum", shlex.split(shown)
            while hasattr(COMMANDS[name], "commands") and words and not words[0].startswith("-"):
                name += f" {words.pop(0)}"
                assert name in COMMANDS, line
            assert options_in(shown) <= OPTIONS[name], line


@each_of(MANUAL)
def test_options_named_on_their_own_exist(page):
    named = options_in(" ".join(span for span in spans(page) if span.startswith("--")))
    assert named <= set().union(*OPTIONS.values())


@pytest.mark.parametrize("name", COMMANDS)
def test_one_page_has_a_command_with_all_its_options(name):
    texts = [text for page in MANUAL if name in (text := page.read_text("utf-8"))]
    assert texts, f"no page shows {name}"
    lacking = [[each for each in spellings(COMMANDS[name]) if not each & options_in(text)] for text in texts]
    assert not min(lacking, key=len)


def test_the_api_page_has_every_name_of_the_package():
    shown = {re.match(r"\w*", span)[0] for span in spans(ROOT / "docs/api.md")}
    assert set(tapetum.__all__) <= shown


@each_of([page for page in MANUAL if "from tapetum" in page.read_text("utf-8")])
def test_examples_import_what_exists(page):
    for module, names in re.findall(r"^from (tapetum\S*) import (.+)", "".join(blocks(page, "python")), re.M):
        assert not [name for name in names.split(", ") if not hasattr(import_module(module), name)]


@pytest.fixture
def architecture():
    names = {}
    for code in blocks(ROOT / "docs/architecture.md", "python"):
        exec(code, names)
    return names


def test_the_architectures_tracker_follows_a_target_and_reports_its_loss(architecture):
    truth, tracker = walk(8), architecture["TemplateTracker"]()
    tracker.init(scene(truth[0]), truth[0])
    assert all(tracker.update(scene(box)).box.iou(box) > 0.8 for box in truth[1:])
    assert tracker.update(np.zeros_like(scene(truth[0]))).state == "lost"


def test_the_architectures_enhancer_brightens_and_goes_before_a_tracker(architecture):
    truth, enhancer = walk(8), architecture["Stretch"]()
    frames = [scene(box) // 8 for box in truth]
    assert enhancer(frames[0]).max() == 255
    tracker = tapetum.create_tracker("sdm", enhancer=enhancer)
    tracker.init(frames[0], truth[0])
    assert [tracker.update(frame) for frame in frames[1:]][-1].box.iou(truth[-1]) > 0.6

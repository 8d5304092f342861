"""`tapetum ui` in headless Chromium, on a long 1080p file."""

import random
import shutil
import statistics
import time
from functools import partial

from benchmarks.speed import programs
from benchmarks.speed.inputs import DOWNLINK
from benchmarks.speed.layout import RATE
from benchmarks.tables import print_result
from tests.web.browsing import chromium, drag_box, go_to
from tests.web.serving import Server

_PATIENCE = 60  # seconds

# In the page, so that the driver's own delays stay out: from each key or click to its frame being drawn.
STOPWATCH = """
window.laps = [];
let began = 0;
for (const type of ["keydown", "pointerdown"]) addEventListener(type, (e) => (began = e.timeStamp), true);
new MutationObserver(([{ target, oldValue }]) => {
  if (target.dataset.frame !== oldValue) setTimeout(() => laps.push(performance.now() - began));
}).observe(document, { subtree: true, attributeFilter: ["data-frame"], attributeOldValue: true });
"""


def laps(page, acts, pause):
    """Milliseconds from each act to its frame. Acts are `pause` seconds apart, or more."""
    seen = []
    for act in acts:
        page.evaluate("window.laps = []")
        act()
        time.sleep(pause)
        deadline = time.monotonic() + _PATIENCE
        while not (lap := page.evaluate("laps")):
            if time.monotonic() > deadline:
                raise TimeoutError("the page drew no new frame")
            time.sleep(0.05)
        seen.append(lap[0])
    return seen


def time_page(suite, page, places):
    def presses(key):
        return [partial(page.keyboard.press, key)] * suite.count(60)

    times = {"first picture": laps(page, [partial(page.click, ".card")], 2)}
    lanes = page.locator("#timeline").bounding_box()
    seeks = [partial(page.mouse.click, lanes["x"] + at * lanes["width"], lanes["y"] + 8) for at in places]
    times["seek"] = laps(page, seeks, 0.7)
    times["step forwards"] = laps(page, presses("ArrowRight"), 0.1)
    laps(page, seeks[:1], 1)
    times["step backwards"] = laps(page, presses("ArrowLeft"), 0.1)
    return times


def time_ffmpeg_seeks(suite, clip, places):
    """Its own start-up is taken off, by a run that decodes only the first frame."""

    def seconds(at):
        seek = ["-ss", f"{at * clip.frames / RATE:.3f}"]
        return suite.run(programs.ffmpeg(clip, "-frames:v", "1", "-f", "null", "-", reading=seek)).seconds

    start_up = min(seconds(0) for _ in range(3))
    return [1000 * (seconds(at) - start_up) for at in places]


def page_rate(page, server, clip, count):
    """Frames a second while the page follows the run."""

    def reached(least):
        while True:
            run = server.json("state", video=clip.path.name)["tracking"]
            if not run["running"]:
                raise RuntimeError(f"the run ended too soon: {run}")
            if run["done"] >= least:
                return run["done"], time.perf_counter()
            time.sleep(0.5)

    go_to(page, 0)
    drag_box(page, clip.box, clip.size)
    page.click("#track")
    page.get_by_role("button", name="Stop").wait_for()
    first, began = reached(1)
    last, ended = reached(first + count)
    page.click("#track")
    return (last - first) / (ended - began)


def main(suite):
    clip, count, rng = suite.video(DOWNLINK, 30_000), suite.count(1500), random.Random(0)
    places = [rng.uniform(0.02, 0.98) for _ in range(suite.count(20))]
    folder = suite.scratch / "videos"
    folder.mkdir()
    shutil.copy(clip.path, folder)  # the page follows no link out of its folder
    with Server(folder, "--tracker", suite.tracker) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(STOPWATCH)
        page.goto(server.address)
        times = time_page(suite, page, places)
        in_page = page_rate(page, server, clip, count)
    times["ffmpeg, decoding up to the same places"] = time_ffmpeg_seeks(suite, clip, places)
    print_result(
        f"From a click or a key to its frame being drawn, on {clip.title} with a keyframe each second.",
        ["", "median", "worst"],
        ([name, f"{statistics.median(ms):.0f} ms", f"{max(ms):.0f} ms"] for name, ms in times.items()),
    )
    alone = suite.run(programs.track(clip, suite.tracker, "--end", count - 1)).rate(count)
    print_result(
        f"Frames a second with `{suite.tracker}`.",
        ["`tapetum track`", "the page"],
        [[f"{alone:.0f}", f"{in_page:.0f} ({in_page / alone:.0%})"]],
    )

"""The page in real Chromium, used with the mouse and the keyboard."""

import base64
import csv
import re
import shutil
import socket
from contextlib import ExitStack
from urllib.parse import quote

import cv2
import numpy as np
import pytest

from tapetum import Box
from tapetum.web.folder import Folder
from tapetum.web.options import Options
from tapetum.web.plan import Settings
from tapetum.web.shelf import DEMO, Shelf
from tests.command import tapetum
from tests.footage import decode, encode, number_of, numbered, scene, walk
from tests.streaming import free_port, sending
from tests.web.serving import PATIENCE, Server, eventually, long_sequence, run_shown

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")

from tests.web.browsing import chromium, drag, drag_box, go_to, wait_for_frame  # noqa: E402

SIZE = (320, 240)


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=1000 * PATIENCE)
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    """No script may fail in it, and it may ask nothing of anybody but the server."""
    page = browser.new_page(viewport={"width": 1100, "height": 700})
    page.set_default_timeout(1000 * PATIENCE)
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url))
    yield page
    page.close()
    assert not faults


def open_video(page, server, name):
    page.goto(f"{server.address}#video={quote(quote(name))}")
    wait_for_frame(page, 0)


def on_screen(page):
    """The picture's canvas, once it has caught up."""
    address = page.evaluate("() => new Promise(requestAnimationFrame).then(() => picture.toDataURL())")
    return cv2.imdecode(np.frombuffer(base64.b64decode(address.partition(",")[2]), np.uint8), 1)


def keyframes(folder, video, count):
    """Frame, id and box of each row of the saved file, once it has `count` rows."""
    path = folder / "tapetum-work" / video / "keyframes.csv"
    eventually(lambda: path.exists() and len(path.read_text().splitlines()) == count + 1)
    rows = list(csv.reader(path.read_text().splitlines()[1:]))
    return [tuple(float(cell) for cell in row[:6] if cell) for row in rows]


def download(page, kind):
    page.select_option("#kind", kind)
    with page.expect_download() as started:
        page.click("#export")
    return started.value.path()


def test_open_drag_track_correct_reload_and_export(page, server, folder):
    boxes = walk(30, step=(3, 2))
    frames = [
        scene(box) if index not in range(12, 16) else scene(None) * 0 for index, box in enumerate(boxes)
    ]
    video = encode(folder / "flight.mp4", frames).name
    page.goto(server.address)
    page.get_by_text(video, exact=True).click()
    wait_for_frame(page, 0)
    drag_box(page, boxes[0], SIZE)
    page.keyboard.press("n")
    drag_box(page, (220, 20, 50, 40), SIZE)
    page.locator("#targets input").nth(1).fill("bush")
    page.keyboard.press("Enter")
    page.select_option("#tracker", "sdm")
    page.click("#track")
    expect(page.locator("#track")).to_have_text("Tracked")

    go_to(page, 1)
    page.keyboard.press("j")
    wait_for_frame(page, 12)
    page.keyboard.press("o")
    go_to(page, 16)
    drag_box(page, boxes[16], SIZE)
    marked = [(0, 1, *boxes[0]), (0, 2, 220, 20, 50, 40), (12, 1), (16, 1, *boxes[16])]
    assert keyframes(folder, video, 4) == marked
    server.settled(video)
    page.keyboard.press("Delete")
    assert keyframes(folder, video, 3) == marked[:3]
    page.keyboard.press("Control+z")
    assert keyframes(folder, video, 4) == marked
    go_to(page, 25)
    expect(page.locator("#track")).to_have_text("Tracked")
    page.wait_for_url("**frame=25")
    expect(page.locator("#here")).not_to_be_empty()
    before = page.locator("#here").text_content()
    assert Box(*map(float, before.split(","))).iou(boxes[25]) > 0.8

    page.reload()
    wait_for_frame(page, 25)
    expect(page.locator("#here")).to_have_text(before)
    expect(page.locator("#targets input").nth(1)).to_have_value("bush")
    rows = download(page, "csv").read_text()
    assert rows == run_shown(page.locator("#command").text_content(), folder)
    assert rows.count("\n") == 61
    assert len(decode(download(page, "overlay"))[1]) == 30


def test_a_tiny_target_in_a_rotated_video_is_boxed_exactly_when_zoomed_and_panned(page, server, folder):
    def upright(index):
        frame = cv2.cvtColor(scene(None, (240, 320))[..., 1], cv2.COLOR_GRAY2BGR)
        frame[200:212, 150 + 2 * index : 160 + 2 * index] = (255, 0, 255)
        return frame

    def red_on_screen():
        picture, room = on_screen(page).astype(int), page.locator("#picture").bounding_box()
        x, y, w, h = cv2.boundingRect((picture[..., 2] - picture[..., 1] > 128).astype(np.uint8))
        return (room["x"] + x, room["y"] + y), (room["x"] + x + w, room["y"] + y + h)

    stored = [np.ascontiguousarray(np.rot90(upright(index), -1)) for index in range(6)]
    path = encode(folder / "turned.mp4", stored, setup=lambda _, stream: stream.set_display_rotation(90))
    open_video(page, server, path.name)
    page.mouse.move(*red_on_screen()[0])
    page.mouse.wheel(0, -900)
    eventually(lambda: int(page.locator("#zoom").text_content()[:-1]) > 900)
    drag(page, (300, 300), (230, 210), button="right")
    drag(page, *red_on_screen())
    assert keyframes(folder, path.name, 1) == [(0, 1, 150, 200, 10, 12)]
    page.keyboard.press("t")
    expect(page.locator("#track")).to_have_text("Tracked")
    by_command = tapetum("track", path, "--box", "150,200,10,12", "--tracker", "staple").stdout
    assert download(page, "csv").read_text() == by_command


def test_a_box_is_moved_by_its_middle_and_resized_by_a_corner(page, server, folder):
    video = encode(folder / "nudged.mp4", [scene(None)] * 2).name
    open_video(page, server, video)
    drag_box(page, (60, 80, 40, 32), SIZE)
    for stroke, box in (((80, 96, 10, 5), "70, 85, 40, 32"), ((110, 117, 20, -7), "70, 85, 60, 25")):
        on_screen(page)
        drag_box(page, stroke, SIZE, afresh=False)
        expect(page.locator("#here")).to_have_text(box)


def test_keys_the_timeline_and_playing_show_the_frame_that_they_name(page, server, folder):
    open_video(page, server, encode(folder / "numbered.avi", map(numbered, range(40)), "mpeg4").name)

    def check(frame):
        wait_for_frame(page, frame)
        picture = on_screen(page)
        height = round(picture.shape[1] * 96 / 160)
        fitted = picture[(len(picture) - height) // 2 :][:height]
        assert number_of(cv2.resize(fitted, (160, 96))) == frame
        expect(page.locator("#time")).to_have_text(f"0:{frame / 25:06.3f}")

    for keys, frame in (("End", 39), ("ArrowLeft d d", 36), ("c", 26), ("Home v f", 11)):
        for key in keys.split():
            page.keyboard.press(key)
        check(frame)
    lanes = page.locator("#timeline").bounding_box()
    drag(page, (lanes["x"] + 20, lanes["y"] + 8), (lanes["x"] + lanes["width"] * 20.5 / 40, lanes["y"] + 8))
    check(20)
    page.keyboard.press("Space")
    check(39)


def test_the_lanes_of_many_targets_scroll_to_the_selected_one_under_a_ruler_that_stays(page, server, folder):
    video = encode(folder / "crowd.mp4", [scene(None)] * 2).name
    for target in range(1, 13):
        server.json("mark", {"target": target, "frame": 0, "box": [20 * target, 9, 15, 15]}, video=video)
    open_video(page, server, video)
    page.keyboard.press("ArrowUp")
    expect(page.locator("#targets li").last).to_be_in_viewport()
    lanes = page.locator("#lanes").bounding_box()
    assert page.locator("#timeline").bounding_box()["y"] == pytest.approx(lanes["y"], abs=1)
    page.mouse.click(lanes["x"] + 100, lanes["y"] + lanes["height"] - 50)
    expect(page.locator("#targets [aria-current=true] input")).to_have_attribute("placeholder", "Target 11")


def test_a_run_shows_its_progress_and_stops_with_its_rows_kept(page, server, folder):
    open_video(page, server, video := long_sequence(folder / "long"))
    drag_box(page, (60, 80, 40, 32), (1280, 720))
    page.keyboard.press("t")
    expect(page.locator("#status")).to_contain_text(" left")
    expect(page.locator("#frame")).not_to_have_value("0")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#status")).to_contain_text("Stopped")
    assert 2 < (folder / "tapetum-work" / video / "track.csv").read_text().count("\n") < 5000


def test_names_and_labels_stay_text_and_errors_are_messages(page, server, folder):
    markup = "<img src=x onerror=alert(1)> & 50% #1 + é"
    encode(folder / f"{markup}.mp4", [scene(None)] * 2)
    (folder / "broken.mp4").write_bytes(b"no video" * 100)
    page.goto(server.address)
    page.get_by_text("broken.mp4").click()
    expect(page.locator("#opening-message")).to_contain_text("broken.mp4 cannot be opened")
    page.get_by_role("link", name="All videos").click()
    page.get_by_text(markup).click()
    wait_for_frame(page, 0)
    expect(page.locator("#title")).to_have_text(f"{markup}.mp4")
    drag_box(page, (60, 80, 40, 32), SIZE)
    page.locator("#targets input").fill(markup)
    page.keyboard.press("Enter")
    page.select_option("#tracker", "opencv:vit")
    page.click("#track")
    expect(page.locator("#message")).to_contain_text("opencv:vit needs its ONNX files")
    page.reload()
    expect(page.locator("#targets input")).to_have_value(markup)
    assert page.locator("img[src=x]").count() == 0


def test_an_empty_folder_offers_the_demo_clip(page, tmp_path, monkeypatch):
    # Made here, where it can be cut short.
    monkeypatch.setattr("tapetum.simulate.scene.flight.FRAMES", 4)
    assert Shelf(Folder(tmp_path), Options(Settings("sdm"))).project(DEMO).frame_count == 4
    with Server(tmp_path) as server:
        page.goto(server.address)
        page.get_by_text("Open the demo clip").click()
        wait_for_frame(page, 0)
        dark = on_screen(page).mean()
        page.keyboard.press("b")
        eventually(lambda: on_screen(page).mean() > 1.3 * dark)
    drag_box(page, (334, 301, 66, 34), (960, 540))
    expect(page.locator("#message")).to_contain_text("The server does not answer")


def test_a_drag_on_a_live_stream_starts_the_tracker(page, tmp_path):
    box = Box(60, 80, 40, 32)
    video = encode(tmp_path / "loop.mp4", [scene(box)] * 12, options={"bf": "0"})
    address = f"udp://127.0.0.1:{free_port(socket.SOCK_DGRAM)}?localaddr=127.0.0.1"
    with ExitStack() as stream:
        stream.enter_context(sending(video, address, "mpegts"))
        with Server(f"{address}&password=hunter2", "--tracker", "staple") as server:
            page.goto(server.address)
            page.locator("#picture[data-frame]").wait_for()
            drag_box(page, box, SIZE)
            expect(page.locator("#targets li")).to_have_text(re.compile(r"\d+%"))
            expect(page.locator("#command")).to_contain_text("--box 60,80,40,32 --tracker staple")
            assert "hunter2" not in page.content() + server.log()
            stream.close()
            expect(page.locator("#hint")).to_contain_text("The stream is down")
            expect(page.locator("#targets li")).to_have_text("lost")

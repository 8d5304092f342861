"""The videos and folders of frames that are timed. Each is made once, and kept in a cache folder."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.layout import LOOP, RATE, box_of
from benchmarks.speed.programs import FFMPEG


class Format(NamedTuple):
    label: str
    size: tuple[int, int]
    megabits: int
    """A second."""
    light: str = "day"
    b_frames: int = 2

    @property
    def stem(self):
        return f"{self.size[1]}p-{self.megabits}M-{self.light}-b{self.b_frames}"


SMALL = Format("360p", (640, 360), 1)
DOWNLINK = Format("1080p", (1920, 1080), 6, b_frames=0)
RECORDING = Format("1080p", (1920, 1080), 30)
LARGE = Format("4K", (3840, 2160), 80)


class Clip(NamedTuple):
    path: Path
    label: str
    frames: int
    size: tuple[int, int]
    box: tuple[float, ...]
    """A target in the first frame."""

    @property
    def title(self):
        return f"{self.label}, {self.frames:,} frames"


def own_clip(path, box):
    """A user's video."""
    wanted = ["-count_packets", "-show_entries", "stream=width,height,nb_read_packets", "-of", "json"]
    answer = subprocess.check_output(["ffprobe", "-v", "error", "-select_streams", "v:0", *wanted, path])
    (stream,) = json.loads(answer)["streams"]
    size = stream["width"], stream["height"]
    return Clip(path.resolve(), path.name, int(stream["nb_read_packets"]), size, box)


class Inputs:
    def __init__(self, folder):
        self._folder = folder.resolve()
        self._folder.mkdir(parents=True, exist_ok=True)

    def video(self, format, frames):
        """H.264 with a keyframe each second. The loop is repeated, and not encoded again."""
        path = self._folder / f"{format.stem}-{frames}.mp4"
        if not path.exists():
            repeated = ["-stream_loop", "-1", "-i", self._loop(format), "-frames:v", str(frames)]
            with _making(path) as draft:
                subprocess.run([*FFMPEG, *repeated, "-c", "copy", draft], check=True)
        label = f"{format.label} at {format.megabits} Mbit/s"
        return Clip(path, label, frames, format.size, box_of(0, 0, format.size))

    def jpegs(self, format, frames):
        """A folder of frames. Those after the first loop are hard links."""
        path = self._folder / f"{format.stem}-{frames}"
        if not path.exists():
            first = ["-i", self._loop(format), "-frames:v", str(frames), "-q:v", "3", "-start_number", "0"]
            with _making(path) as draft:
                draft.mkdir()
                subprocess.run([*FFMPEG, *first, draft / "%06d.jpg"], check=True)
                for index in range(LOOP, frames):
                    (draft / f"{index:06}.jpg").hardlink_to(draft / f"{index % LOOP:06}.jpg")
        return Clip(path, f"{format.label} JPEG folder", frames, format.size, box_of(0, 0, format.size))

    def _loop(self, format):
        path = self._folder / f"{format.stem}-loop.mp4"
        if not path.exists():
            with _making(path) as draft:
                _film(format, draft)
        return path


def _film(format, path):
    w, h = map(str, format.size)
    raw = ["-f", "rawvideo", "-pix_fmt", "bgr24", "-s", f"{w}x{h}", "-r", str(RATE), "-i", "-"]
    colour = ["-vf", "scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p", "-colorspace", "bt709"]
    codec = ["-c:v", "libx264", "-preset", "veryfast", "-bf", str(format.b_frames)]
    keyframes = ["-g", str(RATE), "-sc_threshold", "0"]
    rate = [part for name in ("-b:v", "-maxrate", "-bufsize") for part in (name, f"{format.megabits}M")]
    camera = [sys.executable, "-m", "benchmarks.speed.filming", w, h, format.light]
    with subprocess.Popen(camera, stdout=subprocess.PIPE) as filming:
        encoder = [*FFMPEG, *raw, *colour, *codec, *keyframes, *rate, path]
        subprocess.run(encoder, stdin=filming.stdout, check=True)
    if filming.returncode:
        raise subprocess.CalledProcessError(filming.returncode, camera)


@contextmanager
def _making(path):
    """A place to make `path` in, so that an interrupted run leaves nothing that looks whole."""
    print(f"making {path}", file=sys.stderr)
    drafts = path.with_name(".drafts")
    shutil.rmtree(drafts, ignore_errors=True)
    drafts.mkdir()
    yield drafts / path.name
    (drafts / path.name).replace(path)
    drafts.rmdir()

"""The command lines that are timed: tapetum's, its floors and its peers."""

import sys
from pathlib import Path

FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y"]
# Those of tapetum's `VideoWriter`. The parts that use them compare the files' headers.
_X264 = ["-c:v", "libx264", "-preset", "ultrafast", "-crf", "20", "-pix_fmt", "yuv420p"]
_X264 += ["-x264-params", "cabac=1:deblock=1:8x8dct=1"]


def as_text(box):
    return ",".join(map(str, box))


def tapetum(*arguments):
    return [sys.executable, "-m", "tapetum", *arguments]


def track(clip, tracker, *options):
    return tapetum("track", clip.path, "--box", as_text(clip.box), "--tracker", tracker, *options)


def library(*lines):
    """A program of these lines of Python."""
    return [sys.executable, "-c", "\n".join(lines)]


def library_track(clip, tracker, **options):
    return library(
        "import tapetum",
        f"for point in tapetum.track({str(clip.path)!r}, {clip.box}, tracker={tracker!r}, **{options}):",
        "    print(point.frame, point.box, flush=True)",
    )


def peer(name, *arguments):
    return [sys.executable, Path(__file__).with_name("peers") / f"{name}.py", *arguments]


def nanotrack(clip, models, boxes=(), start=0, frames=None):
    """The plain script, or None without its models."""
    boxes = map(as_text, boxes or [clip.box])
    return models and peer("nanotrack", clip.path, models, start, frames or clip.frames, *boxes)


def ffmpeg(clip, *options, reading=()):
    source = clip.path / "%06d.jpg" if clip.path.is_dir() else clip.path
    return [*FFMPEG, *reading, "-i", source, "-an", *options]


def ffmpeg_decoding(clip):
    """It reports its progress after the first frame, as the others print a row."""
    return ffmpeg(clip, "-progress", "pipe:1", "-f", "null", "-")


def ffmpeg_encoding(clip, output, *options):
    return ffmpeg(clip, *options, *_X264, output)

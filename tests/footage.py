"""Tiny sequences with known motion, and real video files of them."""

from fractions import Fraction

import av
import cv2
import numpy as np

from tapetum import Box


def texture(width, height, seed, grain=3.0):
    noise = np.random.default_rng(seed).normal(size=(height, width, 3)).astype(np.float32)
    smooth = cv2.GaussianBlur(noise, (0, 0), grain)
    return np.clip(128 + 45 * smooth / smooth.std(), 0, 255).astype(np.uint8)


def scene(box, size=(320, 240), camera=(0, 0)):
    """A reddish target at `box`, or none, on greenish ground that has moved by `camera`."""
    ground = (texture(*size, seed=1) * (0.6, 0.9, 0.5)).astype(np.uint8)
    frame = np.roll(ground, camera[::-1], axis=(0, 1))
    if box is not None:
        x, y, w, h = box
        target = (texture(48, 48, seed=2) * (0.5, 0.5, 1.0)).astype(np.uint8)
        place = np.array([[w / 48, 0, x + (w / 48 - 1) / 2], [0, h / 48, y + (h / 48 - 1) / 2]])
        cover = cv2.warpAffine(np.ones((48, 48), np.float32), place, size)[..., None]
        painted = cv2.warpAffine(target, place, size, borderMode=cv2.BORDER_REPLICATE)
        frame = (frame * (1 - cover) + painted * cover).round().astype(np.uint8)
    return frame


def walk(count, start=(60, 80, 40, 32), step=(3, 1.5)):
    x, y, w, h = start
    return [Box(x + n * step[0], y + n * step[1], w, h) for n in range(count)]


def through_one_buffer(frames):
    """The frames as a caller that reuses its array gives them, checking that nobody writes to it."""
    buffer = np.empty_like(frames[0])
    for frame in frames:
        buffer[:] = frame
        yield buffer
        assert np.array_equal(buffer, frame)


def numbered(index, size=(160, 96)):
    """A frame that carries its own number as black and white bars, over moving texture."""
    frame = np.roll(texture(*size, seed=3), index, axis=1)
    for bit in range(10):
        frame[:16, 16 * bit : 16 * bit + 16] = 255 * (index >> bit & 1)
    return frame


def number_of(frame):
    return sum(int(frame[8, 16 * bit + 8].mean() > 128) << bit for bit in range(10))


def encode(
    path, frames, codec="libx264", pixels="yuv420p", stamps=None, options=None, muxing=None, setup=None
):
    """Write 25 frames a second, or at `stamps` in milliseconds. `setup` gets the container and stream."""
    frames = list(frames)
    with av.open(str(path), "w", options=muxing or {}) as container:
        defaults = {"libx264": {"crf": "16", "g": "12"}, "libx265": {"x265-params": "log-level=0:keyint=12"}}
        stream = container.add_stream(codec, 25, options=defaults.get(codec, {}) | (options or {}))
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        stream.codec_context.pix_fmt = pixels
        stream.codec_context.time_base = tick = Fraction(1, 1000 if stamps else 25)
        if setup:
            setup(container, stream)
        for index, frame in enumerate(frames):
            # As RGB, since FFmpeg's short cut from BGR rounds every level down.
            frame = frame[..., ::-1] if frame.ndim == 3 else frame
            layout = "rgb24" if frame.ndim == 3 else "gray16le" if frame.dtype == np.uint16 else "gray"
            picture = av.VideoFrame.from_ndarray(frame, format=layout).reformat(
                format=pixels, dst_color_range=stream.codec_context.color_range or None
            )
            picture.pts, picture.time_base = stamps[index] if stamps else index, tick
            container.mux(stream.encode(picture))
        container.mux(stream.encode(None))
    return path


def add_tone(container, codec="aac", seconds=2):
    """A sound track that is silent for a second, then hums."""
    stream = container.add_stream(codec, 48_000, layout="mono")
    clock = np.arange(48_000 * seconds) / 48_000
    wave = (np.sin(2 * np.pi * 440 * clock) * (clock >= 1) * 16_000).astype(np.int16)
    samples = av.AudioFrame.from_ndarray(wave[None], format="s16", layout="mono")
    samples.sample_rate, samples.pts = 48_000, 0
    container.mux(stream.encode(samples) + stream.encode(None))


def decode(path):
    """A file's times and frames by PyAV alone."""
    with av.open(str(path)) as container:
        pictures = [
            (picture.time, picture.to_ndarray(format="bgr24")) for picture in container.decode(video=0)
        ]
    return [time for time, _ in pictures], [image for _, image in pictures]

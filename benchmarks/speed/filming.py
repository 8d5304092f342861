"""One loop of made footage, as raw BGR frames on standard output.

python -m benchmarks.speed.filming WIDTH HEIGHT day|night

The camera drifts and turns over ground with detail at every scale, and the sensor adds noise. So an encoder
spends a real bit rate on it, and a decoder has real work.
"""

import math
import sys

import cv2
import numpy as np

from benchmarks.speed.layout import LOOP, TARGETS, box_of, phase

_GAIN = {"day": 1.0, "night": 0.16}
_NOISE = 2.0  # grey levels
_ROOFS = 400


def texture(rng, w, h):
    """Noise with the same strength in each octave, as in natural scenes, and little of it in the colours."""
    image = np.full((h, w, 3), rng.uniform(90, 150, 3), np.float32)
    for octave in range(1, 8):
        cells = (h >> octave) + 2, (w >> octave) + 2
        layer = rng.normal(0, 11, (*cells, 1)) + rng.normal(0, octave, (*cells, 3))
        image += cv2.resize(layer.astype(np.float32), (w, h))
    return cv2.convertScaleAbs(image)


def with_blocks(rng, image, count, longest):
    """Sharp edges, such as those of roofs and windows."""
    for _ in range(count):
        x, y = (rng.integers(side) for side in image.shape[1::-1])
        w, h = rng.integers(longest // 4, longest, 2)
        block = image[y : y + h, x : x + w]
        block[:] = block // 2 + rng.integers(0, 128, 3, np.uint8)
    return image


def frames(size, light):
    rng, (w, h) = np.random.default_rng(0), size
    ground = with_blocks(rng, texture(rng, w * 5 // 4, h * 5 // 4), _ROOFS, w // 20)
    sides = box_of(0, 0, size)[2:]
    targets = [with_blocks(rng, texture(rng, *sides), 12, sides[0] // 2) for _ in range(TARGETS)]
    noise = rng.normal(8 * _NOISE, _NOISE, (h + 64, w + 64, 3)).astype(np.uint8)
    for index in range(LOOP):
        angle = phase(index)
        view = cv2.getRotationMatrix2D((w / 2, h / 2), 2 * math.sin(2 * angle), 1)
        view[:, 2] += w * (0.125 + 0.1 * math.sin(angle)), h * (0.125 + 0.08 * math.cos(angle))
        frame = cv2.warpAffine(ground, view, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        for number, target in enumerate(targets):
            x, y, across, down = box_of(number, index, size)
            frame[y : y + down, x : x + across] = target
        left, top = rng.integers(64, size=2)
        yield cv2.addWeighted(frame, _GAIN[light], noise[top : top + h, left : left + w], 1, -8 * _NOISE)


if __name__ == "__main__":
    for frame in frames((int(sys.argv[1]), int(sys.argv[2])), sys.argv[3]):
        sys.stdout.buffer.write(frame)

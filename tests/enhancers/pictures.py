import cv2
import numpy as np


def daylight(width=160, height=120, seed=0):
    """Coloured shapes on smooth ground."""
    rng = np.random.default_rng(seed)
    image = cv2.resize(
        rng.integers(70, 190, (4, 5, 3), np.uint8), (width, height), interpolation=cv2.INTER_CUBIC
    )
    for _ in range(12):
        centre, radius = rng.integers((width, height)), rng.integers(2, max(3, width // 10))
        cv2.circle(image, centre.tolist(), int(radius), rng.integers(20, 250, 3).tolist(), -1, cv2.LINE_AA)
    return image


def darkened(image, gain=0.1, noise=0.0, seed=0):
    grain = np.random.default_rng(seed).normal(0, noise, image.shape)
    return np.rint(image * gain + grain).clip(0, 255).astype(np.uint8)


def flat(level, width=64, height=48):
    return np.full((height, width, 3), level, np.uint8)

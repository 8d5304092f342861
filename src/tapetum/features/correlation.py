"""A multi-channel correlation filter, learnt in the Fourier domain, in one or two dimensions."""

import math
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from tapetum.jit import kernel

Spectrum = NDArray[np.complex64]
Floats = NDArray[np.float32]


class CorrelationFilter:
    """Ridge regression from features (*shape, channels) to a Gaussian peak on the target."""

    def __init__(self, shape: tuple[int, ...], channels: int, sigma: float, regulariser: float) -> None:
        self._shape, self._axes = shape, tuple(range(len(shape)))
        self._sigma, self._regulariser = sigma, regulariser
        self._places = [np.arange(length) - (length - 1) / 2 for length in shape]
        taper = reduce(np.multiply.outer, (np.cos(np.pi * at / len(at)) ** 2 for at in self._places))
        self._taper = np.repeat(taper[..., None], channels, axis=-1).astype(np.float32)
        # Of a real signal's spectrum only half is kept, along the last axis.
        self._frequencies = (*shape[:-1], shape[-1] // 2 + 1)
        self._numerator = np.zeros((math.prod(self._frequencies), channels), np.complex64)
        self._denominator = np.zeros(len(self._numerator), np.float32)
        self._trained = False

    def transform(self, features: Floats) -> Spectrum:
        """The spectrum (frequencies, channels) that `respond` and `learn` take."""
        spectrum = np.fft.rfftn(features * self._taper, self._shape, self._axes, norm="ortho")
        return np.ascontiguousarray(spectrum, np.complex64).reshape(self._numerator.shape)

    def respond(self, spectrum: Spectrum) -> Floats:
        """Scores of the filter's shape, which peak on the target: at about 1 if it looks as it was learnt."""
        product = np.vecdot(self._numerator, spectrum) / (self._denominator + self._regulariser)
        return np.asarray(
            np.fft.irfftn(product.reshape(self._frequencies), self._shape, self._axes), np.float32
        )

    def learn(self, spectrum: Spectrum, rate: float, offset: tuple[float, ...]) -> None:
        """Blend in a sample whose target lies `offset` from the middle.

        Moving the label to the target, and not the sample, lets one transform serve to find and to learn.
        """
        rate = rate if self._trained else 1.0
        self._trained = True
        numerator, sample = self._numerator.view(np.float32), spectrum.view(np.float32)
        _blend(numerator, self._denominator, sample, self._label(offset), rate)

    def _label(self, offset: tuple[float, ...]) -> Spectrum:
        bells = (
            np.fft.fft(np.exp((places - at) ** 2 / (-2 * self._sigma**2)))[:kept]
            for places, at, kept in zip(self._places, offset, self._frequencies, strict=True)
        )
        return reduce(np.multiply.outer, bells).astype(np.complex64).reshape(-1)


@kernel
def _blend(numerator: Floats, denominator: Floats, spectrum: Floats, label: Spectrum, rate: float) -> None:
    """Running means of conj(label) * spectrum and |spectrum|^2, for (frequencies, 2 * channels) floats."""
    kept = np.float32(1 - rate)
    for f in range(len(label)):
        real, imaginary = np.float32(rate * label[f].real), np.float32(rate * label[f].imag)
        mean, sample, energy = numerator[f], spectrum[f], np.float32(0)
        for c in range(len(sample) // 2):
            a, b = sample[2 * c], sample[2 * c + 1]
            mean[2 * c] = kept * mean[2 * c] + real * a + imaginary * b
            mean[2 * c + 1] = kept * mean[2 * c + 1] + real * b - imaginary * a
            energy += a * a + b * b
        denominator[f] = kept * denominator[f] + rate * energy


def peak(scores: Floats) -> tuple[float, ...]:
    """Where the maximum is along each axis, from the middle, refined by a parabola through its neighbours."""
    best = int(scores.argmax())
    if scores.flat[best] == scores.min():  # a flat map points nowhere, least of all to its first corner
        return (0.0,) * scores.ndim
    index = [int(i) for i in np.unravel_index(best, scores.shape)]
    offsets = []
    for axis, (at, length) in enumerate(zip(index, scores.shape, strict=True)):
        fraction, stride = 0.0, math.prod(scores.shape[axis + 1 :])
        if 0 < at < length - 1:
            before, top, after = scores.flat[[best - stride, best, best + stride]].tolist()
            fraction = (after - before) / (2 * (2 * top - before - after))  # argmax: `before` is below `top`
        offsets.append(at + fraction - (length - 1) / 2)
    return tuple(offsets)

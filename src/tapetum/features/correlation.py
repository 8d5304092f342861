"""A multi-channel correlation filter, learnt in the Fourier domain, in one or two dimensions."""

import numpy as np
from numpy.typing import NDArray

from tapetum.jit import kernel

Spectrum = NDArray[np.complex64]
Floats = NDArray[np.float32]


class CorrelationFilter:
    """Ridge regression from features (*shape, channels) to a Gaussian peak in the middle of `shape`."""

    def __init__(self, shape: tuple[int, ...], channels: int, sigma: float, regulariser: float) -> None:
        self._shape, self._axes = shape, tuple(range(len(shape)))
        self._offsets = np.meshgrid(*(np.arange(n) - (n - 1) / 2 for n in shape), indexing="ij")
        self._sigma, self._regulariser = sigma, regulariser
        taper = np.prod([np.cos(np.pi * o / n) ** 2 for o, n in zip(self._offsets, shape, strict=True)], 0)
        self._taper = np.repeat(taper[..., None], channels, axis=-1).astype(np.float32)
        self._label = self._peak_at((0.0,) * len(shape))
        self._numerator = np.zeros((self._label.size, channels), np.complex64)
        self._denominator = np.zeros(self._label.size, np.float32)
        self._trained = False

    def transform(self, features: Floats) -> Spectrum:
        """The spectrum (frequencies, channels) that `respond` and `learn` take."""
        spectrum = np.fft.rfftn(features * self._taper, axes=self._axes, norm="ortho")
        return np.ascontiguousarray(spectrum, np.complex64).reshape(self._numerator.shape)

    def respond(self, spectrum: Spectrum) -> Floats:
        """Scores of the filter's shape: near 1 where the features match, as far off-centre as they moved."""
        product = np.vecdot(self._numerator, spectrum) / (self._denominator + self._regulariser)
        return np.fft.irfftn(product.reshape(self._label.shape), self._shape, self._axes).astype(np.float32)

    def learn(self, spectrum: Spectrum, rate: float, offset: tuple[float, ...] | None = None) -> None:
        """Blend in a sample whose target is in the middle, or `offset` from it."""
        label = self._label if offset is None else self._peak_at(offset)
        rate = rate if self._trained else 1.0
        self._trained = True
        _blend(
            self._numerator.view(np.float32),
            self._denominator,
            spectrum.view(np.float32),
            label.ravel(),
            rate,
        )

    def _peak_at(self, offset: tuple[float, ...]) -> Spectrum:
        distance = sum((o - at) ** 2 for o, at in zip(self._offsets, offset, strict=True))
        return np.fft.rfftn(np.exp(-distance / (2 * self._sigma**2))).astype(np.complex64)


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
    index = [int(i) for i in np.unravel_index(scores.argmax(), scores.shape)]
    offsets = []
    for axis, (at, length) in enumerate(zip(index, scores.shape, strict=True)):
        fraction = 0.0
        if 0 < at < length - 1:
            before, top, after = scores[(*index[:axis], slice(at - 1, at + 2), *index[axis + 1 :])].tolist()
            fraction = (after - before) / (2 * (2 * top - before - after))  # argmax: `before` is below `top`
        offsets.append(at + fraction - (length - 1) / 2)
    return tuple(offsets)

"""A multi-channel correlation filter, learnt in the Fourier domain.

The transforms are products with small matrices of cosines and sines. Unlike an FFT, these take in the
taper for free, skip the frequencies that the label lacks, and give the response between cells directly.
Each product is small enough that BLAS keeps it on the calling thread.
"""

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tapetum.jit import kernel

Floats = NDArray[np.float32]
Spectrum = Floats
"""(2, x frequencies, 2, y frequencies, channels), where each 2 is cosine and sine."""

# In deviations of the label's spectrum. Under 1% of the label lies beyond.
_BAND = 2.65


class _Axis:
    def __init__(self, length: int, sigma: float, places: ArrayLike) -> None:
        highest = min(math.ceil(_BAND / sigma * length / (2 * math.pi)), (length - 1) // 2)
        self.frequencies = 2 * np.pi * np.arange(highest + 1) / length
        cells = np.arange(length) - (length - 1) / 2
        taper = np.cos(np.pi * cells / length) ** 2
        self.forward = (self._waves(cells) * taper / math.sqrt(length)).astype(np.float32)
        # The label's spectrum. Each frequency but 0 stands for its negative too, and the peak is 1.
        label = np.exp(-((sigma * self.frequencies) ** 2) / 2) * np.where(self.frequencies, 2, 1)
        weights = np.tile(label / label.sum(), 2)[:, None]
        self.inverse = (self._waves(places) * weights).astype(np.float32)

    def _waves(self, places: ArrayLike) -> NDArray[np.float64]:
        angles = np.outer(self.frequencies, np.asarray(places, np.float64))
        return np.concatenate([np.cos(angles), np.sin(angles)])


class CorrelationFilter:
    """Ridge regression from features (rows, columns, channels) to a Gaussian peak on the target.

    `sigma` is the peak's deviation, and `places` are the x and the y at which `respond` scores, all in cells
    from the middle.
    """

    def __init__(
        self,
        shape: tuple[int, int, int],
        sigma: float,
        regulariser: float,
        places: tuple[ArrayLike, ArrayLike],
    ) -> None:
        rows, columns, channels = shape
        self._x, self._y = _Axis(columns, sigma, places[0]), _Axis(rows, sigma, places[1])
        self._regulariser = regulariser
        across, down = len(self._x.frequencies), len(self._y.frequencies)
        self._spectrum_shape = 2, across, 2, down, channels
        self._numerator = np.zeros((across, down, 2, 2, channels), np.float32)
        self._denominator = np.zeros((across, down, 2), np.float32)
        self._trained = False

    def transform(self, features: Floats) -> Spectrum:
        along_rows = self._x.forward @ features
        spectrum: Spectrum = self._y.forward @ along_rows.swapaxes(0, 1)
        return spectrum.reshape(self._spectrum_shape)

    def respond(self, spectrum: Spectrum) -> Floats:
        """Scores (y places, x places) that peak on the target: at about 1 if it looks as it was learnt."""
        waves = np.zeros((len(self._y.inverse), len(self._x.inverse)), np.float32)
        _correlate(self._numerator, self._denominator, self._regulariser, spectrum, waves)
        scores: Floats = self._y.inverse.T @ waves @ self._x.inverse
        return scores

    def learn(self, spectrum: Spectrum, rate: float, offset: tuple[float, float]) -> None:
        """Blend in a sample whose target lies `offset` cells across and down from the middle.

        Moving the target to the middle is a turn of phase, so one transform serves to find and to learn.
        """
        rate = float(rate) if self._trained else 1.0
        self._trained = True
        turns = self._x.frequencies * offset[0], self._y.frequencies * offset[1]
        _blend(self._numerator, self._denominator, spectrum, *turns, rate)


# Both kernels form the complex spectrum at (x, +y) and (x, -y) from the four real products:
# real = cos.cos - sign * sin.sin, imaginary = -(sin.cos + sign * cos.sin), with x's wave named first.


@kernel
def _correlate(
    numerator: Floats, denominator: Floats, regulariser: float, spectrum: Spectrum, waves: Floats
) -> None:
    """Add the response, as the amplitudes (2 * y frequencies, 2 * x frequencies) of cosines and sines."""
    across, down, _, _, channels = numerator.shape
    for x in range(across):
        for y in range(down):
            for side in range(2):
                sign = np.float32(1 - 2 * side)
                real = imaginary = np.float32(0)
                for c in range(channels):
                    a = spectrum[0, x, 0, y, c] - sign * spectrum[1, x, 1, y, c]
                    b = -spectrum[1, x, 0, y, c] - sign * spectrum[0, x, 1, y, c]
                    real += numerator[x, y, side, 0, c] * a + numerator[x, y, side, 1, c] * b
                    imaginary += numerator[x, y, side, 0, c] * b - numerator[x, y, side, 1, c] * a
                gain = 0.5 / (denominator[x, y, side] + regulariser)
                waves[y, x] += gain * real
                waves[y, across + x] -= gain * imaginary
                waves[down + y, x] -= gain * sign * imaginary
                waves[down + y, across + x] -= gain * sign * real


@kernel
def _blend(
    numerator: Floats,
    denominator: Floats,
    spectrum: Spectrum,
    x_turns: NDArray[np.float64],
    y_turns: NDArray[np.float64],
    rate: float,
) -> None:
    """Running means of the turned spectrum (x, y, sign, real or imaginary, channel) and of its energy."""
    across, down, _, _, channels = numerator.shape
    kept, y_phases = np.float32(1 - rate), np.exp(1j * y_turns)
    for x in range(across):
        x_phase = rate * np.exp(1j * x_turns[x])
        for y in range(down):
            for side in range(2):
                sign = np.float32(1 - 2 * side)
                phase = x_phase * (np.conj(y_phases[y]) if side else y_phases[y])
                cos, sin, energy = np.float32(phase.real), np.float32(phase.imag), np.float32(0)
                for c in range(channels):
                    a = spectrum[0, x, 0, y, c] - sign * spectrum[1, x, 1, y, c]
                    b = -spectrum[1, x, 0, y, c] - sign * spectrum[0, x, 1, y, c]
                    numerator[x, y, side, 0, c] = kept * numerator[x, y, side, 0, c] + cos * a - sin * b
                    numerator[x, y, side, 1, c] = kept * numerator[x, y, side, 1, c] + cos * b + sin * a
                    energy += a * a + b * b
                denominator[x, y, side] = kept * denominator[x, y, side] + rate * energy


def peak(scores: Floats) -> tuple[float, float]:
    """How far across and down from the middle the maximum is, to a fraction. A flat map gives the middle."""
    rows, columns = scores.shape
    low, high, _, (x, y) = cv2.minMaxLoc(scores)
    if low == high:
        return 0.0, 0.0
    return _summit(scores[y], x) - (columns - 1) / 2, _summit(scores[:, x], y) - (rows - 1) / 2


def _summit(line: Floats, at: int) -> float:
    """The top of the parabola through a maximum and its two neighbours."""
    if not 0 < at < len(line) - 1:
        return at
    before, top, after = line[at - 1 : at + 2].tolist()
    bend = 2 * top - before - after
    return at + float((after - before) / (2 * bend)) if bend else at

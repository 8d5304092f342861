import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum.features.hog import hog


def plain_hog(patch):
    """Felzenszwalb's definition, with no thought for speed."""
    image = patch.astype(float)
    height, width, _ = image.shape
    rows, columns = height // 4, width // 4
    votes = np.zeros((rows, columns, 18))
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            gradients = image[y, x + 1] - image[y, x - 1] + 1j * (image[y + 1, x] - image[y - 1, x])
            best = gradients[(gradients.real**2 + gradients.imag**2).argmax()]
            direction = int(np.ceil(np.degrees(np.angle(best)) / 20 - 0.5 - 1e-9)) % 18
            down = np.clip(1 - np.abs((y + 0.5) / 4 - 0.5 - np.arange(rows)), 0, 1)
            across = np.clip(1 - np.abs((x + 0.5) / 4 - 0.5 - np.arange(columns)), 0, 1)
            votes[..., direction] += abs(best) * np.outer(down, across)
    both = np.concatenate([votes, votes[..., :9] + votes[..., 9:]], axis=2)
    energy = np.pad((both[..., 18:] ** 2).sum(axis=2) + 0.01, 1, mode="edge")
    blocks = energy[:-1, :-1] + energy[:-1, 1:] + energy[1:, :-1] + energy[1:, 1:]
    norms = [blocks[:-1, :-1], blocks[:-1, 1:], blocks[1:, :-1], blocks[1:, 1:]]
    clipped = np.array([np.minimum(both / np.sqrt(norm)[..., None], 0.2) for norm in norms])
    textures = np.moveaxis(clipped[..., :18].sum(axis=3), 0, 2) / np.sqrt(18)
    grey = image.reshape(rows, 4, columns, 12).mean(axis=(1, 3)) / 255 - 0.5
    return np.dstack([clipped.sum(axis=0) / 2, textures, grey])


@given(
    st.integers(1, 3), st.integers(1, 4), st.integers(1, 5), st.sampled_from([1, 3, 256]), st.integers(0, 99)
)
def test_it_agrees_with_the_plain_definition(count, rows, columns, levels, seed):
    patches = np.random.default_rng(seed).integers(0, levels, (count, 4 * rows, 4 * columns, 3), np.uint8)
    np.testing.assert_allclose(hog(patches), [plain_hog(patch) for patch in patches], atol=1e-4)


def test_a_partial_cell_is_refused():
    with pytest.raises(ValueError, match="10x8"):
        hog(np.zeros((1, 8, 10, 3), np.uint8))

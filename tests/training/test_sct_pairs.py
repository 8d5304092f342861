import cv2
import numpy as np
import pytest

from tapetum.errors import InputError
from tapetum.training.sct.pairs import PhotographedPairs, SimulatedPairs
from tests.enhancers.pictures import darkened, flat
from tests.training.folders import write_pairs


def test_both_crops_show_the_same_place(tmp_path):
    pairs, rng = PhotographedPairs(write_pairs(tmp_path), 32), np.random.default_rng(0)
    crops = [pairs.sample(1, rng) for _ in range(5)]
    assert all(low.shape == (32, 32, 3) and np.array_equal(low, darkened(normal)) for low, normal in crops)
    assert len({normal.tobytes() for _, normal in crops}) > 1


def test_untidy_folders_work(tmp_path):
    for name in ("Low/low001.PNG", "Normal/normal001.jpg", "Low/B.png", "Normal/b.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        cv2.imwrite(str(tmp_path / name), flat(50))
    for stray in ("Low/.DS_Store", "Low/._B.png", "Normal/Thumbs.db", "README.txt"):
        (tmp_path / stray).write_text("stray")
    names = {(low.name, normal.name) for low, normal in PhotographedPairs(tmp_path, 32).files}
    assert names == {("low001.PNG", "normal001.jpg"), ("B.png", "b.png")}


def test_every_bad_pair_is_named_at_once(tmp_path):
    write_pairs(tmp_path, 6)
    (tmp_path / "high/0.png").unlink()
    (tmp_path / "low/1.png").unlink()
    cv2.imwrite(str(tmp_path / "high/2.png"), flat(99, 70, 48))
    (tmp_path / "low/3.png").write_text("damaged")
    for name in ("low", "high"):
        cv2.imwrite(str(tmp_path / name / "4.png"), flat(99, 20, 48))
    with pytest.raises(InputError) as refusal:
        PhotographedPairs(tmp_path, 32)
    problems = [
        "0.png has no partner in normal",
        "1.png has no partner in low",
        "2.png is 70x48",
        "3.png is damaged",
    ]
    assert all(problem in str(refusal.value) for problem in [*problems, "4.png is 20x48, too small"])
    assert "5.png" not in str(refusal.value)


def test_the_folder_above_the_pairs_shows_what_it_holds(tmp_path):
    write_pairs(tmp_path / "our485")
    with pytest.raises(InputError, match=r"needs a folder called low.*holds our485"):
        PhotographedPairs(tmp_path, 32)


def test_simulated_nights_are_dark_aligned_and_seeded(tmp_path):
    pairs = SimulatedPairs([write_pairs(tmp_path) / "high"], 40)
    lows, normals = np.stack([pairs.sample(np.random.default_rng(seed)) for seed in range(20)], axis=1)
    assert lows.shape == normals.shape == (20, 40, 40, 3)
    assert np.median(lows) < np.median(normals) / 2
    likeness = [
        np.corrcoef(low[..., 1].ravel(), day[..., 1].ravel())[0, 1]
        for low, day in zip(lows, normals, strict=True)
    ]
    assert np.median(likeness) > 0.6
    assert np.array_equal(pairs.sample(np.random.default_rng(3))[0], lows[3])

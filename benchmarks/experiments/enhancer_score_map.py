"""Figure 4 of the SCT paper on the demo scene: NanoTrack's score map, without and with SCT.

python -m benchmarks.experiments.enhancer_score_map NANOTRACK_FOLDER docs/images/sct-score-map.png

The template is from the first frame, and each search patch is centred on the true box.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from matplotlib.figure import Figure

from tapetum.box import Box
from tapetum.enhancers import create_enhancer
from tapetum.features.patch import resample
from tapetum.simulate import Night, NightCamera, Sensor
from tapetum.simulate.scene import FRAMES, night_flight

TEMPLATE, SEARCH = 127, 255
SHOWN = [FRAMES // 3, 2 * FRAMES // 3]
UNDEREXPOSED = Night(sky=2**-6, sky_colour=(1, 1, 1), lamp=0, sensor=Sensor(white_electrons=10_000))
ON_TARGET = np.pad(np.ones((3, 3), bool), (7, 6))


def patch(frame, size):
    box, context = frame.box, (frame.box.w + frame.box.h) / 2
    side = np.sqrt((box.w + context) * (box.h + context)) * size / TEMPLATE
    return resample(frame.image, Box.around(box.centre, side, side), (size, size))


def score_maps(folder, template, searches):
    backbone, head = (
        cv2.dnn.readNet(str(next(folder.glob(f"*{part}*.onnx")))) for part in ("backbone", "head")
    )

    def features(image):
        backbone.setInput(cv2.dnn.blobFromImage(image, swapRB=True))
        return backbone.forward().copy()

    head.setInput(features(template), "input1")
    for search in searches:
        head.setInput(features(search), "input2")
        background, target = head.forward("output1").reshape(2, 16, 16)
        yield 1 / (1 + np.exp(background - target))


def cut_patches(film):
    """The template and the search patches, as `film` would have recorded the scene."""
    template = film(patch(next(night_flight()), TEMPLATE))
    return template, [film(patch(frame, SEARCH)) for frame in night_flight()]


def main(folder, output):
    figure = Figure(figsize=(8, 8), layout="constrained")
    panels = figure.subplots(4, 4, subplot_kw={"xticks": [], "yticks": []})
    underexposed = NightCamera(UNDEREXPOSED, np.random.default_rng(0))
    for rows, scene, film in [
        (panels[:2], "as it is", np.copy),
        (panels[2:], "6 stops darker", underexposed),
    ]:
        template, searches = cut_patches(film)
        for column, name in [(0, "none"), (2, "sct")]:
            enhance = create_enhancer(name)
            seen = [*map(enhance, searches)]
            scores = np.array([*score_maps(folder, enhance(template), seen)])
            on, off = scores[:, ON_TARGET].max(axis=1), scores[:, ~ON_TARGET].mean()
            hits = np.mean(on == scores.max(axis=(1, 2)))
            print(f"{scene:16}{name:6}mean score off target {off:.3f}, peak on target {hits:.0%}")
            for row, index in zip(rows, SHOWN, strict=True):
                row[0].set_ylabel(f"frame {index}, {scene}")
                row[column].imshow(seen[index][..., ::-1])
                row[column + 1].imshow(scores[index], vmin=0, vmax=1, cmap="magma")
    for panel, title in zip(panels[0], ["no enhancer", "its score map", "sct", "its score map"], strict=True):
        panel.set_title(title)
    figure.savefig(output, dpi=80)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

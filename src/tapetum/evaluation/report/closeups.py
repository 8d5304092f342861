"""One sequence up close: each tracker's error over time, and its boxes on the frames."""

from typing import Any

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import StrMethodFormatter

from tapetum.evaluation.datasets import Sequence
from tapetum.evaluation.datasets.attributes import DARK
from tapetum.evaluation.metrics import PIXELS, REPORTED_AT, centre_errors
from tapetum.evaluation.ranking import Ranking
from tapetum.evaluation.report.style import TRUTH, Pen
from tapetum.evaluation.results import read_run
from tapetum.frame import Bgr
from tapetum.tracks.box_files import Boxes

_FRAMES = 4
_VIEW = 9
"""A picture's width, in sides of the target."""
_PICTURE_WIDTH = 480


def most_disputed(ranking: Ranking, count: int) -> list[int]:
    """The places of the sequences where the trackers differ most, or for a lone tracker its worst."""
    auc = np.array([[score.auc for score in standing.scores] for standing in ranking.standings])
    return [int(place) for place in np.lexsort((auc.mean(axis=0), -auc.std(axis=0)))[:count]]


def boxes_on(ranking: Ranking, place: int) -> dict[str, Boxes]:
    """Each tracker's boxes, a row for each row of the truth."""
    sequence, runs = ranking.dataset.sequences[place], {}
    for standing in ranking.standings:
        boxes, _ = read_run(standing.files[place], sequence, sequence.start_rows(1)[0])
        runs[standing.name] = np.vstack([np.full((len(sequence.truth) - len(boxes), 4), np.nan), boxes])
    return runs


def error_over_time(sequence: Sequence, runs: dict[str, Boxes], pens: dict[str, Pen]) -> Figure:
    figure = Figure((11, max(2.6, 0.2 * len(runs))))
    axes, first = figure.subplots(), sequence.start_rows(1)[0]
    for name, boxes in runs.items():
        errors = centre_errors(boxes[first:], sequence.truth[first:])
        axes.plot(np.arange(first, len(boxes)), errors, linewidth=1.1, **pens[name])
    threshold = float(PIXELS[REPORTED_AT])
    axes.axhline(threshold, color=TRUTH, linewidth=1)
    axes.set_yscale("symlog", linthresh=threshold)
    axes.set_yticks([0, 10, 20, 50, 100, 200, 500, 1000, 2000])
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.set(title=sequence.name, xlabel="frame", ylabel="centre error, pixels")
    axes.set(xlim=(0, len(sequence.truth)), ylim=(0, 1.2 * max(axes.dataLim.y1, threshold)))
    _legend(figure, pens, f"{threshold:g} pixels", "outside right center", 1)
    return figure


def frames_with_boxes(sequence: Sequence, runs: dict[str, Boxes], pens: dict[str, Pen]) -> Figure:
    figure = Figure((11, 2.4 + 0.18 * (len(runs) // 5)))
    source, offset = sequence.open()
    rows = sequence.visible[(np.linspace(0.1, 1, _FRAMES) * (len(sequence.visible) - 1)).astype(int)]
    for axes, row in zip(figure.subplots(1, _FRAMES), rows.tolist(), strict=True):
        brightened = _show_around(axes, source.frame_at(offset + row).image, sequence.truth[row])
        drawn = [
            (sequence.truth[row], {"color": TRUTH}),
            *((runs[name][row], pens[name]) for name in reversed(runs)),
        ]
        for (x, y, w, h), pen in drawn:
            axes.add_artist(Rectangle((x, y), w, h, fill=False, linewidth=1.4, **pen))
        axes.set_title(f"frame {row}" + (", brightened" if brightened else ""), fontsize=8)
    _legend(figure, pens, "truth", "outside lower center", 5)
    return figure


def _show_around(axes: Axes, image: Bgr, box: Boxes) -> bool:
    """Show the part of the image around the box, in the image's coordinates. Says whether it was too dark."""
    size = np.array(image.shape[1::-1])
    wanted = max(_VIEW * np.sqrt(box[2] * box[3]), 2 * box[2], 3 * box[3], size[0] / 4) * np.array([1, 0.62])
    view = np.minimum(np.ceil(wanted), size).astype(int)
    left, top = np.clip(box[:2] + box[2:] / 2 - view / 2, 0, size - view).astype(int).tolist()
    part = image[top : top + view[1], left : left + view[0], ::-1]
    if view[0] > _PICTURE_WIDTH:
        part = cv2.resize(
            part, (_PICTURE_WIDTH, max(view[1] * _PICTURE_WIDTH // view[0], 1)), None, 0, 0, cv2.INTER_AREA
        )
    is_dark = bool(part.mean() < DARK)
    axes.imshow((part / 255) ** (0.5 if is_dark else 1), extent=(left, left + view[0], top + view[1], top))
    axes.set_axis_off()
    return is_dark


def _legend(figure: Figure, pens: dict[str, Pen], truth: str, place: Any, columns: int) -> None:
    lines = [Line2D([], [], color=TRUTH), *(Line2D([], [], **pen) for pen in pens.values())]
    # Matplotlib hides a label that starts with an underscore.
    figure.legend(lines, [f" {name}" for name in (truth, *pens)], loc=place, ncols=columns)

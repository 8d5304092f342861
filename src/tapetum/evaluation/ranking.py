"""Scoring every tracker in a folder of results."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from tapetum.errors import InputError, TapetumError, reason_of
from tapetum.evaluation.bootstrap import Gain, paired_gain
from tapetum.evaluation.datasets import Dataset, Sequence
from tapetum.evaluation.fingerprints import digest, digest_footage
from tapetum.evaluation.metrics import Absent, Score, score_boxes
from tapetum.evaluation.results import Record, ResultFolder, read_run, run_name

METRICS = {
    "auc": "AUC",
    "precision": "precision",
    "norm_precision": "norm. prec.",
    "success_rate": "success",
    "f_score": "F-score",
}
"""The figures of a `Score`, with their headings."""

# Ours is `tracker+enhancer,name=value`. The papers' result folders have `tracker_Enhancer`.
_ENHANCER = re.compile(
    r"\+[^+_,][^,]*|_(?:SCT|DCE(?:\+\+)?|DarkLighter|EnlightenGAN|LIME|LLVE|RUAS)$", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Standing:
    """A tracker with a result for every sequence."""

    name: str
    scores: list[Score]
    """In the order of the data set's sequences, like the two lists below."""
    times: list[float | None]
    """Milliseconds a frame."""
    files: list[Path]

    @cached_property
    def overall(self) -> Score:
        return Score.mean(self.scores)

    @property
    def milliseconds(self) -> float | None:
        known = [time for time in self.times if time is not None]
        return fmean(known) if len(known) == len(self.times) else None

    @property
    def fps(self) -> float | None:
        return 1000 / milliseconds if (milliseconds := self.milliseconds) else None

    def gain_over(self, other: Standing, metric: str = "auc") -> Gain:
        ours, theirs = ([getattr(score, metric) for score in each.scores] for each in (self, other))
        return paired_gain(ours, theirs)

    def percent_above(self, other: Standing, metric: str = "auc") -> float:
        """The gain as the papers give it: a share of the other's figure."""
        return float(100 * (getattr(self.overall, metric) / getattr(other.overall, metric) - 1))

    def on(self, places: list[int]) -> Standing:
        """On only these sequences."""
        scores, times = [self.scores[i] for i in places], [self.times[i] for i in places]
        return Standing(self.name, scores, times, [self.files[i] for i in places])


@dataclass
class Unranked:
    name: str
    missing: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @property
    def reasons(self) -> list[str]:
        more = f" and {len(self.missing) - 5} more" if len(self.missing) > 5 else ""
        return self.faults + ([f"missing {', '.join(self.missing[:5])}{more}"] if self.missing else [])


@dataclass(frozen=True)
class Ranking:
    dataset: Dataset
    absent: Absent
    starts: int
    standings: list[Standing]
    """By AUC, the best first."""
    unranked: list[Unranked]

    @property
    def method(self) -> str:
        """The conventions behind the figures, in words."""
        passes = "one pass" if self.starts == 1 else f"{self.starts} start frames each"
        absent = "left out" if self.absent == Absent.SKIP else "success misses and precision hits"
        count = len(self.dataset.sequences)
        return f"{count} sequence{'s' * (count != 1)}, {passes}; frames without the target are {absent}"

    def named(self, name: str | None = None) -> Standing:
        """The tracker of that name, or else the best."""
        for standing in self.standings:
            if name in (None, standing.name):
                return standing
        ranked = ", ".join(standing.name for standing in self.standings) or "none"
        raise InputError(f"{name!r} is not among the ranked trackers: {ranked}")

    def enhancer_pairs(self) -> list[tuple[Standing, Standing]]:
        """Each tracker that is here both without and with an enhancer, in that order."""
        by_name = {standing.name: standing for standing in self.standings}
        pairs = []
        for standing in self.standings:
            plain = _ENHANCER.sub("", standing.name, count=1)
            base = by_name.get(re.sub(r"(?=,|$)", "+none", plain, count=1)) or by_name.get(plain)
            if base and base is not standing and plain != standing.name:
                pairs.append((base, standing))
        return pairs

    def summary(self, baseline: str | None = None) -> dict[str, dict[str, Any]]:
        """The ranked trackers' figures, as `--json` prints them."""
        return {standing.name: _figures(standing, self.named(baseline)) for standing in self.standings}


def _figures(standing: Standing, baseline: Standing) -> dict[str, Any]:
    return {metric: getattr(standing.overall, metric) for metric in METRICS} | {
        "ms": standing.milliseconds,
        "fps": standing.fps,
        "sequences": len(standing.scores),
        "baseline": baseline.name,
        "auc_gain": standing.gain_over(baseline)._asdict(),
        "precision_gain": standing.gain_over(baseline, "precision")._asdict(),
    }


def rank(
    dataset: Dataset,
    results: str | Path | Iterable[ResultFolder],
    absent: Absent = Absent.SKIP,
    starts: int = 1,
    failures: Iterable[tuple[ResultFolder, str]] = (),
) -> Ranking:
    """Score each tracker folder in `results`. Nothing is written.

    A tracker is ranked only if it has a sound result for every sequence, and none of `failures`.
    """
    folders = ResultFolder.all_in(Path(results)) if isinstance(results, str | Path) else list(results)
    scorer, failed = _Scorer(dataset, Absent(absent), starts), list(failures)
    standings, unranked = [], []
    for folder in folders:
        if faults := [message for where, message in failed if where.path == folder.path]:
            unranked.append(Unranked(folder.name, faults=faults))
        elif isinstance(outcome := scorer.score(folder), Standing):
            standings.append(outcome)
        else:
            unranked.append(outcome)
    standings.sort(key=lambda standing: -standing.overall.auc)
    return Ranking(dataset, Absent(absent), starts, standings, unranked)


class _Scorer:
    def __init__(self, dataset: Dataset, absent: Absent, starts: int) -> None:
        self._dataset, self._absent, self._starts = dataset, absent, starts
        self._footage = cache(lambda sequence: digest_footage(sequence.files()))

    def score(self, folder: ResultFolder) -> Standing | Unranked:
        found, problems = folder.locate(self._dataset), Unranked(folder.name)
        standing, settings = Standing(folder.name, [], [], []), set()
        for sequence in self._dataset.sequences:
            first, *later = sequence.start_rows(self._starts)
            files = {row: folder.boxes_file(run_name(sequence, row)) for row in later}
            missing = [file.stem for file in files.values() if not file.is_file()]
            if sequence.name not in found or missing:
                problems.missing += missing if sequence.name in found else [sequence.name]
                continue
            files[first] = found[sequence.name]
            try:
                for row, file in files.items():
                    if record := folder.record(file.stem):
                        self._check_origin(file, record, sequence, row)
                        settings.add(digest(record.settings))
                runs = [read_run(file, sequence, row) for row, file in files.items()]
            except (TapetumError, OSError) as error:
                problems.faults.append(reason_of(error))
                continue
            scores = [score_boxes(boxes, truth, self._absent) for boxes, truth in runs]
            standing.scores.append(Score.mean(scores, [len(truth) for _, truth in runs]))
            standing.times.append(folder.milliseconds(files[first]))
            standing.files.append(files[first])
        if len(settings) > 1:
            problems.faults.append(f"its results come from {len(settings)} versions of its code or settings")
        return problems if problems.reasons else standing

    def _check_origin(self, file: Path, record: Record, sequence: Sequence, row: int) -> None:
        """A day and a night version of one flight share their names, and even their boxes."""
        if sequence.footage and record.footage != self._footage(sequence):
            raise InputError(f"{file} was made from other frames than {sequence.footage}")
        if record.start[1:] != sequence.start(row)[1:]:
            raise InputError(f"{file} was started on another box than {sequence.truth_file} has")

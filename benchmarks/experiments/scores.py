"""Files of scores: a CSV row for each tracker and sequence, with columns set, sequence, tracker, auc, ms."""

import csv
from collections import defaultdict
from typing import NamedTuple

# The other night clips are model-labelled by SAM 2.1, which favours `accurate`.
_LABELLED_BY_PEOPLE = ("otb_", "uavdt_")
PEOPLES_NIGHT = "night, people's labels"


class Score(NamedTuple):
    auc: float
    ms: float


def read_scores(*paths):
    """Scores by tracker, set and sequence. tapetum's trackers lose their prefix `tapetum:`."""
    scores = defaultdict(lambda: defaultdict(dict))
    for path in paths:
        with path.open(newline="") as file:
            for row in csv.DictReader(file):
                name = "fast" if row["tracker"] == "tapetum" else row["tracker"].removeprefix("tapetum:")
                score = scores[name][row["set"]][row["sequence"]] = Score(float(row["auc"]), float(row["ms"]))
                if row["set"] == "night" and row["sequence"].startswith(_LABELLED_BY_PEOPLE):
                    scores[name][PEOPLES_NIGHT][row["sequence"]] = score
    return {name: dict(sets) for name, sets in scores.items()}

"""One tracker at several values of a parameter."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

from tapetum.errors import InputError
from tapetum.evaluation.entrants import Entrant, parse_value, show_value
from tapetum.evaluation.ranking import Standing
from tapetum.evaluation.tables import Cell, Table

MOST_VALUES = 200


@dataclass(frozen=True)
class Sweep:
    parameter: str
    values: list[Any]

    @classmethod
    def parse(cls, text: str) -> Sweep:
        """From `name=a,b,c`, or `name=first:last:step` with both ends included."""
        name, _, listed = (part.strip() for part in text.partition("="))
        items = [parse_value(item) for item in listed.split(":" if ":" in listed else ",")]
        if not name.isidentifier() or "" in items:
            raise InputError(f"{text!r} is neither name=a,b,c nor name=first:last:step")
        return cls(name, _stepped(items, text) if ":" in listed else list(dict.fromkeys(items)))

    def entrants(self, base: Entrant) -> list[Entrant]:
        return [replace(base, parameters=base.parameters | {self.parameter: value}) for value in self.values]

    def table(self, standings: list[Standing]) -> Table:
        """`standings` has one for each value. Each is compared with the best."""
        best = max(standings, key=lambda standing: standing.overall.auc)
        rows: list[list[Cell]] = [
            [
                show_value(value),
                standing.overall.auc,
                standing.overall.precision,
                None if standing is best else standing.gain_over(best),
            ]
            for value, standing in zip(self.values, standings, strict=True)
        ]
        headings = [self.parameter, "AUC", "precision", "AUC gain on the best"]
        return Table(self.parameter, headings, rows, {(standings.index(best), 1)})


def _stepped(items: list[Any], text: str) -> list[Any]:
    if len(items) != 3 or not all(type(item) in (int, float) and abs(item) < 1e300 for item in items):
        raise InputError(f"{text!r} needs three numbers, as in first:last:step")
    first, last, step = items
    if step <= 0 or not 0 <= (last - first) / step < MOST_VALUES:
        raise InputError(f"{text!r} must rise from first to last in fewer than {MOST_VALUES} steps")
    count = math.floor((last - first) / step + 1e-9) + 1
    return [round(first + index * step, 12) for index in range(count)]

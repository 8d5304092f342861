"""Where the made footage has its targets. Every motion repeats after `LOOP` frames."""

import math

RATE, LOOP = 30, 150
TARGETS = 32
_COLUMNS = 8
_FIRST_CELL = 11  # so that a lone target is near the middle


def phase(index):
    return 2 * math.pi * index / LOOP


def box_of(target, index, size):
    """The true box of a target, counted from 0. Each circles within its own cell of a grid."""
    row, column = divmod((target + _FIRST_CELL) % TARGETS, _COLUMNS)
    cell_w, cell_h = size[0] / _COLUMNS, size[1] / (TARGETS // _COLUMNS)
    w, h = round(size[0] / 24), round(size[0] / 32)
    x = cell_w * (column + 0.5 + 0.27 * math.cos(2 * phase(index) + target))
    y = cell_h * (row + 0.5 + 0.3 * math.sin(3 * phase(index) + target))
    return round(x - w / 2), round(y - h / 2), w, h

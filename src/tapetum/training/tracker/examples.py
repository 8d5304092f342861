"""Training examples: an object's first template, a recent one, and a patch that may or may not show it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.box import Box
from tapetum.frame import Bgr, frame_size
from tapetum.simulate.draws import log_uniform
from tapetum.trackers.fast.patches import SEARCH, TEMPLATE, levelled, template_side
from tapetum.training.tracker.sightings import Collection, Sighting, Track
from tapetum.training.tracker.stage import (
    Cutout,
    Matrix,
    Stage,
    dressed_as,
    posed,
    posed_size,
    random_pose,
    recoloured,
    rounded_cutout,
)
from tapetum.training.tracker.wear import Conditions, random_palette

_ABSENT_SHARE, _OCCLUDED_SHARE = 0.14, 0.27
_PASTED_SHARE, _PASTED_SHARE_IN_VIDEO = 0.75, 0.45  # of objects that have a mask
_PASTED_SHARE_OF_BOXES = 0.4  # left in place, a target could be found by its surroundings alone
_REGION_SHARE = 0.04  # of targets that are any patch of scenery, like a building
_NO_RECENT_SHARE, _WRONG_RECENT_SHARE = 0.3, 0.06
_COMPANION_SHARE, _POLE_SHARE, _WALL_SHARE = 0.25, 0.06, 0.05
_SHADED_SHARE = 0.16  # of stories by day or lamplight, whose target is far darker than what is around it
_CALM_SHARE = 0.3  # of stories in which little changes: they teach the exact boxes that most frames allow
_STAND_IN_SHARE = 0.3  # of pasted stills, which have no second view of their own
_MOST_HIDDEN = 0.75  # a target with more of its box covered counts as absent
_FRAMES_SINCE_FIRST, _FRAMES_SINCE_RECENT = 60, 10
Point = tuple[float, float]


class Example(NamedTuple):
    templates: NDArray[np.uint8]
    """The first and the recent one."""
    targets: NDArray[np.float32]
    """For each template: the target's w and h as shares of the side, and 1 if it is the recent one."""
    patch: Bgr
    box: NDArray[np.float32]
    """The target's centre and size in the patch."""
    present: np.float32


class Examples:
    """Draws from each collection in proportion to its share."""

    def __init__(self, collections: Sequence[Collection], shares: Sequence[float]) -> None:
        self._collections, self._shares = collections, np.cumsum(shares) / np.sum(shares)
        # A long track has more to teach than a short one, but not in proportion.
        weights = [np.sqrt([len(track) for track in each.tracks]) for each in collections]
        self._track_shares = [np.cumsum(each) / each.sum() for each in weights]
        self.scenery = [picture for each in collections for picture in each.scenery]
        self.cutouts = [t[0].cutout for each in collections for t in each.tracks if t[0].cutout is not None]

    def draw(self, rng: np.random.Generator) -> Example:
        which = int(self._shares[:-1].searchsorted(rng.random()))
        tracks = self._collections[which].tracks
        index = int(self._track_shares[which][:-1].searchsorted(rng.random()))
        # Files that sort together mostly show the same kind of thing, which makes them look-alikes.
        neighbours = [tracks[(index + step) % len(tracks)] for step in (-3, -2, -1, 1, 2, 3)]
        track = [self._region(rng)] if rng.random() < _REGION_SHARE else tracks[index]
        return _Story(self, track, [other for other in neighbours if other is not track], rng).tell()

    def _region(self, rng: np.random.Generator) -> Sighting:
        picture = self.scenery[rng.integers(len(self.scenery))]
        w, h = rng.uniform(22, 50) * np.exp(np.array([1, -1]) * rng.normal(0, 0.25))
        places = rng.uniform(0.2, 0.8, (3, 2)) * frame_size(picture)
        busiest = max(places, key=lambda at: cv2.getRectSubPix(picture, (24, 24), at).std())
        return Sighting(picture, Box.around(tuple(busiest), w, h), None)


def _cutout_of(sighting: Sighting) -> Cutout:
    return rounded_cutout(sighting.picture, sighting.box) if sighting.cutout is None else sighting.cutout


def _random_part(rng: np.random.Generator, sighting: Sighting) -> Box:
    """What the user has boxed, in shares of the object's box. Only the first template tells the network."""
    kind = rng.random()
    if kind < 0.08 and sighting.cutout is not None:  # the top, like a head
        return Box(0.15, 0, 0.7, rng.uniform(0.4, 0.7))
    if kind < 0.5:  # tighter or looser than the outline
        left, top, right, bottom = (rng.normal(0.03, 0.06) + rng.normal(0, 0.06, 4)).clip(-0.2, 0.25).tolist()
        return Box(left, top, 1 - left - right, 1 - top - bottom)
    return Box(0, 0, 1, 1)


def _within(whole: Box, part: Box) -> Box:
    return Box(whole.x + part.x * whole.w, whole.y + part.y * whole.h, part.w * whole.w, part.h * whole.h)


class _Story:
    """Three moments of one imagined video."""

    def __init__(self, stock: Examples, track: Track, others: list[Track], rng: np.random.Generator) -> None:
        self._stock, self._track, self._others, self._rng = stock, track, others, rng
        share = _PASTED_SHARE if len(track) == 1 else _PASTED_SHARE_IN_VIDEO
        if track[0].cutout is None:
            share = _PASTED_SHARE_OF_BOXES if len(track) == 1 else 0
        self._pasted = rng.random() < share
        self._conditions = Conditions.random(rng, template_side(*track[0].box[2:]) / TEMPLATE)
        # Objects in stills are wider than the people that trackers mostly follow.
        wide = self._pasted and track[0].cutout is not None and track[0].box.w > 0.6 * track[0].box.h
        squeeze = math.exp(-abs(rng.normal(0, 0.3)) if wide and rng.random() < 0.45 else 0)
        self._pose = np.diag([squeeze * (1 if rng.random() < 0.5 else -1), 1 / squeeze])
        self._liveliness = (
            (1 if len(track) == 1 else 0.4) * (1.5 if self._pasted else 0.8) * rng.uniform(0.4, 1.3)
        )
        self._calm = rng.random() < _CALM_SHARE
        if self._calm:
            self._liveliness *= 0.3
        self._setting = self._new_setting()
        # Something that stays beside or in front of the target for a while, and must stay out of its box.
        self._companion = self._bystander(track[0].cutout) if rng.random() < _COMPANION_SHARE else None
        self._companion_angle = rng.uniform(0, 2 * math.pi)
        self._pole = self._slab(int(rng.integers(3, 10)), 110) if rng.random() < _POLE_SHARE else None
        if self._pole is not None:
            self._pole = posed(self._pole, random_pose(rng, 3), rng)
        self._sun = (rng.normal(0, 0.7), rng.normal(0, 0.4), rng.uniform(0.3, 0.8))
        self._has_shadow = rng.random() < 0.2
        self._part = _random_part(rng, track[0])
        shaded = self._conditions.light is None and rng.random() < _SHADED_SHARE
        self._shade = log_uniform(0.12, 0.55, rng) if shaded else 1.0

    def tell(self) -> Example:
        rng, track = self._rng, self._track
        now = int(rng.integers(len(track)))
        first, before = (
            track[int(np.clip(now + round(rng.normal(0, frames)), 0, len(track) - 1))]
            for frames in (min(_FRAMES_SINCE_FIRST, len(track)), min(_FRAMES_SINCE_RECENT, len(track) / 4))
        )
        if self._pasted and len(track) == 1 and self._mishap(_STAND_IN_SHARE):
            first = self._stand_in(first)
            before = first if rng.random() < 0.25 else before
        pose = random_pose(rng, self._liveliness) @ self._pose
        first_pose = random_pose(rng, self._liveliness) @ self._pose
        if self._part.centre[0] == 0.5 and self._mishap(0.25):  # it has turned round since
            first_pose = first_pose * [-1, 1]
        elif self._mishap(0.15 if self._pasted or len(track) == 1 else 0):
            first_pose = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 60), 1)[:, :2] @ first_pose
        templates = [self._template(first, first_pose, sloppiness=0.01)]
        if (chance := rng.random()) < _NO_RECENT_SHARE:
            templates.append(templates[0])
        else:
            if rng.random() < 0.7:
                self._setting = self._new_setting()
            wrong = chance > 1 - _WRONG_RECENT_SHARE and self._others
            sloppiness = 0.25 if rng.random() < 0.35 else 0.09
            recent_pose = random_pose(rng, 0.7 * self._liveliness) @ pose
            templates.append(self._template(self._other() if wrong else before, recent_pose, sloppiness))
        if rng.random() < 0.3:
            self._setting = self._new_setting()
        patch, box, present = self._search(track[now], pose)
        return Example(
            np.stack([patch for patch, _ in templates]),
            np.array([(*size, recent) for recent, (_, size) in enumerate(templates)], np.float32),
            levelled(self._conditions.film(patch, rng, steady=self._calm)),
            np.array([*box.centre, box.w, box.h], np.float32),
            np.float32(present),
        )

    def _mishap(self, share: float) -> bool:
        return not self._calm and self._rng.random() < share

    def _template(self, sighting: Sighting, pose: Matrix, sloppiness: float) -> tuple[Bgr, Point]:
        """A tracker's own boxes are a little off, and the network should not copy their errors."""
        rng = self._rng
        across, down, zoom, stretch = (sloppiness * rng.normal(0, 1, 4).clip(-2, 2)).tolist()
        zoom, stretch = zoom - sloppiness / 2, 0.6 * stretch  # boxes that drift mostly swell
        at = TEMPLATE * (0.5 + across * 0.4), TEMPLATE * (0.5 + down * 0.4)
        stage, box = self._scene(sighting, pose, math.exp(zoom), at, TEMPLATE, shown=True)
        if rng.random() < sloppiness / 2:
            self._occlude(stage, box, rng.uniform(0.6, 1))
        w, h = box.w * math.exp(stretch), box.h / math.exp(stretch)
        side = template_side(w, h)
        return levelled(self._conditions.film(stage.patch, rng, steady=True)), (w / side, h / side)

    def _search(self, sighting: Sighting, pose: Matrix) -> tuple[Bgr, Box, bool]:
        rng = self._rng
        zoom = math.exp(float(np.clip(rng.normal(0, 0.13 if rng.random() < 0.6 else 0.3), -0.65, 0.6)))
        reach = 0.39 if rng.random() < 0.6 else 0.2
        across, down = (SEARCH * (0.5 + rng.uniform(-reach, reach, 2))).tolist()
        absent = rng.random() < _ABSENT_SHARE
        covered = absent and rng.random() < 0.25
        stage, box = self._scene(sighting, pose, zoom, (across, down), SEARCH, shown=covered or not absent)
        if covered or self._mishap(_OCCLUDED_SHARE):
            absent |= self._occlude(stage, box, None if covered else rng.uniform(0.3, 1)) > _MOST_HIDDEN
        return stage.patch, box, not absent

    def _scene(
        self, sighting: Sighting, pose: Matrix, zoom: float, at: Point, side: int, *, shown: bool
    ) -> tuple[Stage, Box]:
        rng = self._rng
        stage, box = (self._collage if self._pasted else self._in_place)(
            sighting, pose, zoom, at, side, shown
        )
        if self._companion is not None and rng.random() < 0.8:
            angle = self._companion_angle + rng.normal(0, 0.8)
            self._place_beside(stage, box, self._companion, angle, rng.uniform(0.7, 1.1 + side / SEARCH))
        if self._pole is not None:
            stage.paste(self._pole, (at[0] + rng.normal(0, 14), at[1] + rng.normal(0, 14)))
        if self._mishap(_WALL_SHARE):
            away = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)][rng.integers(4)])
            x, y = at + away * (SEARCH / 2 + np.multiply(box[2:], rng.uniform(0.3, 1)))
            stage.paste(self._slab(SEARCH, SEARCH), (x, y))
        for _ in range(rng.integers(3) if self._shade < 1 else 0):
            self._add_light(stage, box)
        return stage, box

    def _add_light(self, stage: Stage, target: Box) -> None:
        """A lamp or a lit screen, which takes most of the patch's contrast away from the target."""
        rng = self._rng
        w, h = (int(log_uniform(6, 110, rng)) for _ in range(2))
        light = recoloured(self._slab(w, h), np.diag(rng.lognormal(0.8, 0.3, 3)))
        if rng.random() < 0.5:
            light = rounded_cutout(light[..., :3], Box(0, 0, w, h))
        angle = rng.uniform(0, 2 * math.pi)
        away = np.array([math.cos(angle), math.sin(angle)])
        away *= rng.uniform(0.9, 1.8) / np.abs(away).max()
        x, y = target.centre + away * (target.w + w, target.h + h) / 2
        stage.paste(light, (x, y))

    def _in_place(
        self, sighting: Sighting, pose: Matrix, zoom: float, at: Point, side: int, shown: bool
    ) -> tuple[Stage, Box]:
        rng = self._rng
        target = _within(sighting.box, self._part)
        w, h = posed_size(target, pose)
        scale = zoom * TEMPLATE / template_side(w, h)
        box, point = Box.around(at, w * scale, h * scale), target.centre
        if not shown:
            # Look beside the target if the picture reaches that far, and otherwise at another object.
            angle = rng.uniform(0, 2 * math.pi)
            away = np.array([math.cos(angle), math.sin(angle)])
            away *= (SEARCH / 2 + max(box.w, box.h) / 2) / np.abs(away).max()
            beside = point + np.linalg.solve(pose * scale, away)
            if not (np.all(beside > 0) and np.all(beside < frame_size(sighting.picture))):
                other = self._other()
                if other.picture is sighting.picture or len(self._track) > 1:
                    return self._backdrop(side), box
                scale = zoom * TEMPLATE / template_side(*posed_size(other.box, pose))
                return Stage.showing(other.picture, other.box.centre, pose * scale, at, side), box
            point, at = tuple(beside), (side / 2, side / 2)
        stage = Stage.showing(sighting.picture, point, pose * scale, at, side)
        stage.dim(self._shade)
        if side == SEARCH and rng.random() < 0.25:
            self._add_bystander(stage, box, sighting.cutout)
        return stage, box

    def _collage(
        self, sighting: Sighting, pose: Matrix, zoom: float, at: Point, side: int, shown: bool
    ) -> tuple[Stage, Box]:
        rng, part, cutout = self._rng, self._part, _cutout_of(sighting)
        stage = self._backdrop(side)
        stage.dim(self._shade ** rng.uniform(-0.3, 1.3))
        w, h = posed_size(Box(0, 0, *cutout.shape[1::-1]), pose)
        scale = zoom * TEMPLATE / template_side(w * part.w, h * part.h)
        figure = posed(cutout, pose * scale, rng, bend=0.05 * self._liveliness if rng.random() < 0.6 else 0)
        h, w = figure.shape[:2]
        centre = at[0] + (0.5 - part.centre[0]) * w, at[1] + (0.5 - part.centre[1]) * h
        whole = Box.around(centre, w, h)
        for _ in range(rng.integers(4) if side == SEARCH else int(rng.random() < 0.15)):
            self._add_bystander(stage, whole, cutout)
        if shown:
            if self._has_shadow:
                stage.cast_shadow(figure, centre, self._sun)
            tint = np.diag(rng.lognormal(0, 0.03, 3) * rng.lognormal(-0.05, 0.14) * self._shade)
            whole = stage.paste(recoloured(figure, tint), centre)
        return stage, _within(whole, part)

    def _new_setting(self) -> tuple[Bgr, NDArray[np.float64], float]:
        rng = self._rng
        picture = self._stock.scenery[rng.integers(len(self._stock.scenery))]
        return picture, rng.uniform(0.25, 0.75, 2) * frame_size(picture), rng.lognormal(0.25, 0.45)

    def _backdrop(self, side: int) -> Stage:
        picture, point, zoom = self._setting
        x, y = point + self._rng.normal(0, 8, 2)
        return Stage.showing(picture, (x, y), np.eye(2) * zoom, (side / 2, side / 2), side)

    def _other(self) -> Sighting:
        track = self._others[self._rng.integers(len(self._others))] if self._others else self._track
        return track[self._rng.integers(len(track))]

    def _stand_in(self, sighting: Sighting) -> Sighting:
        own, other = sighting.cutout, self._other().cutout
        return sighting if own is None or other is None else replace(sighting, cutout=dressed_as(other, own))

    def _any_cutout(self) -> Cutout:
        if self._stock.cutouts and self._rng.random() < 0.9:
            return self._stock.cutouts[self._rng.integers(len(self._stock.cutouts))]
        return self._slab(40, 40)

    def _slab(self, w: int, h: int) -> Cutout:
        """A plain or patterned rectangle, like a pole, a sign or a wall."""
        picture, point, _ = self._new_setting()
        zoom = np.eye(2) * self._rng.choice([1, 4, 30])
        texture = Stage.showing(picture, tuple(point), zoom, (w / 2, h / 2), max(w, h)).patch
        return np.asarray(cv2.cvtColor(texture[:h, :w], cv2.COLOR_BGR2BGRA))

    def _bystander(self, own: Cutout | None) -> Cutout:
        rng = self._rng
        kind = rng.random()
        if kind < 0.2 and own is not None:  # a twin in other colours
            brightness = rng.choice([0.45, 0.65, 1.5])
            return recoloured(own, random_palette(rng, shuffled=True) * brightness)
        if kind > 0.75 or len(self._track) > 1 or not self._others:
            return self._any_cutout()
        return _cutout_of(self._other())

    def _add_bystander(self, stage: Stage, target: Box, own: Cutout | None) -> None:
        angle, distance = self._rng.uniform(0, 2 * math.pi), self._rng.uniform(0.85, 2)
        self._place_beside(stage, target, self._bystander(own), angle, distance)

    def _place_beside(self, stage: Stage, target: Box, cutout: Cutout, angle: float, distance: float) -> None:
        """At a `distance` of 1 the two boxes about touch."""
        rng = self._rng
        pose = random_pose(rng, 1) @ self._pose
        scale = math.sqrt(target.area / math.prod(cutout.shape[:2])) * rng.lognormal(0, 0.2)
        figure = posed(cutout, pose * scale, rng)
        if self._shade < 1 and rng.random() < 0.7:
            figure = recoloured(figure, np.eye(3) * self._shade)
        x = target.centre[0] + distance * math.cos(angle) * (target.w + figure.shape[1]) / 2
        y = target.centre[1] + distance * math.sin(angle) * (target.h + figure.shape[0]) / 2
        if self._has_shadow and self._pasted:
            stage.cast_shadow(figure, (x, y), self._sun)
        stage.paste(figure, (x, y))

    def _occlude(self, stage: Stage, target: Box, distance: float | None) -> float:
        """Cover the target from so many of its sizes away, or wholly. Returns the share that is hidden."""
        rng = self._rng
        if distance is None:
            cover = self._slab(*(int(min(side * rng.uniform(1.2, 4), 2 * SEARCH)) + 1 for side in target[2:]))
            stage.paste(cover, target.centre)
            return 1.0
        if rng.random() < 0.25:
            cover = posed(self._slab(int(rng.integers(3, 30)), 90), random_pose(rng, 4), rng)
        else:
            cutout = self._any_cutout()
            scale = math.sqrt(target.area / math.prod(cutout.shape[:2])) * rng.lognormal(0, 0.3)
            cover = posed(cutout, random_pose(rng, 1) * scale, rng)
        angle = rng.uniform(0, 2 * math.pi)
        x, y = target.centre
        box = stage.paste(
            cover, (x + distance * target.w * math.cos(angle), y + distance * target.h * math.sin(angle))
        )
        shared = box.intersection(target)
        left, top = int(shared.x - box.x), int(shared.y - box.y)
        return float(
            cover[top : top + int(shared.h), left : left + int(shared.w), 3].sum() / 255 / target.area
        )

"""A project as the page sees it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict

from tapetum.media import ImageSequence
from tapetum.media.overlay import DOUBTFUL_BELOW, target_colour
from tapetum.tracks import MAX_TARGETS
from tapetum.tracks.track import TrackRow
from tapetum.web.changes import EVERY_FRAME
from tapetum.web.project import Project
from tapetum.web.work import Work


def palette() -> dict[str, object]:
    """How an overlay video shows targets and doubt, so that the page can do the same."""
    colours = [f"#{bytes(target_colour(target)[::-1]).hex()}" for target in range(MAX_TARGETS + 1)]
    return {"colours": colours, "doubtful": DOUBTFUL_BELOW}


def page_rows(rows: Iterable[TrackRow]) -> list[tuple[float, ...]]:
    """As rows.js reads them."""
    return [(frame, confidence, x, y, w, h) for frame, _, _, confidence, x, y, w, h in rows]


def state(project: Project, since: int) -> dict[str, object]:
    """Everything but the rows that have stayed the same since the version that the page has."""
    source, work = project.source, project.work
    # Before the rows, so that a run that is reported as over has all of its rows in this reply.
    tracking, latest = project.tracking and project.tracking.status(), project.latest
    if latest:
        project.pictures.keep(latest)  # a page that follows the run then costs no second decoding
    counting = project.counting.is_alive()
    with work.lock:
        plan, targets = work.plan, _targets(work, since)
        fps = project.options.fps if isinstance(source, ImageSequence) else None
        return {
            "size": source.size,
            "rate": float(source.rate),
            "frames": project.frame_count,
            "counting": counting,
            "version": work.changes.version,
            "targets": targets,
            "pending": [(part.id, part.start, part.stop) for part in work.pending],
            "settings": asdict(plan.settings),
            "undo": bool(work.undoable),
            "redo": bool(work.redoable),
            "tracking": tracking,
            "at": latest and latest.index,
            "download": (job := project.downloads.job) and job.status(),
            "saving": work.autosave.busy,
            "unsaved": work.autosave.error,
            "warning": work.store.warning,
            "folder": str(work.store.folder),
            "command": project.options.command(
                source.path, plan.settings, ("--keyframes", work.store.keyframes), ("--fps", fps)
            ),
        }


def _targets(work: Work, since: int) -> list[dict[str, object]]:
    changed, keyframes = work.changes.since(since), defaultdict(list)
    for frame, target, box in sorted(work.plan.keyframes):
        keyframes[target].append((frame, box))

    def report(target: int) -> dict[str, object]:
        span = EVERY_FRAME if changed is None else changed.get(target, range(0))
        return {
            "id": target,
            "label": work.plan.labels.get(target, ""),
            "keyframes": keyframes[target],
            "changed": (span.start, span.stop),
            "rows": page_rows(work.track.rows(target, span.start, span.stop)),
        }

    return [*map(report, work.plan.targets)]

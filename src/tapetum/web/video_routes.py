"""The requests of the page that works on a folder's videos."""

import os
from typing import Annotated
from urllib.parse import quote, unquote_to_bytes

from fastapi import APIRouter, Body, Depends, Query
from fastapi.responses import FileResponse, Response

from tapetum.box import Box
from tapetum.enhancers import ENHANCERS
from tapetum.errors import InputError
from tapetum.trackers import TRACKERS
from tapetum.web.downloads import KINDS
from tapetum.web.pictures import as_jpeg
from tapetum.web.plan import Settings
from tapetum.web.project import Project
from tapetum.web.server import Count, picture, reply
from tapetum.web.shelf import DEMO, Shelf
from tapetum.web.state import palette, state

_POSTER_WIDTH = 240


def _key(name: str) -> str:
    """A name in ASCII, since a file's name may be any bytes."""
    return quote(os.fsencode(name))


def _name(key: str) -> str:
    return os.fsdecode(unquote_to_bytes(key))


def video_routes(shelf: Shelf, first: str | None = None) -> APIRouter:
    """`first` names a video to open at once."""
    api = APIRouter()

    def opened(video: str) -> Project:
        return shelf.project(_name(video))

    Opened = Annotated[Project, Depends(opened)]

    @api.get("/start")
    def start() -> Response:
        choices = {"trackers": list(TRACKERS), "enhancers": list(ENHANCERS), "exports": KINDS}
        return reply({"live": False, "first": first and _key(first), "demo": DEMO, **choices, **palette()})

    @api.get("/videos")
    def videos() -> Response:
        entries, complete = shelf.folder.entries()
        listed = [{"key": _key(entry.name), **entry._asdict()} for entry in entries]
        return reply({"folder": shelf.folder.real.name, "videos": listed, "complete": complete})

    @api.get("/poster")
    def poster(video: str) -> Response:
        frame = shelf.folder.open(_name(video)).frame_at(0)
        return picture(as_jpeg(frame.image, bright=False, width=_POSTER_WIDTH))

    @api.get("/picture")
    def frame(
        project: Opened, frame: Annotated[int, Query(ge=0)], bright: bool = False, width: int | None = None
    ) -> Response:
        found = project.pictures.get(frame)
        return picture(as_jpeg(found.image, bright=bright, width=width), {"time": found.time})

    @api.get("/state")
    def current(project: Opened, since: int = 0) -> Response:
        project.refresh()
        return reply(state(project, since))

    @api.post("/mark")
    def mark(project: Opened, target: Count, frame: Count, box: Annotated[Box | None, Body()] = None) -> None:
        project.mark(target, frame, box)

    @api.post("/unmark")
    def unmark(project: Opened, target: Count, frame: Count) -> None:
        project.correct(target, lambda plan: plan.without(target, frame))

    @api.post("/remove")
    def remove(project: Opened, target: Count) -> None:
        project.edit(lambda plan: plan.without(target))

    @api.post("/rename")
    def rename(project: Opened, target: Count, label: Annotated[str, Body()]) -> None:
        project.edit(lambda plan: plan.with_label(target, label))

    @api.post("/travel")
    def travel(project: Opened, back: Annotated[bool, Body(embed=True)]) -> None:
        project.travel(back=back)

    @api.post("/track")
    def track(project: Opened, settings: Settings) -> None:
        # An enhancer may also be a file's path, which only whoever started the server gets to name.
        known = (None, *ENHANCERS, shelf.options.settings.enhancer, project.work.plan.settings.enhancer)
        if settings.enhancer not in known:
            raise InputError(f"there is no enhancer {settings.enhancer!r}")
        project.track(settings)

    @api.post("/stop")
    def stop(project: Opened) -> None:
        project.stop()

    @api.post("/export")
    def export(project: Opened, kind: Annotated[str, Body()], target: Count) -> None:
        project.export(kind, target)

    @api.post("/cancel-export")
    def cancel_export(project: Opened) -> None:
        project.downloads.close()

    @api.get("/download")
    def download(project: Opened) -> Response:
        path = project.downloads.result()
        stem = os.fsencode(project.source.path.absolute().stem).decode(errors="replace")
        return FileResponse(path, filename=f"{stem}-{path.name}")

    return api

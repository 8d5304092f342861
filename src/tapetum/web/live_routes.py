"""The requests of the page that shows a live source."""

from typing import Annotated

from fastapi import APIRouter, Body
from fastapi.responses import Response

from tapetum.box import Box
from tapetum.web.live import Watch
from tapetum.web.options import Options
from tapetum.web.pictures import as_jpeg
from tapetum.web.server import Count, picture, reply
from tapetum.web.state import page_rows, palette


def live_routes(watch: Watch, options: Options, address: str) -> APIRouter:
    """`address` stands for the source in the command that the page shows."""
    api, source = APIRouter(), watch.source

    @api.get("/start")
    def start() -> Response:
        about = {"name": source.name, "size": source.size, "tracker": options.settings.tracker}
        return reply({"live": True, **about, **palette()})

    @api.get("/picture")
    def newest(after: int = 0, bright: bool = False, width: int | None = None) -> Response:
        number, live = watch.after(after)
        frame = live and live.frame.picture
        boxes = (("--box", ",".join(f"{value:g}" for value in box)) for _, box in sorted(watch.boxes.items()))
        about = {
            "number": number,
            "rows": [*zip(live.step.points, page_rows(live.step.rows()), strict=True)] if live else [],
            "dropped": source.dropped,
            "error": watch.job.error or watch.refusal,
            "command": options.command(address, options.settings, *boxes),
        }
        return picture(as_jpeg(frame.image, bright=bright, width=width) if frame else b"", about)

    @api.post("/mark")
    def mark(target: Count, box: Annotated[Box, Body()]) -> None:
        watch.select(target, box)

    @api.post("/remove")
    def remove(target: Count) -> None:
        watch.drop(target)

    return api

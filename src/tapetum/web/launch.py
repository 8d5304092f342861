"""From what a user named to the page that suits it."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fastapi import APIRouter

from tapetum.media import LiveSource, is_live, is_video
from tapetum.pipeline import LiveRun
from tapetum.trackers import DEFAULT_TRACKER
from tapetum.web.folder import Folder
from tapetum.web.live import Watch
from tapetum.web.live_routes import live_routes
from tapetum.web.options import Options
from tapetum.web.plan import Settings
from tapetum.web.shelf import Shelf
from tapetum.web.video_routes import video_routes


@contextmanager
def routes_for(named: str, options: Options, notify: Callable[[str], None]) -> Iterator[APIRouter]:
    """The routes for a live source, a folder or a video in one. All work stops and is saved at the end."""
    if is_live(named):
        run = LiveRun(source := LiveSource(named, notify=notify), options.factory(options.settings))
        run.warm_up()
        with source, closing(Watch(source, run)) as watch:
            # The rest of an address may hold a password, which the page must not show.
            yield live_routes(watch, options, named if named == source.name else "ADDRESS")
        return
    if options != Options(Settings(DEFAULT_TRACKER), fps=options.fps):
        options.factory(options.settings)()  # so that a slip in a name is told now, and not in the page
    path = Path(named)
    folder, first = (path.parent, path.name) if is_video(path) and path.is_file() else (path, None)
    with closing(Shelf(Folder(folder), options)) as shelf:
        yield video_routes(shelf, first)

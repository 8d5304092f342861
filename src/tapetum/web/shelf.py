"""The videos that the page has opened, by their names in the folder."""

from pathlib import Path
from threading import Lock
from typing import NamedTuple

from tapetum.errors import TapetumError
from tapetum.files import replacing
from tapetum.media import Source, VideoWriter
from tapetum.web.folder import Folder
from tapetum.web.options import Options
from tapetum.web.project import Project
from tapetum.web.store import Store, work_root

DEMO = "/demo"
"""No name within a folder starts with a slash."""
DEMO_FILE, DEMO_WORK = "demo.mp4", "demo-clip"


class _Opened(NamedTuple):
    project: Project
    stamp: tuple[int, int, int]
    """It differs whenever the file is touched."""
    footage: list[float]
    """It differs if it is another video."""


class Shelf:
    def __init__(self, folder: Folder, options: Options) -> None:
        self.folder, self.options, self._root = folder, options, work_root(folder)
        self._open: dict[Path, _Opened] = {}
        self._lock = Lock()

    def project(self, name: str) -> Project:
        """The video is vetted again whenever its file changes, and opened afresh if it is another video."""
        with self._lock:
            work_name = DEMO_WORK if name == DEMO else Path(name).as_posix()
            folder, name = (self._with_demo(), DEMO_FILE) if name == DEMO else (self.folder, name)
            path = folder.locate(name)
            status = path.stat()
            stamp = status.st_ino, status.st_size, status.st_mtime_ns
            known = self._open.get(path)
            if not known or known.stamp != stamp:
                source = folder.open(name, self.options.fps)
                footage = _footage(source)
                if known and known.footage == footage:
                    project = known.project
                else:
                    if known:
                        known.project.close()
                    project = Project(source, Store(self._root, work_name, footage), self.options)
                known = self._open[path] = _Opened(project, stamp, footage)
            for other in self._open.values():
                if other is not known:
                    other.project.pictures.close()  # so that memory does not grow with each video looked at
            return known.project

    def _with_demo(self) -> Folder:
        if not (clip := self._root / DEMO_FILE).exists():
            self._root.mkdir(parents=True, exist_ok=True)
            _write_demo(clip)
        return Folder(self._root)

    def close(self) -> None:
        for opened in self._open.values():
            opened.project.close()
        if errors := [
            error for opened in self._open.values() if (error := opened.project.work.autosave.error)
        ]:
            raise TapetumError(f"the keyframes are saved, but the latest rows are not: {'; '.join(errors)}")


def _footage(source: Source) -> list[float]:
    return [len(source.files), sum(file.stat().st_size for file in source.files), float(source.rate)]


def _write_demo(path: Path) -> None:
    from tapetum.simulate.scene import RATE, SIZE, night_flight

    with replacing(path) as draft, VideoWriter(draft, SIZE, RATE) as writer:
        for frame in night_flight():
            writer.write(frame.image, frame.time)

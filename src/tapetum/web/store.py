"""One video's work on disk: the keyframe and track files that the command reads, and the page's own notes."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import TypeAdapter

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.files import remove_drafts, write_text
from tapetum.pipeline import Stretch
from tapetum.tracks import Track, read_keyframes, read_track, write_keyframes, write_track
from tapetum.web.folder import WORK_FOLDER, Folder
from tapetum.web.plan import Plan, Settings

_FORMAT_KEY, _FORMAT = "tapetum.ui", 1
_FILES = _KEYFRAMES, _TRACK, _NOTES = "keyframes.csv", "track.csv", "page.json"


@dataclass(frozen=True)
class _Notes:
    video: Any
    """A file's name, which need not be Unicode."""
    settings: Settings
    rows_of: list[Any] = field(default_factory=list)
    """The fingerprint of the video and the track file that `finished` is true of."""
    finished: list[tuple[int, int, int | None, Box | None, Box | None]] = field(default_factory=list)


_check_notes = TypeAdapter(_Notes).validate_python


def work_root(folder: Folder) -> Path:
    """Where the work on this folder's videos goes: inside it if possible, or else in the user's data."""
    inside = folder.path / WORK_FOLDER
    is_taken = inside.is_symlink() or inside.is_file()
    if not is_taken and os.access(inside if inside.is_dir() else folder.path, os.W_OK):
        return inside
    digest = hashlib.sha256(os.fsencode(folder.real)).hexdigest()[:8]
    return user_data_path("tapetum", appauthor=False) / f"{folder.real.name}-{digest}"


class Store:
    def __init__(self, root: Path, video: str, footage: list[float]) -> None:
        """`footage` is anything that differs once the video has changed."""
        self._root, self._video, self._footage = root, video, footage
        self._keyframes_seen: int | None = None
        self.folder = self._choose_folder()
        self.warning: str | None = None
        """What `load` could not make use of."""

    @property
    def keyframes(self) -> Path:
        return self.folder / _KEYFRAMES

    @property
    def track(self) -> Path:
        return self.folder / _TRACK

    def _choose_folder(self) -> Path:
        first = self._root / ("images" if self._video == "." else self._video)
        choices = (first.with_name(f"{first.name}-{number}") if number > 1 else first for number in count(1))
        folder = next(filter(self._is_ours, choices))
        if folder.resolve() != self._root.resolve() / folder.relative_to(self._root):
            raise InputError(f"a link leads {folder} elsewhere, so no work is kept there; move it away")
        return folder

    def _is_ours(self, folder: Path) -> bool:
        """Whether the page made the files here, or their names are free."""
        files = [folder / name for name in _FILES]
        if folder.is_file() or any(path.is_symlink() for path in (folder, *files)):
            return False
        if notes := _read_notes(folder):
            return bool(notes.video == self._video)
        # Only the page would use all three names, so then it is the notes that are damaged.
        return all(map(Path.is_file, files)) or not any(map(Path.exists, files))

    def load(self, settings: Settings) -> tuple[Plan, Track, set[Stretch]]:
        """The plan, its rows, and the stretches whose rows are final. `settings` are for a new video."""
        for name in _FILES:
            remove_drafts(self.folder / name)
        notes = _read_notes(self.folder)
        if not notes and self.track.exists():
            self.warning = (
                f"{self.folder / _NOTES} is damaged. The keyframes and rows are kept; "
                "choose the tracker and press Track to finish them again."
            )
        plan = self.reread(Plan(notes.settings if notes else settings))
        # A kill between two writes, an edit by hand or a new video leaves rows that must be found again.
        finished = notes.finished if notes and notes.rows_of == self._fingerprint() else []
        return plan, self._rows_of(plan), {Stretch(*part) for part in finished} & set(plan.stretches)

    def _rows_of(self, plan: Plan) -> Track:
        try:
            track = read_track(self.track) if self.track.exists() else Track()
        except InputError as error:
            raise InputError(f"{error}. Mend that file, or delete it to track the keyframes again") from None
        starts = {part.id: part.start for part in reversed(plan.stretches)}
        for target in track.targets:
            track.remove(target, stop=starts.get(target))
        track.labels = dict(plan.labels)
        return track

    def reread(self, plan: Plan) -> Plan:
        """`plan`, with the file's keyframes if something else has written them."""
        self.folder = self._choose_folder()  # again, since other files may have taken the names
        stamp = self.keyframes.stat().st_mtime_ns if self.keyframes.exists() else None
        if stamp in (None, self._keyframes_seen):
            return plan
        keyframes, labels = read_keyframes(self.keyframes)
        self._keyframes_seen = stamp
        return replace(plan, keyframes=frozenset(keyframes), labels=labels)

    def save_keyframes(self, plan: Plan) -> None:
        if not (self.folder / _NOTES).exists():  # first, since they are what marks the files as the page's
            self.folder.mkdir(parents=True, exist_ok=True)
            self._save_notes(plan.settings, ())
        write_keyframes(self.keyframes, plan.keyframes, plan.labels)
        self._keyframes_seen = self.keyframes.stat().st_mtime_ns

    def save_track(self, settings: Settings, track: Track, finished: Iterable[Stretch]) -> None:
        write_track(self.track, track)
        self._save_notes(settings, finished)
        self.warning = None

    def _save_notes(self, settings: Settings, finished: Iterable[Stretch]) -> None:
        notes = _Notes(self._video, settings, self._fingerprint(), [*map(astuple, finished)])
        write_text(self.folder / _NOTES, [json.dumps({_FORMAT_KEY: _FORMAT, **asdict(notes)}), "\n"])

    def _fingerprint(self) -> list[object]:
        rows = self.track.read_bytes() if self.track.exists() else b""
        return [*self._footage, hashlib.sha256(rows).hexdigest()]


def _read_notes(folder: Path) -> _Notes | None:
    """None if there are none, or the file is damaged or not ours."""
    try:
        notes = json.loads((folder / _NOTES).read_bytes())
        if not (version := notes[_FORMAT_KEY]) > _FORMAT:
            return _check_notes(notes)
    except (FileNotFoundError, ValueError, LookupError, TypeError, RecursionError):
        return None
    raise InputError(f"{folder / _NOTES} has format {version}, which needs a newer tapetum")

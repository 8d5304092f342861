"""A job's files, and the record that says which are finished and which are ours to replace."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from tapetum.batch.jobs import Job
from tapetum.errors import InputError
from tapetum.evaluation.fingerprints import digest, digest_files, digest_footage
from tapetum.evaluation.records import read_record, write_record
from tapetum.files import check_outputs, remove_drafts
from tapetum.tracks.exports import FORMATS

RECORDS = ".records"

_UNDER_WAY = ""
"""In place of the digest of a job or a file."""


class Outputs:
    def __init__(self, job: Job, folder: Path, *, force: bool = False) -> None:
        self.track, self.partial = folder / f"{job.name}.csv", folder / f"{job.name}.partial.csv"
        self.video = folder / f"{job.name}.track.mp4" if job.settings.video else None
        self.exports = {
            name: folder / f"{job.name}.{name}{FORMATS[name].suffix}" for name in job.settings.exports
        }
        self._wanted = [self.track, *self.exports.values(), *filter(None, [self.video])]
        self._paths = [*self._wanted, self.partial]
        self._inputs = [job.source, *([job.target] if isinstance(job.target, Path) else [])]
        self._record = folder / RECORDS / f"{job.name}.json"
        self._job, self._force = _digest_job(job), force

    def is_done(self) -> bool:
        return not self._force and self._read()[0] == self._job and all(map(Path.is_file, self._wanted))

    def check(self) -> None:
        """Refuse to replace an input, or without `force` what a user made or edited."""
        existing, files = [path for path in self._paths if path.exists()], self._read()[1]
        check_outputs(existing, self._inputs, force=True)
        for path in () if self._force else existing:
            if files.get(path.name) not in (_UNDER_WAY, digest_files([path])):
                raise InputError(f"{path} is not as a batch left it; move it, or add --force to replace it")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The block writes the files. If it is killed, the record lets the next run replace them."""
        self.check()
        self.clear_drafts()
        self._write(_UNDER_WAY, self._read()[1] | {path.name: _UNDER_WAY for path in self._paths})
        try:
            yield
        except Exception:
            with suppress(OSError):  # on a full disk, the block's own error says more
                self._release(_UNDER_WAY)
            raise
        self.partial.unlink(missing_ok=True)
        self._release(self._job)

    def clear_drafts(self) -> None:
        """What a worker that was killed in this job left."""
        if _UNDER_WAY in self._read()[1].values():  # else there is none, and a large folder is slow to search
            for path in self._paths:
                remove_drafts(path)

    def _release(self, job: str) -> None:
        earlier = {name: value for name, value in self._read()[1].items() if value != _UNDER_WAY}
        self._write(job, earlier | {path.name: digest_files([path]) for path in self._paths if path.exists()})

    def _read(self) -> tuple[str, dict[str, str]]:
        """The job's digest, and each file's."""
        record = read_record(self._record, job=str, files=dict)
        return (record["job"], record["files"]) if record else (_UNDER_WAY, {})

    def _write(self, job: str, files: dict[str, str]) -> None:
        write_record(self._record, job=job, files=files)


def _digest_job(job: Job) -> str:
    """Its files count by their content, so that a batch resumes after its folders have moved."""
    footage = [job.source]
    if job.source.is_dir():
        from tapetum.media import list_images

        if not (footage := list_images(job.source)):
            raise InputError(f"there are no images in {job.source}")
    described = asdict(job) | {"source": digest_footage(footage)}
    described["target"] = digest_files([job.target]) if isinstance(job.target, Path) else job.target
    return digest(json.dumps(described, default=str))

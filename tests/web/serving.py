"""The real `tapetum ui`, and plain requests to it."""

import http.client
import json
import shlex
import subprocess
import time
from tempfile import TemporaryFile
from urllib.parse import urlencode, urlsplit

import cv2

from tests.command import TAPETUM
from tests.footage import scene

PATIENCE = 180  # seconds; a first run compiles, and the machine may be busy


def eventually(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Server:
    def __init__(self, *arguments, wrapper=(), browser=False, **options):
        command = [*wrapper, *TAPETUM, "ui", *map(str, arguments), "--browser" if browser else "--no-browser"]
        self._log = TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=self._log, text=True, **options
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.log()
        self.port, self.prefix = urlsplit(self.address).port, urlsplit(self.address).path

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        with self._log:
            assert "Traceback" not in self.log(), self.log()

    def log(self):
        self._log.seek(0)
        return self._log.read()

    def request(self, path, body=None, headers=None):
        """The response with its `data`. `path` is sent exactly as given."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        headers = {"Content-Type": "application/json", **(headers or {})}
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, path, data, headers)
        response = connection.getresponse()
        response.data = response.read()
        connection.close()
        return response

    def ask(self, route, body=None, **query):
        return self.request(f"{self.prefix}api/{route}?{urlencode(query)}", body)

    def json(self, route, body=None, status=200, **query):
        response = self.ask(route, body, **query)
        assert response.status == status, response.data
        return json.loads(response.data)

    def refusal(self, route, body=None, **query):
        return self.json(route, body, 400, **query)["error"]

    def settled(self, video):
        """The state once nothing runs."""

        def at_rest():
            state = self.json("state", video=video)
            jobs = filter(None, (state["tracking"], state["download"]))
            return not (state["counting"] or state["saving"] or any(job["running"] for job in jobs)) and state

        return eventually(at_rest)


def run_shown(command, folder):
    """What the page's command prints when it is pasted into a shell."""
    script = f'tapetum() {{ {shlex.join(TAPETUM)} "$@"; }}; {command}'
    return subprocess.run(
        ["sh", "-c", script], cwd=folder, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def long_sequence(folder):
    """The name of a new image sequence that takes many seconds to track, and little room."""
    folder.mkdir()
    cv2.imwrite(str(folder / "0.png"), scene((60, 80, 40, 32), (1280, 720)))
    for index in range(1, 5000):
        (folder / f"{index}.png").hardlink_to(folder / "0.png")
    return folder.name

import math
import os
import random
import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest
from pymavlink import mavutil
from pymavlink.dialects.v20 import common

from tapetum import Box, InputError, Result
from tapetum.mavlink import TrackingCamera
from tests.command import TAPETUM
from tests.footage import encode, scene
from tests.streaming import free_port

# The numbers of common.xml, written out so that they do not come from where the camera's do.
TRACK, STOP, REQUEST, INTERVAL, ARM = 2005, 2010, 512, 511, 400
ACCEPTED, NOT_NOW, DENIED, UNSUPPORTED = 0, 1, 2, 3
IDLE, ACTIVE, ERROR = 0, 1, 2
STATUS = "CAMERA_TRACKING_IMAGE_STATUS"
SIZE = 200, 100


class Station:
    """A ground station on pymavlink's own connection."""

    def __init__(self, address):
        self.link, self.heard = mavutil.mavlink_connection(address), set()
        self.link.first_byte = False  # or it would switch the whole process to MAVLink 2
        self.link.mav = common.MAVLink(self.link, 255, 190)

    def close(self):
        self.link.close()

    def expect(self, kind, wanted=lambda _: True):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            if message := self.link.recv_msg():
                self.heard.add(message.get_type())
                if message.get_type() == kind and wanted(message):
                    return message
            else:
                self.link.select(0.01)
        pytest.fail(f"no {kind} came")

    def send(self, command, *values, to=(1, 100)):
        self.link.mav.command_long_send(*to, command, 0, *values, *[0] * (7 - len(values)))

    def order(self, command, *values):
        self.send(command, *values)
        answer = self.expect("COMMAND_ACK")
        assert (answer.command, answer.target_system, answer.target_component) == (command, 255, 190)
        return answer.result


class Targets(list):
    def select(self, target, box):
        if not box.area:
            raise InputError("empty")
        self.append((target, box))

    def drop(self, target):
        self.append((target, None))


def corners(status):
    return status.rec_top_x, status.rec_top_y, status.rec_bottom_x, status.rec_bottom_y


@pytest.fixture
def linked():
    place, targets = f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}", Targets()
    with closing(Station(f"udpin:{place}")) as station, TrackingCamera(f"udpout:{place}", targets) as camera:
        beat = station.expect("HEARTBEAT")
        assert (beat.type, beat.autopilot, beat.get_srcSystem(), beat.get_srcComponent()) == (30, 8, 1, 100)
        yield station, camera, targets


def test_a_station_picks_and_drops_the_target_of_a_running_command(tmp_path):
    place = f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
    video = encode(tmp_path / "a.mp4", [scene(Box(64, 96, 32, 24))] * 250, options={"preset": "ultrafast"})
    command = [*TAPETUM, "track", video, "--tracker", "sdm", "--mavlink", f"udpout:{place}"]
    with (
        closing(Station(f"udpin:{place}")) as station,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process,
    ):
        assert station.expect(STATUS).tracking_status == IDLE
        assert station.order(TRACK, 0.2, 0.4, 0.3, 0.5) == ACCEPTED
        statuses = [station.expect(STATUS, lambda status: status.tracking_status == ACTIVE) for _ in range(4)]
        assert station.order(STOP) == ACCEPTED
        station.expect(STATUS, lambda status: status.tracking_status == IDLE)
        process.terminate()
        rows = process.communicate()[0].splitlines()
    assert corners(statuses[-1]) == pytest.approx((0.2, 0.4, 0.3, 0.5), abs=0.01)
    assert rows[1].split(",")[2:] == ["1", "64.00", "96.00", "32.00", "24.00", "1.000", "tracking"]
    assert station.heard == {"HEARTBEAT", STATUS, "COMMAND_ACK"}


def test_the_status_stays_in_the_picture_and_holds_no_guess(linked):
    station, camera, _ = linked
    camera.report({1: Result(Box(-10, 20, 60, 90), 1), 2: Result(None, 0)}, SIZE)
    seen = station.expect(STATUS)
    assert (seen.tracking_status, seen.tracking_mode, seen.target_data) == (ACTIVE, 2, 4)
    assert corners(seen) == pytest.approx((0, 0.2, 0.25, 1))
    camera.report({1: Result(None, 0.1)}, SIZE)
    lost = station.expect(STATUS)
    assert lost.tracking_status == ERROR
    assert all(map(math.isnan, (*corners(lost), seen.point_x, seen.radius)))


def test_only_sound_commands_for_this_camera_are_obeyed(linked):
    station, camera, targets = linked
    assert station.order(TRACK, 0, 0, 1, 1) == NOT_NOW
    camera.report({}, SIZE)
    station.send(TRACK, 0, 0, 1, 1, to=(2, 100))
    station.send(TRACK, 0, 0, 1, 1, to=(1, 101))
    station.send(ARM, 1, to=(1, 0))
    station.link.write(b"noise")
    for bad in ((0, 0, 2, 1), (math.nan, 0, 1, 1), (0.5, 0.5, 0.5, 0.5)):
        assert station.order(TRACK, *bad) == DENIED
    assert station.order(TRACK, 0, 0, 1, 1, 3) == station.order(ARM, 1) == UNSUPPORTED
    station.link.mav.command_int_send(1, 100, 0, TRACK, 0, 0, 0.75, 0.5, 0.25, 0.25, 0, 0, 0)
    assert station.expect("COMMAND_ACK").result == ACCEPTED
    assert targets == [(1, Box(50, 25, 100, 25))]


def test_it_states_its_ability_and_keeps_the_interval_asked_for(linked):
    station, camera, _ = linked
    assert station.order(INTERVAL, 275, 3600e6) == ACCEPTED
    for result in (Result(Box(0, 0, 9, 9), 1), Result(Box(50, 0, 9, 9), 1), Result(None, 0)):
        camera.report({1: result}, SIZE)
    assert [station.expect(STATUS).tracking_status for _ in range(2)] == [ACTIVE, ERROR]
    assert station.order(REQUEST, 259) == ACCEPTED
    told = station.expect("CAMERA_INFORMATION")
    assert (told.flags, told.resolution_h, told.resolution_v) == (1024, *SIZE)


def test_it_answers_whoever_calls_a_port_that_it_listens_on():
    place = f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
    with TrackingCamera(f"udpin:{place}", Targets()), closing(Station(f"udpout:{place}")) as station:
        station.link.port.bind(("127.0.0.1", 0))
        assert station.order(STOP) == ACCEPTED


def test_a_broken_tcp_link_is_made_again():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        with TrackingCamera(f"tcp:127.0.0.1:{server.getsockname()[1]}", Targets(), system=7):
            for _ in range(2):
                with server.accept()[0] as connection:
                    assert common.MAVLink(None).parse_char(connection.recv(999)).get_srcSystem() == 7


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_serial_port_carries_the_heartbeat():
    far, near = os.openpty()
    with TrackingCamera(f"{os.ttyname(near)},57600", Targets()):
        assert common.MAVLink(None).parse_char(os.read(far, 999)).get_type() == "HEARTBEAT"


def test_it_still_answers_after_noise_and_commands_with_any_numbers(linked):
    station, camera, _ = linked
    camera.report({}, SIZE)
    rng, odd = random.Random(0), [0, 1, 0.5, -1, 275, 259, math.nan, math.inf, -math.inf, 3e38]
    for _ in range(100):
        # Zeros after the noise end any packet that it seemed to begin.
        station.link.write(rng.randbytes(40) + bytes(300))
        station.order(rng.choice([TRACK, STOP, REQUEST, INTERVAL]), *rng.choices(odd, k=7))
    assert station.order(STOP) == ACCEPTED


@pytest.mark.parametrize(
    "address",
    ["14550", "udp:127.0.0.1:14550", "udpout:127.0.0.1:99999", "flight.tlog", "tcp:é..:1", "tcp:a..b:1"],
)
def test_an_unclear_address_is_refused(address):
    with pytest.raises(InputError, match="udpout:HOST:PORT"):
        TrackingCamera(address, Targets())

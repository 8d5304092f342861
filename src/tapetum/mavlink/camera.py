"""The tracking part of MAVLink's camera protocol. It commands nothing: it only reports and answers."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from time import monotonic
from typing import Any, Protocol

from pymavlink.dialects.v20 import common as mavlink

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.mavlink.component import Component
from tapetum.result import Result

TARGET = 1
"""The id of the target that the ground station sees and picks."""

_COMPONENT = mavlink.MAV_COMP_ID_CAMERA
_STATUS = mavlink.MAVLINK_MSG_ID_CAMERA_TRACKING_IMAGE_STATUS
_IDLE_INTERVAL = 1.0  # seconds


class Targets(Protocol):
    def select(self, target: int, box: Box) -> None: ...

    def drop(self, target: int) -> None: ...


class TrackingCamera:
    """Within its `with` block it answers commands. Call `report` for each frame."""

    def __init__(
        self, address: str, targets: Targets, system: int = 1, notify: Callable[[str], object] = str
    ) -> None:
        if not 1 <= system <= 255:
            raise InputError(f"a MAVLink system id is 1 to 255, not {system}")
        self._targets, self._system = targets, system
        heartbeat = mavlink.MAVLink_heartbeat_message(
            mavlink.MAV_TYPE_CAMERA, mavlink.MAV_AUTOPILOT_INVALID, 0, 0, mavlink.MAV_STATE_ACTIVE, 3
        )
        self._component = Component(address, (system, _COMPONENT), heartbeat, self._receive, notify)
        self._size, self._has_video = (0, 0), False
        self._status = _status(None, self._size)
        self._interval, self._due, self._began = 0.0, 0.0, monotonic()

    def __enter__(self) -> TrackingCamera:
        self._component.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.report({}, self._size, has_video=False)  # or a gimbal would go on chasing the last box
        self._component.__exit__()

    def report(self, results: Mapping[int, Result], size: tuple[int, int], *, has_video: bool = True) -> None:
        """Where the targets are, by id, in a frame of this size."""
        result = results.get(TARGET)
        before, self._status = self._status, _status(result, size)
        self._size, self._has_video = size, has_video
        changed = before.tracking_status != self._status.tracking_status
        if self._interval < math.inf and (changed or monotonic() >= self._due):
            interval = self._interval if result else max(self._interval, _IDLE_INTERVAL)
            # Counting from when it was due keeps the rate, though frames come between those times.
            self._due = monotonic() + interval if changed else max(self._due + interval, monotonic())
            self._component.send(self._status)

    def _receive(self, message: Any) -> None:
        if message.get_type() not in ("COMMAND_LONG", "COMMAND_INT"):
            return
        if message.target_system not in (0, self._system) or message.target_component not in (0, _COMPONENT):
            return
        result, reply = self._obey(message)
        # A command to all components that this one has no part in is another's to answer.
        if result != mavlink.MAV_RESULT_UNSUPPORTED or message.target_component:
            sender = message.get_srcSystem(), message.get_srcComponent()
            self._component.send(mavlink.MAVLink_command_ack_message(message.command, result, 0, 0, *sender))
        if reply:
            self._component.send(reply)

    def _obey(self, order: Any) -> tuple[int, Any]:
        """The result to acknowledge, and any message to send after that."""
        accepted = mavlink.MAV_RESULT_ACCEPTED
        fifth = order.x if order.get_type() == "COMMAND_INT" else order.param5
        match order.command:
            case mavlink.MAV_CMD_CAMERA_TRACK_RECTANGLE if _means_this_camera(fifth):
                return self._track(order.param1, order.param2, order.param3, order.param4), None
            case mavlink.MAV_CMD_CAMERA_STOP_TRACKING if _means_this_camera(order.param1):
                self._targets.drop(TARGET)
                return accepted, None
            case mavlink.MAV_CMD_SET_MESSAGE_INTERVAL if order.param1 == _STATUS:
                if not (order.param2 == -1 or order.param2 >= 0):
                    return mavlink.MAV_RESULT_DENIED, None
                self._interval = math.inf if order.param2 == -1 else order.param2 / 1e6
                self._due = monotonic()
                return accepted, None
            case mavlink.MAV_CMD_REQUEST_MESSAGE if order.param1 == _STATUS:
                return accepted, self._status
            case mavlink.MAV_CMD_REQUEST_MESSAGE if order.param1 == mavlink.MAVLINK_MSG_ID_CAMERA_INFORMATION:
                return accepted, self._information()
            case mavlink.MAV_CMD_REQUEST_CAMERA_INFORMATION:
                return accepted, self._information()
        return mavlink.MAV_RESULT_UNSUPPORTED, None

    def _track(self, *corners: float) -> Any:
        if not all(0 <= value <= 1 for value in corners):
            return mavlink.MAV_RESULT_DENIED
        if not self._has_video:  # the rectangle was drawn on a picture that is no longer true
            return mavlink.MAV_RESULT_TEMPORARILY_REJECTED
        (left, right), (top, bottom), (w, h) = sorted(corners[::2]), sorted(corners[1::2]), self._size
        try:
            self._targets.select(TARGET, Box(left * w, top * h, (right - left) * w, (bottom - top) * h))
        except InputError:
            return mavlink.MAV_RESULT_DENIED
        return mavlink.MAV_RESULT_ACCEPTED

    def _information(self) -> Any:
        """Ground stations offer tracking only to a camera that states this ability."""
        name = list(b"tapetum".ljust(32, b"\0"))
        return mavlink.MAVLink_camera_information_message(
            time_boot_ms=round(1000 * (monotonic() - self._began)) % 2**32,
            vendor_name=name,
            model_name=name,
            firmware_version=0,
            focal_length=math.nan,
            sensor_size_h=math.nan,
            sensor_size_v=math.nan,
            resolution_h=self._size[0],
            resolution_v=self._size[1],
            lens_id=0,
            flags=mavlink.CAMERA_CAP_FLAGS_HAS_TRACKING_RECTANGLE,
            cam_definition_version=0,
            cam_definition_uri=b"",
        )


def _means_this_camera(camera: float) -> bool:
    # NaN, or the largest integer, is how a sender leaves a parameter unset.
    return camera in (0, _COMPONENT, 2**31 - 1) or math.isnan(camera)


def _status(result: Result | None, size: tuple[int, int]) -> Any:
    state, mode = mavlink.CAMERA_TRACKING_STATUS_FLAGS_IDLE, mavlink.CAMERA_TRACKING_MODE_NONE
    data, corners = 0, [math.nan] * 4
    if result:
        state, mode = mavlink.CAMERA_TRACKING_STATUS_FLAGS_ERROR, mavlink.CAMERA_TRACKING_MODE_RECTANGLE
    if result and result.box:
        state = mavlink.CAMERA_TRACKING_STATUS_FLAGS_ACTIVE
        data = mavlink.CAMERA_TRACKING_TARGET_DATA_IN_STATUS
        x, y, w, h = result.box
        pixels = x, y, x + w, y + h
        corners = [min(max(value / side, 0.0), 1.0) for value, side in zip(pixels, size * 2, strict=True)]
    return mavlink.MAVLink_camera_tracking_image_status_message(state, mode, data, *[math.nan] * 3, *corners)

"""Bytes to and from one address, written as pymavlink writes addresses.

pymavlink's own connections print to standard output, take commands from anyone on a `udpout` port, and run an
address that names a program. So it is used for the messages alone.
"""

import re
import socket
from collections.abc import Callable
from typing import Any, Protocol

import serial

from tapetum.errors import InputError

_HOST = r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?"
_NETWORK = re.compile(rf"(udpin|udpout|tcp):({_HOST}):(\d{{1,5}})", re.IGNORECASE | re.ASCII)
_SERIAL = re.compile(r"(/dev/[^,]+|COM\d+)(?:,(\d{3,8}))?", re.IGNORECASE | re.ASCII)
_USUAL_BAUD = 115_200
_PATIENCE = 0.1  # seconds that a read or a write may wait
_CONNECTING = 3.0
_LARGEST_READ = 65_536
_MOST_PEERS = 8


class Link(Protocol):
    """A broken one raises `OSError`."""

    def read(self) -> bytes:
        """What has come, which after a short wait may be nothing."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


def opener(address: str) -> Callable[[], Link]:
    """Checks the address, and gives a function that opens it."""
    if (network := _NETWORK.fullmatch(address)) and 0 < int(network[3]) < 65_536:
        kind = {"udpin": _UdpIn, "udpout": _Socket, "tcp": _Tcp}[network[1].lower()]
        return lambda: kind((network[2], int(network[3])))
    if port := _SERIAL.fullmatch(address):
        return lambda: _Serial(port[1], int(port[2] or _USUAL_BAUD))
    raise InputError(
        "a MAVLink address is udpout:HOST:PORT, udpin:HOST:PORT, tcp:HOST:PORT, "
        "or a serial port such as /dev/ttyUSB0,57600"
    )


class _Socket:
    """Datagrams to one address. Being connected, it hears no other."""

    kind = socket.SOCK_DGRAM
    harmless: tuple[type[OSError], ...] = TimeoutError, ConnectionError
    """For datagrams, a connection error says only that nobody heard an earlier one."""

    def __init__(self, place: tuple[str, int]) -> None:
        self._socket = socket.socket(socket.AF_INET, self.kind)
        try:
            self._socket.settimeout(_CONNECTING)
            self._open(place)
        except OSError:
            self.close()
            raise
        self._socket.settimeout(_PATIENCE)

    def _open(self, place: tuple[str, int]) -> None:
        self._socket.connect(place)

    def read(self) -> bytes:
        try:
            return self._receive()
        except self.harmless:
            return b""

    def _receive(self) -> bytes:
        return self._socket.recv(_LARGEST_READ)

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def close(self) -> None:
        self._socket.close()


class _Tcp(_Socket):
    kind, harmless = socket.SOCK_STREAM, (TimeoutError,)

    def _open(self, place: tuple[str, int]) -> None:
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        super()._open(place)

    def _receive(self) -> bytes:
        if data := super()._receive():
            return data
        raise ConnectionError("the other end closed it")


class _UdpIn(_Socket):
    """It sends to those who have spoken most lately."""

    def _open(self, place: tuple[str, int]) -> None:
        self._peers: list[Any] = []
        self._socket.bind(place)

    def _receive(self) -> bytes:
        data, peer = self._socket.recvfrom(_LARGEST_READ)
        self._peers = [peer, *(other for other in self._peers if other != peer)][:_MOST_PEERS]
        return data

    def write(self, data: bytes) -> None:
        for peer in self._peers:
            self._socket.sendto(data, peer)


class _Serial:
    def __init__(self, device: str, baud: int) -> None:
        try:
            self._port = serial.Serial(device, baud, timeout=_PATIENCE, write_timeout=_PATIENCE)
        except ValueError as error:
            raise OSError(error) from None

    def read(self) -> bytes:
        return bytes(self._port.read(self._port.in_waiting or 1))

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def close(self) -> None:
        self._port.close()

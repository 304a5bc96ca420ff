"""A private X server with a window manager, and what a user does to a window on it."""

import contextlib
import ctypes
import os
import subprocess
from collections.abc import Iterator
from ctypes import c_char_p, c_int, c_long, c_ulong, c_void_p
from pathlib import Path

import support
from support import Argument, Picture, running

SIZE = (800, 600)

xlib = ctypes.CDLL("libX11.so.6")
xlib.XOpenDisplay.restype = xlib.XGetImage.restype = c_void_p
xlib.XInternAtom.restype = c_ulong


class XImage(ctypes.Structure):
    _fields_ = [("size", c_int * 2), ("offset_and_format", c_int * 2), ("data", c_void_p)]


class Desktop:
    def __init__(self, display: str):
        self.environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        # SDL would start a message bus, or use the real desktop's.
        self.environment |= {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SESSION", "SYSTEM")}
        self.environment |= {"DISPLAY": display}
        self.connection = c_void_p(xlib.XOpenDisplay(display.encode()))

    def do(self, *words: Argument) -> str:
        return str(support.run("xdotool", *words, env=self.environment, check=False).stdout.strip())

    def atom(self, name: str) -> int:
        return int(xlib.XInternAtom(self.connection, name.encode(), 0))

    def size(self, window: int) -> tuple[int, int]:
        width, height = self.do("getwindowgeometry", window).split()[-1].split("x")
        return int(width), int(height)

    def look(self, window: int) -> Picture:
        width, height = self.size(window)
        z_pixmap = 2
        image = xlib.XGetImage(self.connection, c_ulong(window), 0, 0, width, height, c_long(-1), z_pixmap)
        pixels = bytearray(ctypes.string_at(XImage.from_address(image).data, 4 * width * height))
        xlib.XDestroyImage(c_void_p(image))
        pixels[0::4], pixels[2::4], pixels[3::4] = pixels[2::4], pixels[0::4], b"\xff" * (width * height)
        return Picture(width, height, bytes(pixels))

    def send(self, window: int, kind: int, *fields: int) -> None:
        """The fields that follow an event's type, serial number, origin and display."""
        event = (c_long * 24)(kind, 0, 0, 0, *fields)
        xlib.XSendEvent(self.connection, c_ulong(window), 0, c_long(0), event)
        xlib.XSync(self.connection, 0)

    def drop(self, window: int, file: Path) -> None:
        """The first and last steps of the XDND protocol, which are those that carry the file."""
        client_message, selection_notify = 33, 31
        uris, place, text = self.atom("text/uri-list"), self.atom("PRIMARY"), f"{file.as_uri()}\r\n".encode()
        self.send(window, client_message, window, self.atom("XdndEnter"), 32, window, 5 << 24, uris)
        arguments = (c_ulong(window), c_ulong(place), c_ulong(uris), 8, 0, c_char_p(text), len(text))
        xlib.XChangeProperty(self.connection, *arguments)
        self.send(window, selection_notify, window, self.atom("XdndSelection"), uris, place)


@contextlib.contextmanager
def private_desktop() -> Iterator[Desktop]:
    screen = "{}x{}x24".format(*SIZE)
    with running("Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-screen", 0, screen, stdout=subprocess.PIPE) as server:
        assert server.stdout
        desktop = Desktop(f":{int(server.stdout.readline())}")
        # A window that appears while openbox is starting is never shown.
        command = ("openbox", "--sm-disable", "--startup", "echo ready")
        with running(*command, env=desktop.environment, stdout=subprocess.PIPE) as manager:
            assert manager.stdout and b"ready\n" in iter(manager.stdout.readline, b"")
            yield desktop
        xlib.XCloseDisplay(desktop.connection)

"""What the command-line tests share: finding and running the command, and reading what it draws."""

import contextlib
import os
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("NACRE_BUILD", ROOT / "build")).resolve()
NACRE = BUILD / "nacre"

Argument = str | Path | int | float
Result = TypeVar("Result")


def run(*command: Argument, check: bool = True, **options: Any) -> "subprocess.CompletedProcess[Any]":
    """Runs any program and captures its output, as text unless `text=False`. Options go to subprocess.run()."""
    options = {"text": True, "timeout": 300, **options}
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, **options)
    if check and done.returncode != 0:
        message = done.stderr if options["text"] else done.stderr.decode(errors="replace")
        raise CommandFailed(words, done.returncode, message)
    return done


class CommandFailed(AssertionError):
    def __init__(self, words: list[str], status: int, message: str):
        super().__init__(f"{' '.join(words)}\nended with status {status}:\n{message}")
        self.status = status
        self.message = message


def nacre(*arguments: Argument, **options: Any) -> "subprocess.CompletedProcess[Any]":
    return run(NACRE, *arguments, **options)


def seeds(usual: str) -> range:
    """The seeds of a property test, as FIRST:END. NACRE_SEEDS names others."""
    return range(*map(int, os.environ.get("NACRE_SEEDS", usual).split(":")))


def eventually(condition: Callable[[], Result], seconds: float = 30) -> Result:
    """Waits for a true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError("it never happened")
        time.sleep(0.03)
    return result


@contextlib.contextmanager
def running(*command: Argument, **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Starts a program, and ends it afterwards."""
    words = [str(word) for word in command]
    with subprocess.Popen(words, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@dataclass(frozen=True)
class Picture:
    """8-bit RGBA, top row first. Several frames lie one below another."""

    width: int
    height: int
    data: bytes

    def __repr__(self) -> str:
        return f"Picture({self.width}x{self.height}, {len(self.data)} bytes)"

    def pixel(self, x: int, y: int, frame: int = 0) -> tuple[int, ...]:
        start = 4 * ((frame * self.height + y) * self.width + x)
        return tuple(self.data[start : start + 4])

    def part(self, left: int, top: int, width: int, height: int) -> "Picture":
        starts = (4 * (y * self.width + left) for y in range(top, top + height))
        return Picture(width, height, b"".join(self.data[start : start + 4 * width] for start in starts))

    def agreement(self, other: "Picture", tolerance: int = 3) -> float:
        """The share of pixels whose four channels are all within the tolerance of the other picture's."""
        near = bytes(abs(ours - theirs) <= tolerance for ours, theirs in zip(self.data, other.data, strict=True))
        return memoryview(near).cast("I").tolist().count(0x01010101) / (len(near) // 4)

    def save(self, path: Path) -> Path:
        """Writes the first frame in the format that the extension names."""
        source = ["-f", "rawvideo", "-pix_fmt", "rgba", "-s", f"{self.width}x{self.height}", "-i", "-"]
        run("ffmpeg", "-v", "error", "-y", *source, "-frames:v", "1", path, input=self.data, text=False)
        return path


def render(effect: Argument, *options: Argument, size: tuple[int, int] = (8, 8), **run_options: Any) -> Picture:
    """What `nacre render` draws."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.rgba")
        nacre("render", effect, "-s", f"{size[0]}x{size[1]}", *options, "-o", output, **run_options)
        return Picture(*size, output.read_bytes())


class TestCase(unittest.TestCase):
    """Gives each test an empty folder of its own, `self.folder`."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assert_near(self, actual: tuple[int, ...], expected: tuple[int, ...], tolerance: int = 1) -> None:
        if any(abs(got - wanted) > tolerance for got, wanted in zip(actual, expected, strict=True)):
            self.fail(f"{actual} is not within {tolerance} of {expected}")

    def assert_refused(self, status: int, words: str, *arguments: Argument) -> str:
        """Runs the command, which must end with this status and say these words. Returns all that it said."""
        done = nacre(*arguments, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(words, done.stderr)
        return str(done.stderr)

"""Drives headless Chromium through its DevTools protocol, over a pipe."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import support

PATIENCE = 120
FLAGS = [
    "--headless",
    "--no-sandbox",  # which cannot be set up as root or in most containers; it opens only the tests' own files
    "--remote-debugging-pipe",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--allow-file-access-from-files",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-color-profile=srgb",
]
PROGRAM = shutil.which("chromium")


class Browser:
    """Has one tab at a time. `errors` gathers what that tab's console shows as errors, and WebGL's complaints."""

    def __init__(self) -> None:
        self.received = b""
        self.calls = 0
        self.target: str | None = None
        self.session: str | None = None
        self.errors: list[str] = []

    def start(self) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium talks on descriptors 3 and 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", str(PROGRAM), *FLAGS]
        self.process = subprocess.Popen(
            [*command, f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def close(self) -> None:
        self.send("Browser.close", {}, None)
        self.process.communicate(timeout=PATIENCE)
        self.profile.cleanup()

    def send(self, method: str, parameters: dict[str, Any], session: str | None) -> None:
        assert self.process.stdin
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": parameters}
        self.process.stdin.write(json.dumps(message | ({"sessionId": session} if session else {})).encode() + b"\0")
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.received:
            ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            if not ready or not (more := os.read(self.process.stdout.fileno(), 1 << 20)):
                raise AssertionError("Chromium does not answer")
            self.received += more
        text, self.received = self.received.split(b"\0", 1)
        return json.loads(text)

    def note(self, event: dict[str, Any]) -> None:
        details = event.get("params", {})
        entry = details.get("entry", {})
        is_complaint = "INVALID_" in entry.get("text", "") or entry.get("level") == "error"
        if is_complaint or details.get("type") == "error" or event.get("method") == "Runtime.exceptionThrown":
            self.errors.append(json.dumps(details)[:1000])

    def call(self, method: str, **parameters: Any) -> Any:
        self.send(method, parameters, None if method.startswith("Target.") else self.session)
        while (message := self.receive()).get("id") != self.calls:
            self.note(message)
        assert "error" not in message, message
        return message["result"]

    def new_tab(self, size: tuple[int, int]) -> None:
        previous, self.target = self.target, self.call("Target.createTarget", url="about:blank")["targetId"]
        if previous:
            self.call("Target.closeTarget", targetId=previous)
        self.session = self.call("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.resize(size)

    def resize(self, size: tuple[int, int], ratio: float = 1) -> None:
        self.call(
            "Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=ratio, mobile=False
        )

    def visit(self, path: Path, fragment: str = "") -> None:
        self.call("Page.navigate", url=path.as_uri() + fragment)
        self.wait_for("location.protocol === 'file:' && document.readyState === 'complete'")

    def evaluate(self, expression: str) -> Any:
        outcome = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in outcome, outcome["result"]
        return outcome["result"].get("value")

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(f"Boolean({condition})"):
            assert time.monotonic() < deadline and not self.errors, f"never true: {condition} {self.errors}"
            time.sleep(0.02)

    def settle(self) -> None:
        """Waits until what has been asked for is drawn."""
        self.evaluate("(async () => { for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame); })()")

    def move(self, x: float, y: float) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        self.settle()

    def click(self, x: float, y: float) -> None:
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.settle()

    def click_on(self, selector: str, across: float = 0.5) -> None:
        box = self.evaluate(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        self.click(box["x"] + across * box["width"], box["y"] + box["height"] / 2)

    def screenshot(self) -> support.Picture:
        data = base64.b64decode(self.call("Page.captureScreenshot", format="png")["data"])
        decode = ["ffmpeg", "-v", "error", "-i", "-", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
        width, height = (int.from_bytes(data[start : start + 4], "big") for start in (16, 20))
        return support.Picture(width, height, support.run(*decode, input=data, text=False).stdout)

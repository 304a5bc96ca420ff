"""Runs piglit's fragment tests, which carry their own expected values, through the C API."""

import ctypes
import re
import struct
import subprocess
import tarfile
import tempfile
from array import array
from dataclasses import dataclass, field
from pathlib import Path

import library
import support
from conformance.sets import FOLDER

TESTS = FOLDER / "piglit-tests"
WANTED = re.compile(r"/((?:spec/glsl-(?:1\.\d0|3\.30|es-1\.00|es-3\.00)|shaders)/(?:.*[/-])?fs-[^/]*\.shader_test)$")

# What puts a test outside a fragment shader's reach, by a pattern in its text.
OUT_OF_SCOPE = {
    r"^GL_ARB_": "needs an extension",
    r"^\[geometry shader\]": "needs a geometry shader",
    r"^link error": "tests the linking of two stages",
    r"gl_(ClipDistance|Color|TexCoord|LightSource|NormalMatrix)|^enable |^texture shadow": "needs fixed-function state",
    r"^draw rect \S+ \S+ -": "draws the back of a polygon",
    r"^texture miptree": "needs mipmap levels given one by one",
}
NO_TEXTURE = (array("B", [0, 0, 0, 255]), 1)
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"


def install() -> None:
    """Takes the few MB of tests out of Debian's package, which would unpack to 2 GB."""
    if TESTS.exists():
        return
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER) as name:
        folder = Path(name)
        support.run("apt-get", "download", "piglit", cwd=folder)
        unpack = ["dpkg-deb", "--fsys-tarfile", str(next(folder.glob("*.deb")))]
        with subprocess.Popen(unpack, stdout=subprocess.PIPE) as dpkg, tarfile.open(None, "r|", dpkg.stdout) as archive:
            for member in archive:
                if (wanted := WANTED.search(member.name)) and (content := archive.extractfile(member)):
                    path = folder / "tests" / wanted[1].removeprefix("spec/")
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content.read())
        (folder / "tests").rename(TESTS)


def paths() -> list[Path]:
    install()
    return sorted(TESTS.rglob("*.shader_test"))


def name_of(path: Path) -> str:
    return str(path.relative_to(TESTS).with_suffix("")).replace("execution/", "")


def out_of_scope(path: Path) -> str | None:
    text = path.read_text()
    return next((reason for pattern, reason in OUT_OF_SCOPE.items() if re.search(pattern, text, re.M)), None)


def sections(text: str) -> dict[str, str]:
    """Several shaders of one stage are joined, as linking would join them."""
    parts, found = re.split(r"^\[([a-z ]+)\]\s*$", text, flags=re.M), dict[str, str]()
    for name, body in zip(parts[1::2], parts[2::2]):
        found[name] = found.get(name, "") + body
    return found


def versioned(source: str, require: str) -> str:
    language = re.findall(r"GLSL (ES )?>= (\d)\.(\d+)", require)[0]
    version = f"#version {language[1]}{language[2]}{' es' if language[:2] == ('ES ', '3') else ''}\n"
    return source if "#version" in source else version + source


def write_shaders(parts: dict[str, str], folder: Path) -> Path:
    """The vertex shader matters only where it has outputs or defaults. It then runs on the window's corners."""
    path, vertex = folder / "test.frag", parts.get("vertex shader", "")
    path.write_text(versioned(parts["fragment shader"], parts["require"]))
    outputs = re.findall(r"\b(?:varying|out)\s[^;()]*?(\w+)(?:\[.*\])?\s*;", vertex)
    if any(len(re.findall(rf"\b{name}\b", vertex)) > 1 for name in outputs) or re.search(r"uniform [^;]*=", vertex):
        vertex = versioned(vertex, parts["require"]).replace("gl_ModelViewProjectionMatrix", "mat4(1.0)")
        if "gl_Vertex" in vertex:
            vertex = re.sub(r"\bgl_Vertex\b", "a_position", vertex)
            vertex = re.sub(r"(#version.*\n)", r"\1attribute vec4 a_position;\n", vertex, count=1)
        path.with_suffix(".vert").write_text(vertex)
    return path


def uniform_number(kind: str, word: str) -> float:
    if "int" in kind or kind[0] in "iu":
        whole = int(word.rstrip("uU"), 16 if "x" in word else 10) & 0xFFFFFFFF
        return whole - (1 << 32) if kind[0] == "i" and whole >> 31 else whole
    return float(
        struct.unpack("f", struct.pack("I", int(word, 16)))[0] if "x" in word else array("f", [float(word)])[0]
    )


@dataclass
class Window:
    """The state of piglit's shader_runner. Pixels are packed RGBA8, bottom row first."""

    renderer: library.Renderer
    source: str
    width: int
    height: int
    clear_colour: bytes = bytes(4)
    tolerance: float = 0.01
    ortho: list[float] = field(default_factory=lambda: [-1, 1, -1, 1])
    units: dict[str, int] = field(default_factory=dict)
    textures: dict[int, tuple["array[int]", int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.pixels = array("I", [0]) * (self.width * self.height)
        for name, count in re.findall(r"uniform\s+sampler\w+\s+(\w+)(?:\[(\d+)\])?", self.source):
            self.units |= {f"{name}[{index}]": 0 for index in range(int(count))} if count else {name: 0}

    def uniform(self, kind: str, name: str, *words: str) -> None:
        numbers = [uniform_number(kind, word) for word in re.findall(r"[-+.\w]+", " ".join(words))]
        element = re.fullmatch(r"(.*)\[(\d+)\]", name)
        if name in self.units:
            self.units[name] = int(numbers[0])
        elif name in self.renderer.values:
            self.renderer.set(name, numbers)
        elif element and element[1] in self.renderer.values:
            self.renderer.set(element[1], numbers, int(element[2]) * len(numbers))

    def texture(self, kind: str, numbers: list[float]) -> None:
        """Four squares, top row first."""
        squares: list[list[float]]
        if kind == "rgbw":
            side, squares = int(numbers[1]), [[0, 0, 1, 1], [1, 1, 1, 1], [1, 0, 0, 1], [0, 1, 0, 1]]
        else:
            side, squares = int(numbers[2]), [numbers[8:12], numbers[4:8], numbers[4:8], numbers[8:12]]
        runs = [array("B", (round(255 * channel) for channel in square)) * (side // 2) for square in squares]
        rows = [runs[0] + runs[1], runs[2] + runs[3]]
        self.textures[int(numbers[0])] = (rows[0] * (side // 2) + rows[1] * (side // 2), side)

    def draw(self, rect: list[float], space: list[float]) -> None:
        left, right = (round((x - space[0]) / (space[1] - space[0]) * self.width) for x in (rect[0], rect[0] + rect[2]))
        low, top = (round((y - space[2]) / (space[3] - space[2]) * self.height) for y in (rect[1], rect[1] + rect[3]))
        left, right, low, top = max(left, 0), min(right, self.width), max(low, 0), min(top, self.height)
        for name, unit in self.units.items():
            texels, side = self.textures.get(unit, NO_TEXTURE)
            image = library.Image(texels.buffer_info()[0], side, side)
            self.renderer.set_input(name, image, library.Sampler(library.NEAREST, library.CLAMP))
        before = self.pixels[:] if "discard" in self.source else None
        corner = self.pixels.buffer_info()[0] + 4 * ((top - 1) * self.width + left)
        target = library.Image(ctypes.c_void_p(corner), right - left, top - low, -4 * self.width)
        self.renderer.render(target, width=self.width, height=self.height, x=left, y=self.height - top)
        if before:  # Nacre leaves a discarded pixel transparent, where OpenGL leaves it as it was.
            self.pixels = array("I", (new or old for new, old in zip(self.pixels, before)))

    def probe(self, x: float, y: float, width: float, height: float, colour: list[float]) -> None:
        rows = (int(row * self.width + x) for row in range(int(y), int(y + height)))
        for packed in {packed for start in rows for packed in self.pixels[start : start + int(width)]}:
            found = [round(byte / 255, 3) for byte in struct.pack("I", packed)]
            if any(abs(got - min(max(wanted, 0), 1)) > self.tolerance for got, wanted in zip(found, colour)):
                raise library.Failure(f"at {x:g}, {y:g}: {found}, not {colour}")

    def command(self, line: str) -> None:
        words = line.split()
        numbers = [float(number) for number in re.findall(rf"(?<![\w.]){NUMBER}", line)]
        window: list[float] = [0, self.width, 0, self.height]
        match [word for word in words if word.isalpha()][:3]:
            case ["uniform", *_]:
                self.uniform(*words[1:])
            case ["clear", "color"]:
                self.clear_colour = bytes(round(255 * number) for number in numbers)
            case ["clear"]:
                self.pixels = array("I", self.clear_colour * len(self.pixels))
            case ["ortho"]:
                self.ortho = numbers or window
            case ["draw", "rect", "ortho"]:
                self.draw(numbers, window)
            case ["draw", "rect"]:
                self.draw(numbers, self.ortho)
            case ["draw", "arrays"]:
                self.draw([0, 0, self.width, self.height], window)
            case ["probe", "all", _] | ["probe", "warn", "all"]:
                self.probe(0, 0, self.width, self.height, numbers[: 4 if "rgba" in words else 3])
            case ["probe", "rect", *_]:
                self.probe(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4:])
            case ["probe", "rgb" | "rgba"]:
                self.probe(numbers[0], numbers[1], 1, 1, numbers[2:])
            case ["relative", "probe", _]:
                x, y = min(numbers[0] * self.width, self.width - 1), min(numbers[1] * self.height, self.height - 1)
                self.probe(int(x), int(y), 1, 1, numbers[2:])
            case ["texture", kind]:
                self.texture(kind, numbers)
            case ["tolerance"]:
                self.tolerance = numbers[0]
            case ["hint", *_] | ["link", "success"] | []:
                pass
            case _:
                raise library.Failure(f"this runner does not know: {line}")


def run(path: Path, backend: str) -> str | None:
    """Returns why the test fails, or None."""
    parts = sections(path.read_text())
    width, height = map(int, [*re.findall(r"^SIZE (\d+) (\d+)", parts["require"], re.M), (250, 250)][0])
    script = re.sub(r"/\*.*?\*/|(#|//)[^\n]*", "", parts.get("test", ""), flags=re.S)
    try:
        with tempfile.TemporaryDirectory() as folder:
            shader = str(write_shaders(parts, Path(folder)))
            with library.load(shader, backend=library.BACKENDS[backend], threads=1, live=True) as renderer:
                window = Window(renderer, parts["fragment shader"], width, height)
                for line in script.splitlines():
                    window.command(line)
    except library.Failure as failure:
        return str(failure)
    return None

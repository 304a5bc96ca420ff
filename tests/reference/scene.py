"""One thing to draw, said once for both Nacre and the reference."""

import functools
import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import support
from support import Argument, Picture

FPS = 30
Values = dict[str, list[float]]


@dataclass(frozen=True)
class Scene:
    path: Path
    size: tuple[int, int] = (256, 144)
    time: float = 0
    values: Values = field(default_factory=dict)
    images: dict[str, Path] = field(default_factory=dict)  # a transition's are "from" and "to"
    samplers: dict[str, tuple[str, str]] = field(default_factory=dict)  # filter and wrap
    defines: dict[str, str] = field(default_factory=dict)
    include_dirs: tuple[Path, ...] = ()
    defaults: Values = field(default_factory=dict)  # which the reference is told, and Nacre must find in the source

    @property
    def name(self) -> str:
        return self.path.stem

    def options(self) -> list[Argument]:
        """Nacre's options, but for the size. Values and images that the shader does not take are left out."""
        options: list[Argument] = [f"-I{folder}" for folder in self.include_dirs]
        options += [f"-D{name}={value}" for name, value in self.defines.items()]
        info = json.loads(support.nacre("info", self.path, "--json", *options).stdout)
        for parameter in info["parameters"]:
            if numbers := self.values.get(parameter["name"]):
                options += ["--set", f"{parameter['name']}={value_text(parameter, numbers)}"]
        for name in (image["name"] for image in info["inputs"]):
            if name in self.images:
                options += ["-i", f"{name}={self.images[name]}"]
            if name in self.samplers:
                options += ["--sampler", f"{name}={','.join(self.samplers[name])}"]
        return [*options, "--fit", "none", "-t", self.time]

    def render(self, *options: Argument) -> Picture:
        return support.render(self.path, *self.options(), *options, size=self.size)


def value_text(parameter: dict[str, Any], numbers: list[float]) -> str:
    """Fills an array with zeros, as OpenGL does."""
    count = parameter["components"]
    numbers = [*numbers, *[0] * count][:count]
    if parameter["type"] == "bool":
        return ",".join("true" if number else "false" for number in numbers)
    return ",".join(f"{number:.9g}" for number in numbers)


@functools.cache
def scratch() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="nacre-reference-")


# Both have soft edges, fine detail and every hue, and differ everywhere.
PICTURES = {
    "bars": "testsrc2=s={0}x{1},format=gbrp,gblur=sigma=1.5",
    "fractal": "mandelbrot=s={0}x{1}:start_scale=0.4:maxiter=200,format=gbrp,gblur=sigma=1.5",
    "smooth": "nullsrc=s={0}x{1},format=gbrp,geq=r=255*X/W:g=255*Y/H:b=128+100*sin(5*X/W+3*Y/H)",
}


@functools.cache
def picture(kind: str, size: tuple[int, int]) -> Path:
    """A generated PNG file, which lasts as long as this process."""
    path = Path(scratch().name, f"{kind}-{size[0]}x{size[1]}.png")
    source = PICTURES[kind].format(*size)
    support.run("ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", source, "-frames:v", 1, "-pix_fmt", "rgba", path)
    return path


@functools.cache
def sound() -> Path:
    """A second of generated noise, which lasts as long as this process."""
    path = Path(scratch().name, "noise.wav")
    support.run("ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", "anoisesrc=duration=1:color=pink:seed=1", path)
    return path

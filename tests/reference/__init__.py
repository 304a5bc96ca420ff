"""Mesa's llvmpipe, as the peer that Nacre's pictures and timings are compared with."""

import json
import os
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import support
from reference.dialects import Unsupported, frame_uniforms, make_job
from reference.scene import FPS, Scene

PROGRAM = support.BUILD / "tests" / "llvmpipe-reference"
REJECTED = 3
PATIENCE = 120  # seconds; llvmpipe never finishes compiling a few real shaders


@dataclass(frozen=True)
class Timing:
    first_frame_ms: float
    frame_ms: float


@dataclass(frozen=True)
class Mesa:
    """The system's Mesa, or the one installed under a prefix, such as conda-forge's mesalib."""

    prefix: Path | None = None
    precise: bool = False  # blends texels in floats rather than in 8 bits, and finds levels of detail exactly

    def run(self, scene: Scene, times: list[float], threads: int | None = None, **settings: Any) -> dict[str, Any]:
        job = make_job(scene)
        history = [index / FPS for index in range(round(times[0] * FPS))] if job.feedback else []
        frames = [{"uniforms": frame_uniforms(scene, time), "keep": time >= times[0]} for time in history + times]
        request = dict(width=scene.size[0], height=scene.size[1], textures=job.textures, passes=job.passes)
        environment = os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "llvmpipe"}
        environment |= {"MESA_SHADER_CACHE_DISABLE": "true", "ASAN_OPTIONS": "detect_leaks=0"}
        # As in a browser. Otherwise llvmpipe drops whatever follows from a variable that was never written.
        environment["glsl_zero_init"] = "true"
        if self.precise:
            environment["GALLIVM_PERF"] = "no_aos_sampling,no_quad_lod,no_rho_approx"
        if threads:
            environment["LP_NUM_THREADS"] = str(threads)
        if self.prefix:
            environment["LD_LIBRARY_PATH"] = str(self.prefix / "lib")
            environment["__EGL_VENDOR_LIBRARY_DIRS"] = str(self.prefix / "share/glvnd/egl_vendor.d")
        try:
            text = json.dumps(request | {"frames": frames} | settings)
            done = support.run(PROGRAM, input=text, env=environment, timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            raise Unsupported(f"llvmpipe took more than {PATIENCE} s") from None
        except support.CommandFailed as failure:
            if failure.status == REJECTED:
                raise Unsupported(failure.message.strip()) from None
            raise
        return dict(json.loads(done.stdout))

    def render(self, scene: Scene) -> support.Picture:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "out.rgba")
            self.run(scene, [scene.time], output=str(output))
            return support.Picture(*scene.size, output.read_bytes())

    def measure(self, scene: Scene, threads: int, frames: int) -> Timing:
        """Times a first frame with its history and Mesa's cache off, and the median of those that follow it."""
        spent = self.run(scene, [scene.time + index / FPS for index in range(frames)], threads)["frames_ms"]
        return Timing(sum(spent[: 1 - frames]), statistics.median(spent[1 - frames :]))

    def version(self) -> str:
        report = self.run(Scene(support.ROOT / "bench/shaders/blur.frag", (1, 1)), [0])
        return f"{report['renderer'].split()[0]} {report['version'].split()[-1]}"

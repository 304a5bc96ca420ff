"""The CUDA back end gives the CPU's bytes. The driver is the test double in tests/cuda, which interprets the PTX.

NACRE_CUDA_DRIVER=real runs the tests of bytes on this machine's card instead. NACRE_SEEDS is as in compiler.py.
"""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import large_shaders
import support
from compiler_case import PIXEL
from cuda_support import DOUBLE, assemble, driver_environment, float_frames
from footage import SHADERS
from random_shaders import random_shader
from reference.scene import picture
from scenes import FIXTURES, WITH_BUFFERS, hard_to_translate, of_one_pass
from support import Argument

SIZE = (37, 21)
BENCH = support.ROOT / "bench/shaders"
COPY = FIXTURES / "copy.frag"
# Most of an iteration's steps are in a branch that is not taken, so the interpreter soon reaches the limit.
ENDLESS = """float x = {start};
while (x >= 0.0) {{
    if (x == 12345.0) for (int i = 0; i < 250; i++) x = sin(x) + tan(x);
    x += {step};
}}
o = vec4(x);"""


class CudaCase(support.TestCase):
    def shader(self, body: str) -> Path:
        return self.write("a.frag", PIXEL.format(body))

    def assert_same(self, *words: Argument, size: tuple[int, int] = SIZE) -> None:
        """In floats."""
        with self.subTest(words=words):
            on_cpu = float_frames(*words, size=size)
            self.assertTrue(float_frames(*words, "--backend", "cuda", size=size, env=driver_environment()) == on_cpu)

    def on_double(self, *words: Argument, **settings: Argument) -> "subprocess.CompletedProcess[str]":
        variables = DOUBLE | {f"CUDA_DOUBLE_{name.upper()}": str(value) for name, value in settings.items()}
        output = ("--backend", "cuda", "-o", self.folder / "out.rgba")
        return support.nacre("render", *words, *output, env=os.environ | variables, check=False)

    def calls(self, *words: Argument) -> list[tuple[str, int]]:
        log = self.write("log", "")
        done = self.on_double(*words, log=log)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [(name, int(amount)) for name, amount in map(str.split, log.read_text().splitlines())]


class SameBytes(CudaCase):
    def test_effects_and_dialects(self) -> None:
        for words in *of_one_pass((20, 14)), *hard_to_translate((20, 14)), *WITH_BUFFERS:
            self.assert_same(*words, "-t", 0.2)

    def test_every_function_and_undefined_result(self) -> None:
        self.assert_same(FIXTURES / "every-function.frag", "-t", 1.5, size=(96, 54))
        self.assert_same(FIXTURES / "out-of-range.frag")

    def test_zeros_denormals_and_nans(self) -> None:
        """Each row has another operation, on each pair of the values. The result's bits are the colour."""
        values = "0u, 0x80000000u, 0x3f800000u, 0xbf000000u, 0x7f800000u, 0xff800000u, 0xffc00001u, 0x4f800000u"
        exact = ["abs(a)", "-a", "a + b", "a * b", "a / b", "a * 1.0 + zero", "floor(a)", "float(a < b)", "sign(a)"]
        extremes = [f"{name}({pair})" for name in ("min", "max") for pair in ("a, b", "a, 0.", "0., a", "a, .5")]
        others = ["clamp(a, 0., 1.)", "sqrt(a)", "sin(a)", "log2(a)", "exp2(a)", "atan(a, b)", "pow(a, b)", "tanh(a)"]
        others += ["float(int(a))", "float(uint(a))", "float(packHalf2x16(vec2(a, b)))", "acosh(a)", "asin(a)"]
        for listed, operations in (values, exact + extremes + others), (values[:-24] + "5u, 0x80700000u", exact):
            cases = " ".join(f"case {row}: r = {text}; break;" for row, text in enumerate(operations))
            body = f"""uint v[] = uint[]({listed}); int i = int(p.x);
                float a = uintBitsToFloat(v[i % 8]), b = uintBitsToFloat(v[i / 8]), r = 0.0;
                switch (int(p.y)) {{ {cases} }}
                o = vec4(floatBitsToUint(r) >> 16, floatBitsToUint(r) & 0xffffu, r, 1);"""
            self.assert_same(self.shader(body), size=(64, len(operations)))

    def test_random_shaders(self) -> None:
        for seed in support.seeds("0:9"):
            sampler = ("linear,clamp", "mipmap,repeat", "linear,mirror")[seed % 3]
            inputs = ("-i", f"picture={picture('fractal', (40, 30))}", "--sampler", f"picture={sampler}")
            tuning = ("validate", "no-flatten,no-rates", "no-hoist,no-unroll", "validate")[seed % 4]
            shader = self.write(f"{seed}.frag", random_shader(seed, exact=False))
            self.assert_same(shader, *inputs, "--fit", "none", "-t", 2, "--tuning", tuning)

    def test_every_shape_and_sampler(self) -> None:
        sizes = {"flat_one": (23, 17), "cube": (6, 36), "volume": (5, 35)}
        inputs = [word for name, size in sizes.items() for word in ("-i", f"{name}={picture('fractal', size)}")]
        for sampler in "nearest,repeat", "linear,clamp", "linear,repeat", "mipmap,mirror", "mipmap,repeat":
            samplers = [word for name in sizes for word in ("--sampler", f"{name}={sampler}")]
            self.assert_same(FIXTURES / "every-shape.frag", *inputs, *samplers, "--fit", "none")
            # Between two effects, a picture is floats.
            shrink = self.shader("o = texture(iChannel0, p * p / 99.) + texelFetch(iChannel0, ivec2(p), int(p.x) % 3);")
            self.assert_same("noise", "--then", shrink, "--sampler", f"iChannel0={sampler}")

    def test_a_texture_that_is_chosen_at_run_time(self) -> None:
        source = """#version 400
            uniform sampler2D a[2]; out vec4 colour;
            uniform int count = 2;
            void main() {
                for (int i = 0; i < count; i++)
                    colour += texture(a[i], gl_FragCoord.xy / 30.0) + texelFetch(a[i], ivec2(gl_FragCoord.xy), 0);
            }"""
        inputs = ("-i", picture("fractal", (20, 14)), "-i", picture("bars", (20, 14)), "--fit", "none")
        self.assert_same(self.write("a.frag", source), *inputs, "--sampler", "a[1]=nearest")

    def test_derivatives_where_pixels_part(self) -> None:
        body = """float x = sin(p.x * 0.7) * p.y;
            if (fract(p.x * 0.37 + p.y * 0.21) < 0.6) x = fwidth(x * x); else if (p.y > 9.0) x = exp(x / 9.0);
            for (int i = 0; i < int(p.x + p.y) % 5; i++) {
                for (float y = x; y > 1.0 && y < 1e9; y *= 0.4) x += 0.125;
                if (dFdy(x) > 3.0) break;
                x += dFdx(x + p.y);
            }
            o = vec4(x, dFdx(x), dFdy(x), 1);"""
        self.assert_same(self.shader(body))
        self.assert_same(self.shader(body), "--tuning", "no-flatten", size=(3, 1))

    def test_work_for_the_frame_arrays_and_many_uniforms(self) -> None:
        source = """uniform float many[900];
            void mainImage(out vec4 o, vec2 p) {
                float once[40], own[40];
                for (int i = 0; i < 40; i++) { once[i] = sin(iTime * float(i)); own[(i + int(p.x)) % 40] = p.y; }
                own[int(p.y)] += once[int(p.x)];
                o = vec4(own[int(p.x)], many[int(p.x) * 24 + int(p.y)], once[3], 1);
            }"""
        values = ("--set", "many=" + ",".join(map(str, range(900))))
        self.assert_same(self.write("a.frag", source), *values, "-t", 1, "--frames", "0:2")

    def test_work_for_each_iteration(self) -> None:
        """Pixels take other branches and more turns than those that fill the tables, and more than those hold."""
        body = """for (int i = 0; i < int(p.x * p.x / 4.0); i++) {
                float angle = float(i) + iTime;
                o.x += p.y * sin(angle) * cos(3.0 * angle) * (tan(angle) > 0.5 ? p.x : 1.0);
                if (p.y < 2.0) for (int k = 0; k < 20; k++) o.y += p.x * atan(angle, float(k)) + tanh(float(k));
            }"""
        self.assert_same(self.shader(body), "--frames", "0:2", "--tuning", "validate")
        self.assert_same(self.shader(body.replace("o.x += ", "o.x += dFdx(o.x) / 9.0 + ")))
        self.assert_same(BENCH / "portal.frag", "-t", 1)

    def test_large_shaders(self) -> None:
        self.assert_same(self.write("a.frag", large_shaders.boxes(300)), size=(8, 4))

    def test_formats_samples_and_loops(self) -> None:
        for options in ("--depth", 8), ("--depth", 16), ("--samples", 3), ("--loop", "-d", 1, "--frames", "2:4"):
            with self.subTest(options=options):
                on_cuda = support.render("portal", *options, "--backend", "cuda", size=SIZE, env=driver_environment())
                self.assertEqual(on_cuda, support.render("portal", *options, size=SIZE))

    def test_pictures_of_many_bands(self) -> None:
        """Five bands go to the card and come back, so a queue is used twice."""
        size = (1001, 561)
        deep = self.folder / "deep.png"
        support.nacre("render", "noise", "-s", "1001x561", "--depth", 16, "-o", deep)
        self.assert_same(self.shader("o = texelFetch(iChannel0, ivec2(p), 0) * cos(iTime);"), "-i", deep, size=size)

    def test_a_job_of_layers_and_clips(self) -> None:
        layers = [str(picture("bars", SIZE)), {"effect": "portal", "box": [0.2, 0.25, 0.5, 0.4]}]
        clips = [{"layers": layers, "duration": 0.1, "transition": {"effect": "fade", "duration": 0.07}}]
        clips += [{"effect": "noise", "duration": 0.1, "then": [{"effect": str(SHADERS / "echo.fs")}]}]
        words = ("compose", self.write("job.json", json.dumps({"clips": clips})), "-s", "37x21", "--frames", "0:")
        words += ("--depth", "16", "--format", "rgba", "-o", "-")
        on_cuda = support.nacre(*words, "--backend", "cuda", text=False, env=driver_environment())
        self.assertTrue(on_cuda.stdout == support.nacre(*words, text=False).stdout)


class Traffic(CudaCase):
    def test_only_the_last_picture_leaves_the_card(self) -> None:
        calls = self.calls(FIXTURES / "trail.fs", "--then", COPY, "--then", COPY, "-t", 0.1, "-s", "64x32")
        fetched = [amount for name, amount in calls if name.startswith("cuMemcpyDtoH") and amount > 8]
        self.assertEqual(fetched, [64 * 32 * 4])

    def test_work_for_the_frame_runs_in_one_thread(self) -> None:
        calls = self.calls(self.shader("o = vec4(p.x * sin(iTime));"), "-s", "16x8", "--frames", "0:2")
        self.assertEqual([amount for name, amount in calls if name == "cuLaunchKernel"], [1, 128] * 2)

    def test_work_for_each_iteration_runs_in_a_few_blocks(self) -> None:
        body = "for (int i = 0; i < 99; i++) o += p.x * tan(iTime + float(i));"
        calls = self.calls(self.shader(body), "-s", "64x32")
        self.assertEqual([amount for name, amount in calls if name == "cuLaunchKernel"], [4 * 128, 64 * 32])

    def test_later_frames_of_a_video_allocate_nothing(self) -> None:
        video = self.folder / "a.y4m"
        support.nacre("render", "warp", "-s", "16x8", "--frames", "0:8", "-o", video)
        words = (COPY, "-i", video, "--sampler", "iChannel0=mipmap,repeat", "--frames")
        few, many = ([name for name, _ in self.calls(*words, frames) if "Alloc" in name] for frames in ("0:3", "0:8"))
        self.assertEqual(few, many)


class Errors(CudaCase):
    def assert_fails(self, done: "subprocess.CompletedProcess[str]", words: str) -> None:
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(words, done.stderr)
        self.assertFalse((self.folder / "out.rgba").exists())

    def test_no_driver_and_an_old_one(self) -> None:
        """A file that is no library stands for no driver, and a library of other functions for an old one."""
        words = ("render", "noise", "--backend", "cuda", "-o", self.folder / "out.rgba")
        other = Path(re.findall(r"libjansson\S* => (\S+)", support.run("ldd", support.NACRE).stdout)[0])
        for content, said in (b"", "no NVIDIA driver"), (other.read_bytes(), "too old"):
            variables = os.environ | {"LD_LIBRARY_PATH": str(self.write("libcuda.so.1", content).parent)}
            self.assert_fails(support.nacre(*words, env=variables, check=False), said)

    def test_each_cause_is_named(self) -> None:
        causes = {
            "cuInit:100": "but no card",
            "cuInit:34": "stub",
            "cuInit:803": "cannot start: a planned failure (error 803)",
            "cuModuleLoadDataEx:222": "too old",
            "cuModuleLoadDataEx:221": "libnvidia-ptxjitcompiler",
            "cuModuleLoadDataEx:218": "ptxas fatal: as planned",
            "cuLaunchKernel:2": "out of memory",
        }
        for plan, said in causes.items():
            self.assert_fails(self.on_double("noise", "-s", "8x8", fail=plan), said)
        self.assert_fails(self.on_double("noise", architecture=6), "compute capability 7.0")
        self.assert_fails(self.on_double(FIXTURES / "trail.fs", memory=9 << 20), "the card is out of memory")

    def test_any_call_may_fail_and_nothing_is_left_over(self) -> None:
        words = (COPY, "-i", picture("smooth", (4, 4)), "--sampler", "iChannel0=mipmap", "--then", COPY, "-s", "4x4")
        calls = self.calls(*words)
        (self.folder / "out.rgba").unlink()
        last = max(number for number, (name, _) in enumerate(calls) if name == "cuLaunchKernel")
        for number, (name, _) in enumerate(calls[: last + 3], 1):
            if name != "cuStreamSynchronize":  # which also follows the release of a picture, where it has no caller
                with self.subTest(number=number, name=name):
                    self.assert_fails(self.on_double(*words, fail=f"{number}:999"), "(error 999)")

    def test_a_loop_that_does_not_end(self) -> None:
        """In some pixels, in the work for the frame, and beside a derivative."""
        for start, step in ("p.x - 9.0", "zero"), ("iTime", "iTime"), ("p.x", "dFdx(zero)"):
            done = self.on_double(self.shader(ENDLESS.format(start=start, step=step)), "-s", "32x16")
            self.assert_fails(done, "a.frag:4: this loop does not end")

    def test_arrays_past_a_threads_memory(self) -> None:
        arrays = " ".join(f"float {name}[60000]; {name}[int(p.x)] = p.y; o += {name}[int(p.y)];" for name in "ab")
        self.assert_fails(self.on_double(self.shader(arrays), "-s", "1x1"), "384 KB for each pixel")

    def test_a_running_kernel_is_cancelled(self) -> None:
        """Interpreted, the first warp alone would take minutes."""
        log = self.write("log", "")
        slow = self.shader("for (o = p.xyxy; o.x > 0.0; o.y = 3.0 * o.y - o.x) o.x += zero;")
        words = ("render", slow, "-s", "64x64", "--backend", "cuda", "-o", self.folder / "out.rgba")
        variables = os.environ | DOUBLE | {"CUDA_DOUBLE_LOG": str(log)}
        with support.running(support.NACRE, *words, env=variables, stderr=subprocess.PIPE) as process:
            support.eventually(lambda: "cuMemcpyDtoH" in log.read_text())
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=30)[1]
        self.assertEqual(process.returncode, -signal.SIGINT, said)
        self.assertIn("cuMemcpyHtoDAsync_v2 4\n", log.read_text())
        self.assertFalse((self.folder / "out.rgba").exists())

    def test_only_this_back_end_loads_the_driver(self) -> None:
        for backend in "cpu", "auto", "cuda":
            words = ("render", "noise", "-s", "4x4", "--backend", backend, "-o", self.folder / "a.rgba")
            said = support.nacre(*words, env=os.environ | DOUBLE | {"LD_DEBUG": "files"}).stderr
            self.assertEqual("cuda/libcuda.so.1" in said, backend == "cuda")


class DryRun(CudaCase):
    def test_it_writes_ptx_that_nvidias_assembler_takes(self) -> None:
        listing = self.folder / "a.ptx"
        inputs = ("-i", picture("smooth", (8, 8)), "--sampler", "iChannel0=mipmap")
        for words in ("warp",), ("warp",), (FIXTURES / "every-function.frag",), (BENCH / "blur.frag", *inputs):
            listing.unlink(missing_ok=True)  # the second time, the cache could answer
            options = ("--backend", "cuda", "--dry-run", "--tuning", f"assembly={listing}", "-o", self.folder / "a.png")
            support.nacre("render", *words, *options, env=os.environ | DOUBLE | {"CUDA_DOUBLE_FAIL": "cuInit:100"})
            self.assertFalse((self.folder / "a.png").exists())
            self.assertEqual(assemble(listing).local_bytes, 0)
        assemble(support.BUILD / "src/cuda/level_kernel.ptx")

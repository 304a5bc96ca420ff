"""The GPU back end, on whatever driver there is, against the CPU's pictures and the defined results."""

import os

import scenes
import support
from reference.scene import picture
from scenes import FIXTURES
from support import Argument

SIZE = (160, 90)
CASES = support.ROOT / "tests/cases"


class Gpu(support.TestCase):
    def test_draws_what_the_cpu_draws(self) -> None:
        sampled: list[Argument] = [FIXTURES / "turned.hlsl", "-i", picture("smooth", SIZE), "--samples", 3]
        for effect, *options in [*scenes.of_one_pass(SIZE), *scenes.WITH_BUFFERS, sampled]:
            with self.subTest(effect):
                gpu, cpu = (
                    support.render(effect, *options, "-t", 1.2, "--backend", name, size=SIZE) for name in ("gpu", "cpu")
                )
                self.assertGreaterEqual(gpu.agreement(cpu), 0.98)

    def test_keeps_the_defined_results(self) -> None:
        rows = [line.split("\t") for line in (CASES / "expected.tsv").read_text().splitlines() if line[0] != "#"]
        rows.append([str(FIXTURES / "out-of-range.frag"), "", "153 204 102 255"])
        for name, options, expected in rows:
            if name != "long-loop.frag":  # which is past llvmpipe's limit
                with self.subTest(name):
                    drawn = support.render(CASES / name, *options.split(), "--backend", "gpu")
                    self.assert_near(drawn.pixel(0, 0), tuple(map(int, expected.split())))

    def test_a_vertex_shader_knows_its_corner_by_number(self) -> None:
        self.write("a.vert", "out vec2 v; void main() { v = vec2(gl_VertexID & 1, gl_VertexID >> 1); }")
        shader = self.write("a.frag", "in vec2 v; void main() { gl_FragColor = vec4(v, 0, 1); }")
        self.assert_near(support.render(shader, "--backend", "gpu").pixel(0, 0), (16, 239, 0, 255))

    def test_a_loop_that_does_not_end_is_an_error(self) -> None:
        for loop in (
            "while (x > 0.0) x += 1.0;",
            "do { x += 1.0; } while (x > 0.0);",
            "for (int i = 0; i >= 0; i *= 2) x++;",
        ):
            shader = self.write(
                "loop.frag", f"void main() {{ float x = gl_FragCoord.x; {loop} gl_FragColor = vec4(x); }}"
            )
            self.assert_refused(
                1, "does not end", "render", shader, "-s", "16x16", "--backend", "gpu", "-o", self.folder / "out.rgba"
            )

    def closing_line(self, backend: str, **variables: str) -> str:
        command = ["render", str(CASES / "upright.frag"), "-s", "8x8", "--backend", backend]
        done = support.nacre(*command, "-o", self.folder / "out.rgba", env=os.environ | variables, check=False)
        return f"{done.returncode} {done.stderr}"

    def test_auto_never_takes_a_software_driver(self) -> None:
        driver = self.closing_line("gpu")
        self.assertRegex(driver, r"^0 .*gpu \(.+, OpenGL \d")
        self.assertRegex(self.closing_line("auto"), r"^0 .*cpu \(" if "llvmpipe" in driver else r"^0 .*gpu \(")

    def test_without_a_driver_gpu_is_an_error_and_auto_is_the_cpu(self) -> None:
        no_vendors = {"__EGL_VENDOR_LIBRARY_DIRS": str(self.folder)}
        no_library = {"LD_LIBRARY_PATH": str(self.write("libraries/libEGL.so.1", "").parent)}
        for variables in (no_vendors, no_library):
            self.assertRegex(self.closing_line("gpu", **variables), r"^1 .*found no driver")
            self.assertRegex(self.closing_line("auto", **variables), r"^0 .*cpu \(")

    def test_the_cpu_loads_no_gl_library(self) -> None:
        self.assertNotRegex(self.closing_line("cpu", LD_DEBUG="files"), r"lib(E?GL|OpenGL)")
        self.assertRegex(self.closing_line("gpu", LD_DEBUG="files"), r"libEGL")

"""The optimiser through the command: what work it leaves for each pixel. tests/passes has each pass alone."""

import re
from pathlib import Path

import support
from compiler_case import PIXEL, PLAIN, SIZE
from reference.scene import Scene, picture


class Optimiser(support.TestCase):
    def listing(self, shader: Path) -> str:
        path = self.folder / "ir.txt"
        support.render(shader, "--no-cache", "--tuning", f"ir={path}")
        return path.read_text()

    def per_pixel(self, body: str, before: str = "") -> str:
        """The operations that are left for each pixel."""
        lines = self.listing(self.write("work.frag", before + PIXEL.format(body))).splitlines()
        return "\n".join(line for line in lines if "; pixel" in line)

    def test_a_turn_by_a_constant_zero_costs_nothing(self) -> None:
        turn = "vec2 turn(vec2 v, float a) { return mat2(cos(a), sin(a), -sin(a), cos(a)) * v; }"
        self.assertIn("fma", self.per_pixel("o.xy = turn(p, 0.5);", turn))
        self.assertNotIn("fma", self.per_pixel("o.xy = turn(p, 0.0);", turn))

    def test_a_grey_is_worked_out_once(self) -> None:
        loop = "for (int i = 0; i < iFrame; i++) o.rgb = sqrt(o.rgb + p.x * p.y);"
        self.assertEqual(self.per_pixel(loop).count("sqrt"), 1)
        self.assertEqual(self.per_pixel(f"o.g = 1.0; {loop}").count("sqrt"), 2)

    def test_an_array_that_every_pixel_fills_alike_is_filled_once(self) -> None:
        body = "float a[50]; if (p.x * p.y > 9.0) {{ for (int i = 0; i < 50; i++) a[i] = {}; o.r = a[int(p.x)]; }}"
        self.assertIn("store", self.per_pixel(body.format("sin(p.x * p.y + float(i))")))
        self.assertNotIn("store", self.per_pixel(body.format("sin(iTime + float(i))")))

    def selects_in_code(self, body: str, before: str = "") -> int:
        path, listing = self.write("work.frag", before + PIXEL.format(body)), self.folder / "a.s"
        if support.nacre("bench", "noise", "-s", "1x1", "-d", 0.1, "--isa", "avx2", check=False).returncode:
            self.skipTest("it reads the code for AVX2")
        support.render(path, "--isa", "avx2", "--tuning", f"no-flatten,no-guard,assembly={listing}")
        return listing.read_text().count("vblendv")

    def test_early_returns_do_not_copy_the_results_at_each_level(self) -> None:
        returns = "".join(f"if (fract(x * {i}.7) < 0.1) return vec4(2);" for i in range(8))
        function = f"vec4 f(float x) {{ {returns} return x * vec4(1.5, 2.5, 3.5, 4.5); }}"
        self.assertEqual(self.selects_in_code("o = f(p.x * p.y);", function), 3)  # red, green and blue

    def test_a_short_array_is_read_by_selects(self) -> None:
        body = "float a[{0}]; a[nought] = p.x * p.y; o.r = a[int(p.x * p.y)];"
        self.assertEqual(self.selects_in_code(body.format(5)) - self.selects_in_code(body.format(50)), 4)

    def test_no_sine_is_left_for_each_pixel_of_lattice_noise(self) -> None:
        for name in ("warp.frag", "portal.frag"):
            listing = self.listing(support.ROOT / "bench/shaders" / name)
            self.assertIn("= sin ", listing)
            self.assertNotRegex(re.sub(r"(?m)^( *).*memo.*\n(\1 .*\n)*", "", listing), "= (sin|cos) ")

    def test_shaders_that_tempt_a_pass(self) -> None:
        for path in sorted((support.ROOT / "tests/tempting").iterdir()):
            with self.subTest(path.name):
                scene = Scene(path, SIZE, images={"iChannel0": picture("fractal", (40, 30))})
                self.assertEqual(scene.render("--tuning", "validate"), scene.render("--tuning", PLAIN))

    def test_a_misspelt_pass_gets_the_nearest_name(self) -> None:
        self.assert_refused(2, "'cells'", "render", "portal", "--tuning", "no-cell", "-o", self.folder / "a.rgba")

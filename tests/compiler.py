"""The CPU compiler through the command: the same bytes however it is steered.

NACRE_SEEDS=FIRST:END draws other random shaders than the few of an ordinary run.
"""

import hashlib
import itertools
import random
from pathlib import Path

import support
from compiler_case import PIXEL, PLAIN, SIZE
from random_branches import random_axes, random_branches
from random_scenes import random_scene
from random_shaders import random_shader
from reference import Mesa
from reference.scene import Scene, picture
from support import seeds

TUNINGS = ["", "pieces=1,no-hoist,no-unroll", "pieces=2,no-rates,no-specialise", "pieces=32,no-flatten,no-confine"]


class RandomShaders(support.TestCase):
    def scene(self, seed: int, exact: bool) -> Scene:
        return Scene(
            self.write(f"{seed}.frag", random_shader(seed, exact)),
            SIZE,
            time=2,
            values={"flag": [seed % 2], "count": [3]},
            images={"picture": picture("fractal", (40, 30))},
            samplers={"picture": (("linear", "clamp"), ("mipmap", "repeat"), ("linear", "mirror"))[seed % 3]},
        )

    def test_every_width_and_pass_gives_the_same_bytes(self) -> None:
        for seed in seeds("0:8"):
            scene = self.scene(seed, exact=False)
            options = [*scene.options(), "--frames", "0:4", "-r", 1, "--no-cache", "--tuning"]
            plain = support.render(scene.path, *options, PLAIN, size=SIZE)
            for tuning in TUNINGS:
                with self.subTest(seed=seed, tuning=tuning):
                    self.assertEqual(support.render(scene.path, *options, f"validate,{tuning}", size=SIZE), plain)

    def test_work_is_skipped_only_where_that_changes_nothing(self) -> None:
        listing, fired = self.folder / "passes.txt", set()
        for seed in seeds("0:12"):
            path = self.write(f"{seed}.frag", random_scene(seed))
            options = ("-i", picture("fractal", (40, 30)), "--fit", "none", "--frames", "0:2", "--no-cache", "--tuning")
            plain = support.render(path, *options, PLAIN, size=SIZE)
            self.assertGreater(len(set(plain.data)), 8)
            for tuning in (f"passes={listing}", "pieces=4"):
                with self.subTest(seed=seed, tuning=tuning):
                    self.assertEqual(support.render(path, *options, f"validate,{tuning}", size=SIZE), plain)
            steps = [step.partition("\n") for step in listing.read_text().split("=== ")]
            fired |= {after[0] for before, after in itertools.pairwise(steps) if before[2] != after[2]}
        self.assertLessEqual({"skip_zero_weights(options)", "reuse_by_cell()", "gate_cells()"}, fired)

    def test_a_lattice_along_the_axes_gives_the_same_bytes(self) -> None:
        listing = self.folder / "listing"
        for seed in seeds("0:12"):
            draw = random.Random(seed)
            forms = ("floor({})", "floor(-{})", "floor(3.0 * sin({}))", "float(int({}) & 3)")
            keys = [
                draw.choice(forms).format(f"(p.{axis} - {draw.randrange(60)}.3) * {2 ** draw.uniform(-7, -1):.4f} * k")
                for axis in draw.choice(("xy", "yx", "xyx", "yxy"))
            ]
            cell = "vec3({})".format(", ".join([*keys, "1.0"][:3]))
            hashed = f"fract(sin(cos({cell} * mat3(1, 7, 3, 9, 2, 5, 4, 8, 6)) * 9.1) * 43.7)"
            body = f"for (float k = 1.0; k < 3.5 + iTime; k++) o.rgb += 0.3 * {hashed} * fract(p.xyx * 0.01);"
            path = self.write("a.frag", PIXEL.format(body))
            plain = support.render(path, "--tuning", PLAIN, size=(150, 90))
            for tuning in f"ir={listing}", "pieces=2", "pieces=8":
                with self.subTest(seed=seed, tuning=tuning):
                    drawn = support.render(path, "--no-cache", "--tuning", f"validate,{tuning}", size=(150, 90))
                    self.assertEqual(drawn, plain)
            self.assertIn("memo.cell", listing.read_text())

    def test_a_cell_that_a_loop_has_chosen_is_a_key_only_if_it_is_whole(self) -> None:
        listing = self.folder / "listing"
        for step, memos in ("1.0", 1), ("0.5", 0):
            body = f"""vec2 cell = floor(p * p.yx * 0.002 - 2.0), nearest = vec2(0);
                for (float i = -2.0; i < 3.0 + zero; i += {step})
                    if (sin(p.x * 0.1 + i) > sin(p.y * 0.1)) nearest = vec2(i, -i);
                o.rgb = fract(sin(cos((cell + nearest).xyx * mat3(1, 7, 3, 9, 2, 5, 4, 8, 6)) * 9.1) * 43.7);"""
            path = self.write("a.frag", PIXEL.format(body))
            drawn = support.render(path, "--tuning", f"validate,ir={listing}", size=SIZE)
            self.assertEqual(drawn, support.render(path, "--tuning", PLAIN, size=SIZE))
            self.assertEqual(listing.read_text().count("memo.cell"), memos)

    def test_branches_along_the_axes_give_the_same_bytes(self) -> None:
        for seed in seeds("0:12"):
            path = self.write("a.frag", random_axes(seed))
            plain = support.render(path, "--tuning", PLAIN, size=SIZE)
            for tuning in "validate", "validate,pieces=2,no-guard", "validate,no-flatten,no-unroll":
                with self.subTest(seed=seed, tuning=tuning):
                    self.assertEqual(support.render(path, "--no-cache", "--tuning", tuning, size=SIZE), plain)

    def test_taps_one_to_one_give_the_same_bytes(self) -> None:
        """Such blocks read a rectangle of texels. A weight of zero must still hide an infinite one."""
        size, infinite = (96, 48), "o = sin(p.xyxy * vec4(3, 5, 7, 9)); o.g /= float(int(p.x * p.y) % 9 != 0);"
        floats = (self.write("source.frag", PIXEL.format(infinite)), "--then")
        shifts = ("0, 0", "16, -8", "-1, 1", "0.25, 0", "0, -2.5", "0.75, 0.5", "-0.25, -0.25")
        for shift, used in itertools.product(shifts, ("rgba", "rrrr")):
            blended = f"texture(iChannel0, (p + vec2({shift})) / iResolution.xy)"
            fetched = f"texelFetch(iChannel0, ivec2(p) + ivec2({shift}), 0)"
            taps = self.write("taps.frag", PIXEL.format(f"o = (0.6 * {blended} + 0.4 * {fetched}).{used};"))
            for words, wrap in ((*floats, taps), "clamp"), ((taps, "-i", picture("fractal", size)), "repeat"):
                options = (*words, "--sampler", f"iChannel0=linear,{wrap}")
                with self.subTest(shift=shift, used=used, wrap=wrap):
                    plain = support.render(*options, "--tuning", "pieces=1", size=size)
                    self.assertEqual(support.render(*options, size=size), plain)

    def test_a_final_clamp_keeps_its_meaning(self) -> None:
        body = "float nan = zero / zero; o = vec4(clamp(nan, 0.0, 1.0), min(nan, 1.0), max(min(nan, 2.0), 0.0), 1.0);"
        self.assertEqual(support.render(self.write("a.frag", PIXEL.format(body))).pixel(0, 0), (0, 255, 255, 255))
        over = self.write("over.frag", PIXEL.format("o = vec4(clamp(2.0 + zero, 0.0, 1.0));"))
        dim = self.write("dim.frag", PIXEL.format("o = 0.4 * texelFetch(iChannel0, ivec2(0), 0);"))
        self.assertEqual(support.render(over, "--then", dim).pixel(0, 0)[0], 102)

    def test_a_weight_of_zero_does_not_hide_a_nan_in_a_picture_of_floats(self) -> None:
        """The kernel for a picture of bytes may skip the work, since every texel is finite."""
        work = " + ".join(f"sin(texture(iChannel0, p * 0.0{scale}).r)" for scale in range(1, 5))
        reader = self.write("read.frag", PIXEL.format(f"o.rgb = vec3(0.6 + max(-p.x * p.y, 0.0) * ({work}));"))
        source = self.write("nan.frag", PIXEL.format("o = vec4(zero / zero);"))
        self.assertEqual(support.render(reader, "-i", picture("fractal", SIZE)).pixel(0, 0)[0], 153)
        self.assertEqual(support.render(source, "--then", reader).pixel(0, 0)[0], 0)

    def test_steady_values_are_kept_only_while_they_hold(self) -> None:
        shader, listing = support.ROOT / "tests/effects/steady.frag", self.folder / "listing"
        options = ("--set", "amount=2", "-r", 4, "-d", 2, "--no-cache")
        still = (shader, "-i", picture("fractal", SIZE), *options)
        self.write("time.frag", "uniform float u_time; void main() { gl_FragColor = vec4(floor(u_time) / 3.0); }")
        for words in still, (*still, "--samples", 2), (self.folder / "time.frag", "--then", shader, *options):
            with self.subTest(words=words):
                kept = support.render(*words, "--tuning", f"validate,ir={listing}", size=SIZE)
                self.assertEqual(kept, support.render(*words, "--tuning", "no-steady", size=SIZE))
                self.assertEqual(listing.read_text().count("memo.steady"), 3)

    def test_exact_shaders_agree_with_llvmpipe(self) -> None:
        for seed in seeds("0:12"):
            with self.subTest(seed=seed):
                scene = self.scene(seed, exact=True)
                self.assertEqual(scene.render("--no-cache", "--tuning", "validate"), Mesa().render(scene))

    def test_nested_branches_and_short_arrays_agree_with_llvmpipe(self) -> None:
        for seed in seeds("0:10"):
            scene = Scene(self.write("a.frag", random_branches(seed)), SIZE)
            theirs = Mesa().render(scene)
            for tuning in "validate", "no-flatten,no-guard", "no-flatten,pieces=2", "pieces=1":
                with self.subTest(seed=seed, tuning=tuning):
                    self.assertEqual(scene.render("--no-cache", "--tuning", tuning), theirs)


class PinnedFrames(support.TestCase):
    """If one of these changes, so have users' frames: say why in CHANGELOG.md, and pin the new hash."""

    # The hashes with FMA, and on x86 without it.
    HASHES = {
        "warp": ("8119bdc6ec10c51e", "6db20888a3ba85f4"),
        "portal": ("66acd6feaa595490", "66acd6feaa595490"),
        "noise": ("8dd7f250bb3287f8", "8dd7f250bb3287f8"),
        "bench/shaders/march.frag": ("606dcaac86803b5b", "ad8811b5e12a47e4"),
        "bench/shaders/shatter.frag": ("77b968bdc26b82f4", "ab1caff8b373cfcc"),
        "tests/effects/every-function.frag": ("4d49d42874942f86", "b514421b4e322dd9"),
    }

    def assert_pinned(self, isa: str) -> None:
        texels = b"P6 40 30 255\n" + random.Random(1).randbytes(40 * 30 * 3)
        found = {}
        for name in self.HASHES:
            effect: support.Argument = support.ROOT / name if "/" in name else name
            reads = isinstance(effect, Path) and "iChannel0" in effect.read_text()
            inputs = ("-i", str(self.write("texels.ppm", texels)), "--fit", "none") if reads else ()
            try:
                drawn = support.render(effect, "-t", 1.5, "--isa", isa, *inputs, size=(160, 90))
            except support.CommandFailed as failure:
                if "does not have the instruction set" in failure.message:
                    self.skipTest(f"this CPU does not have {isa}")
                raise
            self.assertGreater(len(set(drawn.data)), 8, name)
            found[name] = hashlib.sha256(drawn.data).hexdigest()[:16]
        self.assertEqual(found, {name: hashes[isa == "baseline"] for name, hashes in self.HASHES.items()})

    def test_avx512(self) -> None:
        self.assert_pinned("avx512")

    def test_avx2(self) -> None:
        self.assert_pinned("avx2")

    def test_neon(self) -> None:
        self.assert_pinned("neon")

    def test_baseline(self) -> None:
        self.assert_pinned("baseline")

"""The CPU compiler through the command: the same bytes however it is steered, and a defined result for everything.

NACRE_SEEDS=FIRST:END draws other random shaders than the few of an ordinary run.
"""

import functools
import hashlib
import itertools
import math
import os
import random
import re
import resource
import struct
from pathlib import Path

import large_shaders
import support
from random_branches import random_axes, random_branches
from random_scenes import random_scene
from random_shaders import random_shader
from reference import Mesa
from reference.scene import Scene, picture

SIZE = (71, 45)
PLAIN = "no-specialise,no-confine,no-unroll,no-flatten,no-hoist,no-weights,no-guard,no-rates,no-cells,no-steady"
PLAIN += ",pieces=1"
TUNINGS = ["", "pieces=1,no-hoist,no-unroll", "pieces=2,no-rates,no-specialise", "pieces=32,no-flatten,no-confine"]
PIXEL = "void mainImage(out vec4 o, vec2 p) {{\nfloat zero = floor(p.x / 1000.0); int nought = int(zero);\n{}\n}}"


def seeds(usual: str) -> range:
    return range(*map(int, os.environ.get("NACRE_SEEDS", usual).split(":")))


def single(value: float) -> float:
    """The nearest 32-bit float."""
    return float(struct.unpack("f", struct.pack("f", value))[0])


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


class DefinedResults(support.TestCase):
    def assert_holds(self, *conditions: str, setup: str = "") -> None:
        """Each pixel of a row shows one condition, on values that are known at run time and then at compile time."""
        cases = " ".join(f"case {index}: o = vec4({condition}); break;" for index, condition in enumerate(conditions))
        body = f"{setup}\nswitch (int(p.x)) {{ {cases} }}"
        for known in ("", "zero = 0.0; nought = 0;"):
            path = self.write("case.frag", PIXEL.format(known + "float nan = zero / zero, inf = 1.0 / zero;" + body))
            row = support.render(path, size=(len(conditions), 1))
            self.assertEqual([text for x, text in enumerate(conditions) if row.pixel(x, 0)[0] != 255], [], known)

    def test_integers(self) -> None:
        self.assert_holds(
            "7 / nought == 0",
            "7 % nought == 7",
            "7u / uint(nought) == 0u",
            "lowest / (nought - 1) == lowest",
            "(nought - 7) / 2 == -3",
            "(nought - 7) % 2 == 1 && (nought - 2) % 11 == 2 && 7 % (nought - 3) == 7",
            "0xffffffffu / uint(nought + 1) == 0xffffffffu",
            "(nought + 1) << (nought + 33) == 2",
            "(nought - 8) >> (nought + 34) == -2",
            setup="int lowest = nought - 2147483647 - 1;",
        )

    def test_floats_to_integers_saturate(self) -> None:
        self.assert_holds(
            "int(zero + 3e9) == 2147483647",
            "int(zero - 3e9) == -2147483647 - 1",
            "int(nan) == 0 && uint(nan) == 0u",
            "uint(zero + 5e9) == 0xffffffffu && uint(zero + 3e9) == 3000000000u",
            "uint(zero - 2.0) == 0u",
            "int(zero - 1.9) == -1",
        )

    def test_nan_and_zero(self) -> None:
        self.assert_holds(
            "min(nan, zero + 1.0) == 1.0 && min(zero + 1.0, nan) == 1.0",
            "max(nan, zero + 1.0) == 1.0 && max(zero + 1.0, nan) == 1.0",
            "clamp(nan, 0.25, 1.0) == 0.25 && clamp(zero, nan, nan) == 0.0",
            "isnan(min(nan, -nan))",
            "floatBitsToUint(nan) == 0x7fc00000u && floatBitsToUint(-nan) == 0x7fc00000u",
            "floatBitsToUint(sqrt(zero - 1.0)) == 0x7fc00000u",
            "(zero + 1e-30) * 1e-10 == 0.0",
            "isnan(pow(zero - 2.0, zero + 0.5)) && pow(zero - 2.0, zero - 3.0) == -0.125",
            "pow(zero, zero) == 1.0 && pow(zero, zero + 2.5) == 0.0",
            "tanh(inf) == 1.0 && exp(-inf) == 0.0 && log(zero) == -inf && atan(zero, zero) == 0.0",
            "cos(zero) == 1.0 && sin(zero) == 0.0",
        )

    def test_a_nan_that_a_loop_brings_round_is_passed_over(self) -> None:
        self.assert_holds(
            "least == 3.0 && isnan(spoilt) && most == 4.0",
            setup="""float least = 9.0, spoilt = 1.0, most = 0.0;
                for (int i = nought; i < 40; i++) {
                    most = max(spoilt, min(float(i), 4.0));
                    least = min(least, i == 7 ? 3.0 : nan);
                    spoilt = i == 20 ? nan : spoilt;
                }""",
        )

    def test_constants_get_the_bits_that_run_time_gives(self) -> None:
        draw = random.Random(1)
        values = [0.0, 1.0, -1.0, 1e-30, -126.5, 1e30, *(draw.gauss(0, 10 ** draw.uniform(-2, 3)) for _ in range(20))]
        names = "asin acos atan exp2 log2 sinh cosh tanh asinh acosh atanh".split()
        same = "floatBitsToInt({0}(x = {1:e})) == floatBitsToInt({0}(x + zero))"
        conditions = (" && ".join(same.format(name, value) for value in values) for name in names)
        self.assert_holds(*conditions, setup="float x;")

    def test_constants_and_counters_get_the_bits_that_gpu_compilers_fold(self) -> None:
        """Each operation is rounded, and so is the true sine."""
        arguments = [single(single(i * single(127.1)) + single(389000.2)) for i in range(-20, 20)]
        for function in (math.sin, math.cos):
            table = f"float[]({', '.join(f'{single(function(x)):.9e}' for x in arguments)})"
            call = f"{function.__name__}({{}} * 127.1 + 389000.2)"
            loop = f"for (int i = -20; i < 20; i++) agrees = agrees && {call.format('float(i)')} == table[i + 20];"
            setup = f"float x, table[] = {table}; bool agrees = true; {loop}"
            self.assert_holds("agrees", f"{call.format('(x = 3.0)')} == table[23]", setup=setup)

    def test_constant_factors_are_merged_as_on_gpus(self) -> None:
        x = next(x for x in range(99) if single(x * single(1000 * single(0.1031))) != single(x * 1000 * single(0.1031)))
        merged = single(x * single(1000 * single(0.1031)))
        body = f"float large = (zero + {x}.0) * 1000.0; o = vec4(large * 0.1031 == {merged:.9e});"
        self.assertEqual(support.render(self.write("hash.frag", PIXEL.format(body))).pixel(0, 0)[0], 255)

    def test_whole_powers_of_whole_numbers_are_exact(self) -> None:
        powers = [(base, n) for base in (2, 3, 5, 7, 10, 255, 256) for n in range(25) if base**n <= 1 << 24]
        self.assert_holds(
            *(f"pow(zero + {base}.0, zero + {n}.0) == {base**n}.0" for base, n in powers[::3]),
            "int(pow(10.0, zero + 1.0)) == 10 && pow(10.0, zero + 7.0) == 1e7 && pow(10.0, zero - 1.0) == 0.1",
            "pow(10.0, uniform_three) == 1000.0 && pow(2.0, zero - 20.0) == 1.0 / 1048576.0",
            "exp2(zero + 23.0) == 8388608.0 && log2(zero + 4096.0) == 12.0",
            "exp(zero) == 1.0 && log(zero + 1.0) == 0.0",
            "sqrt(zero + 16769025.0) == 4095.0 && inversesqrt(zero + 16.0) == 0.25",
            "pow(zero + 1.0, zero + 1000.0) == 1.0 && pow(zero + 10.0, zero + 100.0) == inf && isnan(pow(2.5, nan))",
            setup="float uniform_three = float(iFrame + 3);",
        )

    def test_only_small_powers_of_a_negative_number_are_real(self) -> None:
        self.assert_holds(
            "pow(zero - 2.0, 8.0) == 256.0 && pow(zero - 2.0, zero + 7.0) == -128.0",
            "isnan(pow(zero - 2.0, 9.0)) && isnan(pow(zero - 2.0, zero + 11.0)) && isnan(pow(zero - 1.0, 200.0))",
            "max(pow(zero - 0.9, 32.0), 0.0) == 0.0 && pow(abs(zero - 2.0), 10.0) == 1024.0",
        )

    def test_an_out_parameter_leaves_alone_what_it_does_not_write(self) -> None:
        glsl = """
            struct Hit { float length, marks[2]; };
            void mark(bool, out Hit, out vec3);
            void mainImage(out vec4 o, vec2 p) {
                Hit hits[2] = Hit[](Hit(0.0, float[](0.0, 0.0)), Hit(0.2, float[](0.4, 0.6)));
                o = vec4(0.0, 0.0, 0.8, 0.0);
                int i = 1;
                mark(p.x < 0.0, hits[i++], o.bgr);
                o.ra = vec2(hits[1].length, hits[1].marks[0] + hits[1].marks[1] * float(i));
            }
            void mark(bool is_hit, out Hit hit, out vec3 colour) {
                if (is_hit) hit.length = 1.0;
                hit.marks[1] = 0.3;
                colour.g = 0.4;
            }"""
        hlsl = """
            void mark(bool is_hit, out float2 a, in out float b) { if (is_hit) a = 0; a.y = 0.4; b *= 2; }
            float4 main(float4 p : SV_Position) : SV_Target {
                float4 o = float4(0.2, 0, 0.4, 1);
                mark(p.x < 0, o.xy, o.z);
                return o;
            }"""
        converted = """#version 420
            void count(out int n) { n = 2; }
            void main() { float n; count(n); gl_FragColor = vec4(0.2, 0.2 * n, 0.8, 1); }"""
        for name, source in (("a.frag", glsl), ("a.hlsl", hlsl), ("converted.frag", converted)):
            self.assertEqual(support.render(self.write(name, source)).pixel(0, 0), (51, 102, 204, 255), name)

    def test_a_counter_without_a_value_starts_at_zero_each_time(self) -> None:
        self.assert_holds("turns == 6", setup="int turns; for (int i; i++ < 3;) for (int j; j++ < 2;) turns++;")

    def test_a_length_is_compared_with_a_constant_as_with_a_variable(self) -> None:
        """Each pixel's length is within a few units in the last place of the bound."""
        for bound in (2.0, 0.1, 0.7, 12345.678):
            tests = (f"reach {sign} {bound} == reach {sign} {bound} + zero" for sign in ("<", "<=", ">", ">="))
            body = f"float reach = length({bound} * vec2(0.6, 0.8) * (1.0 + (p - 8.0) * 6e-8));"
            body += f"o = vec4({' && '.join(tests)}, reach < {bound}, reach == {bound}, 1);"
            drawn = support.render(self.write("reach.frag", PIXEL.format(body)), size=(16, 16)).data
            self.assertEqual([set(drawn[channel::4]) for channel in range(3)], [{255}, {0, 255}, {0, 255}], bound)

    def test_red_alone_is_the_red_of_a_whole_read(self) -> None:
        place = "p * p.yx * 0.001 - 0.2"
        for read in (f"texture(iChannel0, {place})", "texelFetch(iChannel0, ivec2(p) - 3, int(p.x) % 3)"):
            whole = self.write("whole.frag", PIXEL.format(f"o = {read};"))
            red = self.write("red.frag", PIXEL.format(f"o = {read}.rrrr;"))
            for sampler in ("nearest,mirror", "linear,clamp", "linear,repeat", "mipmap,repeat"):
                options = ("-i", picture("fractal", (40, 30)), "--fit", "none", "--sampler", f"iChannel0={sampler}")
                reds = [support.render(path, *options, size=SIZE).data[::4] for path in (whole, red)]
                self.assertGreater(len(set(reds[0])), 8)
                self.assertEqual(reds[0], reds[1], (read, sampler))

    def test_many_reads_of_a_mipmap_give_the_bits_of_one(self) -> None:
        """The texture that is read in a loop gets planes of pairs. Some blocks span every level, and some only one."""
        body = """vec2 at = p * p.yx * 0.003 - 1.2;
            float level = p.y < 16.0 ? fract(p.x * 0.37) * 13.0 - 1.0 : p.y < 32.0 ? floor(p.x / 32.0) : p.x * 0.04;
            vec4 one = textureLod(iChannel1, at, level), many = vec4(0);
            for (int i = 0; i <= nought; i++) many.USED += textureLod(iChannel0, at + float(i), level).USED;
            o = vec4(many.USED == one.USED, one.r, 0, 1);"""
        sizes = (40, 30), (700, 9), (9, 70)
        for used, size in itertools.product(("r", "rg", "rgba"), sizes):
            options = ["--fit", "none"]
            for name in ("iChannel0", "iChannel1"):
                options += ["-i", f"{name}={picture('fractal', size)}", "--sampler", f"{name}=mipmap,repeat"]
            source = self.write("many.frag", PIXEL.format(body.replace("USED", used)))
            drawn = support.render(source, *options, size=SIZE).data
            self.assertEqual(set(drawn[::4]), {255}, (used, size))
            self.assertGreater(len(set(drawn[1::4])), 8)

    def test_mixing_by_a_step_ignores_the_other_side(self) -> None:
        self.assert_holds(
            "mix(nan, 2.0, step(-1.0, zero)) == 2.0 && mix(3.0, inf, step(1.0, zero)) == 3.0",
            "mix(inf, 2.0, float(p.x > 0.0)) == 2.0",
            "isnan(mix(nan, 2.0, zero + 0.5)) && mix(2.0, 4.0, zero + 0.25) == 2.5",
        )

    def test_a_smooth_step_that_shrinks_to_nothing_keeps_its_direction(self) -> None:
        self.assert_holds(
            "smoothstep(r, r - r * 0.15, 1.0) == 0.0 && smoothstep(r, r - r * 0.15, -1.0) == 1.0",
            "smoothstep(p.y, p.y - r, 1.0) == 0.0 && smoothstep(p.y + r, p.y, 1.0) == 0.0",
            "smoothstep(p.y, p.y + r, 1.0) == 1.0 && smoothstep(p.y - r, p.y, 1.0) == 1.0",
            "smoothstep(r, 0.0, 1.0) == 0.0 && smoothstep(0.0, r, 1.0) == 1.0",
            "smoothstep(p.y, p.y, 1.0) == 1.0 && smoothstep(p.y, p.y, 0.0) == 0.0",
            "smoothstep(p.y, p.y - (r + 2.0), 0.0) == 0.15625 && smoothstep(p.y - (r + 2.0), p.y, 0.0) == 0.84375",
            setup="float r = floor(p.y);",
        )

    def test_indices_are_clamped(self) -> None:
        self.assert_holds(
            "list[nought + 99] == 6 && list[nought - 99] == 1",
            "vec3(1, 2, 3)[nought + 7] == 3.0",
            "written[5] == 9 && written[0] == 0 && guard == 4",
            setup="int list[6] = int[](1, 2, 3, 4, 5, 6), written[6], guard = 4; written[nought + 1000000] = 9;",
        )

    def test_halves_round_to_even(self) -> None:
        self.assert_holds(
            "packHalf2x16(vec2(zero + 1.0, -2.0)) == 0xc0003c00u",
            "packHalf2x16(vec2(zero + 2049.0, 2051.0 + zero)) == 0x68026800u",
            "packHalf2x16(vec2(zero + 1e5, nan)) == 0x7e007c00u",
            "packHalf2x16(vec2(zero + 6e-8, zero)) == 1u",
            "unpackHalf2x16(uint(nought) + 0xfc000001u) == vec2(exp2(-24.0), -inf)",
        )

    def test_a_derivative_beside_a_pixel_that_is_not_running_is_zero(self) -> None:
        path = self.write("slope.frag", PIXEL.format("if (p.x > 1.0) o = vec4(dFdx(p.x), dFdy(p.y), 0, 1);"))
        row = support.render(path, size=(5, 1))
        self.assertEqual([row.pixel(x, 0)[:2] for x in range(5)], [(0, 0), (0, 255), *[(255, 255)] * 3])

    def test_a_quad_shares_one_level_of_detail(self) -> None:
        """Only each quad's second row moves along x, or only its first. The picture's mean is grey."""
        stripes = support.Picture(2, 2, bytes([0, 0, 0, 255, 255, 255, 255, 255] * 2)).save(self.folder / "a.png")
        for row, expected in ((1, 0), (0, 128)):
            body = f"o = texture(iChannel0, vec2(0.25 + (int(p.y) == {row} ? 4.0 * floor(p.x) : 0.0), 0.25));"
            path = self.write("level.frag", f"void mainImage(out vec4 o, vec2 p) {{ {body} }}")
            drawn = support.render(path, "-i", stripes, "--fit", "none", size=(2, 2))
            self.assert_near(tuple(drawn.data[::4]), (expected,) * 4)


class Loops(support.TestCase):
    def assert_endless(self, body: str, line: int) -> None:
        path = self.write("endless.frag", PIXEL.format(body))
        output = self.folder / "out.rgba"
        self.assert_refused(1, f"endless.frag:{line}: this loop does not end", "render", path, "-o", output)
        self.assertFalse(output.exists())

    def test_an_endless_loop_names_its_line(self) -> None:
        self.assert_endless("o = vec4(1);\nwhile (zero < 1.0) o = sin(o);", 4)

    def test_an_endless_loop_in_the_middle_of_a_long_kernel_names_its_line(self) -> None:
        work = "o = sin(o.gbar * 3.0 + p.x);" * 30
        self.assert_endless(f"{work}\nwhile (zero < 1.0) o = sin(o);\n{work}", 4)

    def test_an_endless_loop_with_no_effect_is_not_cut(self) -> None:
        self.assert_endless("o = vec4(1);\n\nfor (;;) {}", 5)

    def test_clearing_an_array_counts_as_steps(self) -> None:
        function = "float f(float x) { float a[9000]; a[int(x) & 7] = x; return a[3]; } "
        path = self.write("endless.frag", function + PIXEL.format("while (zero < 1.0) o.r += f(o.r + p.x);"))
        self.assert_refused(1, "this loop does not end", "render", path, "-o", self.folder / "out.rgba")

    def test_the_outer_loop_of_a_nest_is_blamed(self) -> None:
        self.assert_endless("while (p.x > 0.0) {\nfor (int i = nought; i < 900; i++) o = sin(o + 1.0);\n}", 3)

    def test_lanes_beyond_the_frame_do_not_count(self) -> None:
        path = self.write("edge.frag", PIXEL.format("o = vec4(1); while (p.x > 5.0 || p.y > 3.0) o = sin(o);"))
        self.assertEqual(support.render(path, size=(5, 3)).data, b"\xff" * 60)

    def test_pixels_that_skip_a_loop_do_not_count(self) -> None:
        body = "if (p.y > 100.0 * p.x) for (float x = p.x; x != 0.5; x *= 1.01) o += sin(x * x + cos(x));\no.g = 1.0;"
        self.assertEqual(support.render(self.write("skip.frag", PIXEL.format(body)), size=(8, 64)).pixel(0, 0)[1], 255)


class Sizes(support.TestCase):
    def test_a_kernel_with_a_large_frame_runs_on_a_small_stack(self) -> None:
        """Every one of its values is live through the loop. With one register to a block, they are on the stack."""
        count = 8400
        values = "".join(f"float v{i} = fract(p.x * p.y * {i + 1}.0 / 64.0);" for i in range(count))
        uses = "".join(f"o.r = o.r * 0.5 + v{i} * o.g;" for i in range(count))
        path = self.write("wide.frag", PIXEL.format(f"{values} o.g = 0.5; for (int i = nought; i < 2; i++) {{{uses}}}"))
        options = ("--threads", 1, "--tuning", "pieces=1,no-hoist")
        roomy = support.render(path, *options)
        self.assertGreater(len(set(roomy.data)), 8)
        small = functools.partial(resource.setrlimit, resource.RLIMIT_STACK, (256 << 10, 256 << 10))
        self.assertEqual(support.render(path, *options, preexec_fn=small), roomy)

    def test_a_long_kernel_is_compiled_in_parts_that_give_the_same_bytes(self) -> None:
        """A kernel that keeps its table of lines is one function."""
        branches = [f"if (o.a > 0.{i}) o = cos(o.argb * {i + 2}.0 + turn + iTime);" for i in range(40)]
        steps = "if (o.r > 0.9 + turn) break;".join("".join(branches[i : i + 10]) for i in range(0, 40, 10))
        body = f"o = p.xyxy; for (int i = nought; i < 3; i++) {{ float turn = float(i) / 9.0; {steps} }}"
        path, listing = self.write("long.frag", PIXEL.format(body)), self.folder / "a.s"
        whole = support.render(path, "--tuning", "lines", size=SIZE)
        self.assertGreater(len(set(whole.data)), 8)
        for threads, tuning in (1, f"assembly={listing}"), (2, "validate"), (8, "validate"), (3, "pieces=1,validate"):
            options = ("--no-cache", "--threads", threads, "--tuning", tuning)
            self.assertEqual(support.render(path, *options, size=SIZE), whole)
        self.assertGreater(len(re.findall(r"^part\d+:", listing.read_text(), re.M)), 3)

    def test_deep_branches_give_the_same_bytes_with_and_without_the_passes(self) -> None:
        body = "".join(f"if (p.x > {i}.0) {{ o = sin(o + {i}.0);" for i in range(200)) + "}" * 200
        path = self.write("deep.frag", PIXEL.format(f"for (int i = 0; i < 2; i++) {{ {body} }}"))
        drawn = support.render(path, size=(208, 1))
        self.assertGreater(len(set(drawn.data)), 8)
        self.assertEqual(drawn, support.render(path, "--tuning", PLAIN, size=(208, 1)))

    def test_the_code_for_deep_branches_grows_in_step_with_their_depth(self) -> None:
        lines = []
        for depth in (50, 200):
            listing = self.folder / "ir.txt"
            path = self.write("deep.frag", large_shaders.nested_branches(depth))
            support.render(path, "--no-cache", "--tuning", f"ir={listing}")
            lines.append(len(listing.read_text().splitlines()))
        self.assertTrue(3.5 < lines[1] / lines[0] < 4.5, lines)

    def test_short_loops_are_unrolled_over_registers_only_in_a_small_kernel(self) -> None:
        """LLVM takes more than linear time over that, so thousands of them would reach the limit on time."""
        products_for_each = []
        for count in (20, 1000):
            listing, path = self.folder / "a.s", self.write("loops.frag", large_shaders.loops(count))
            support.render(path, "--no-cache", "--tuning", f"assembly={listing}")
            products_for_each.append(len(re.findall("fmadd|fmla|mulps", listing.read_text())) // count)
        self.assertEqual(products_for_each, [16, 1])

    def test_a_long_chain_of_selects_does_not_become_as_many_branches(self) -> None:
        listing, path = self.folder / "ir.txt", self.write("chain.frag", large_shaders.selects(400))
        drawn = support.render(path, "--no-cache", "--tuning", f"validate,ir={listing}", size=SIZE)
        self.assertIn(listing.read_text().count("= if "), range(1, 50))
        self.assertEqual(drawn, support.render(path, "--tuning", PLAIN, size=SIZE))

    def test_large_arrays_keep_their_numbers(self) -> None:
        """These go past glslang: at each size up to the limit, of each type, global and local."""
        count = 65536
        levels = ",".join(f"{i % 251}.0" for i in range(count))
        vectors = ",".join(f"ivec2({-i}, 0x{i:x})" if i % 2 else f"ivec2({i})" for i in range(600))
        local = ",".join(f"{i * 4000000}u" for i in range(1024))
        before = f"const float levels[] = float[]({levels});\nivec2[600] vectors = ivec2[]({vectors});\n"
        body = f"""const uint local[1024] = uint[1024]({local}); int i = int(p.x);
            o = vec4(levels[levels.length() - 1 - i], vectors[i].x + 10, vectors[i].y, local[1023 - i] >> 24);
            o /= 255.0;"""
        drawn = support.render(self.write("tables.frag", before + PIXEL.format(body)), "--alpha", size=(8, 1))
        for i in range(8):
            expected = ((count - 1 - i) % 251, 10 + (-i if i % 2 else i), i, (1023 - i) * 4000000 >> 24)
            self.assertEqual(drawn.pixel(i, 0), expected)
        source = f"ivec2 vectors[601] = ivec2[]({vectors});" + PIXEL.format("o.xy = vec2(vectors[0]);")
        wrong = self.write("wrong.frag", source)
        self.assert_refused(1, "wrong.frag:1: this array has 1200 numbers", "info", wrong)

    def test_a_large_kernel_with_many_constants_is_right(self) -> None:
        """Its literals go past glslang and into memory, and its one basic block is cut."""
        terms = [i / 16 for i in range(1, 9001)]
        body = "float x = floor(p.x);" + "".join(f"x = {term} - x;" for term in terms) + "o.r = (x - 200.25) / 255.0;"
        drawn = support.render(self.write("long.frag", PIXEL.format(body)), size=(8, 1))
        self.assertEqual(list(drawn.data[::4]), [81 + x for x in range(8)])

    def test_limits_are_named(self) -> None:
        doubling = "".join(f"float f{i + 1}(float x) {{ return f{i}(x) + f{i}(x + 1.0); }}" for i in range(40))
        nest = "".join(f"for (int i{i} = 0; i{i} < 2; i{i}++)" for i in range(25))
        for words, before, body in (
            ("calls are inlined", "float f0(float x) { return x * x; }" + doubling, "o.r = f40(p.x);"),
            ("the limit is 65536", "", "float a[70000]; a[int(p.x)] = 1.0; o.r = a[3];"),
            ("loops are nested more than 24 deep", "", f"{nest} o += 1.0;"),
            ("is recursive", "float f(float x) { return x > 0.0 ? f(x - 1.0) : 0.0; }", "o.r = f(p.x);"),
        ):
            with self.subTest(words):
                path = self.write("big.frag", f"{before}\n{PIXEL.format(body)}")
                self.assert_refused(1, words, "render", path, "-o", self.folder / "out.rgba")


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

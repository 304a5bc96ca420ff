"""What a shader gives where GLSL leaves the result open, and the error for a loop that does not end."""

import itertools
import math
import random
import struct

import support
from compiler_case import PIXEL, SIZE
from reference.scene import picture


def single(value: float) -> float:
    """The nearest 32-bit float."""
    return float(struct.unpack("f", struct.pack("f", value))[0])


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

"""Shaders that are long, deep or full of data: they give the right bytes, or an error that names the limit."""

import functools
import re
import resource

import large_shaders
import support
from compiler_case import PIXEL, PLAIN, SIZE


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

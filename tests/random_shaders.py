"""Seeded random fragment shaders, for holding the compiler to itself and to llvmpipe.

Each has nested loops and branches that pixels take differently, jumps out of them, calls, and arrays. Values depend on
the frame, the row, the column, a lattice cell or the pixel, so that every pass has work. All of a shader's state is
hashed into its colour: one wrong bit shows.
"""

import random
from collections.abc import Callable

PRELUDE = """#version 330
uniform vec2 u_resolution;
uniform float u_time;
uniform bool flag;
uniform int count = 3;
uniform sampler2D picture;
out vec4 colour;
struct Pair { int n; bool b; float f[2]; };
const int primes[7] = int[](2, 3, 5, 7, 11, 13, 17);
int px, py, shared_total;
uint mixed(uint h) { h ^= h >> 16; h *= 0x7feb352du; h ^= h >> 15; h *= 0x846ca68bu; h ^= h >> 13; return h * 31u; }
int lattice(float a, float b) {
    uint h = mixed(uint(int(a)) + mixed(uint(int(b)) + 77u));
    return int(mixed(h + mixed(h >> 3)) & 1023u);
}
int from_table(int seed, uint index) {
    int table[20];
    for (int i = 0; i < 20; i++) table[i] = i * i + seed;
    return table[index];
}
float noise(vec2 p, float seed) {
    vec2 c = floor(p), f = p - c;
    vec4 h = fract(sin(dot(c, vec2(12.9898, 78.233)) + vec4(0, 12.9898, 78.233, 91.2228) + seed) * 43758.5453);
    return mix(mix(h.x, h.y, f.x), mix(h.z, h.w, f.x), f.y);
}
"""
UNARY = "sin cos tan asin acos atan exp2 log2 sqrt tanh sinh asinh fract sign round ceil trunc dFdx dFdy".split()
BINARY = "pow atan min max mod step".split()


class Generator:
    """With `exact`, only operations whose results the language fixes, on numbers small enough to keep them so."""

    def __init__(self, seed: int, exact: bool):
        self.random = random.Random(seed)
        self.exact = exact
        self.counters: list[str] = []
        self.functions: list[str] = []
        self.names = 0
        self.in_main = False

    def one_of(self, *makers: Callable[[], str] | str) -> str:
        maker = self.random.choice(makers)
        return maker if isinstance(maker, str) else maker()

    def number(self, low: int, high: int) -> str:
        return str(self.random.randint(low, high))

    def index(self, size: int, depth: int) -> str:
        return f"uint({self.one_of(self.integer(depth), self.integer(depth), *self.counters)}) % {size}u"

    def slow_integer(self) -> str:
        """One that does not change from pixel to pixel along both axes."""
        base = self.one_of("px", "py", "count", "int(u_time)", *self.counters)
        return f"int(mixed(mixed(uint({base} + {self.one_of('1', 'count', *self.counters)}))) & 255u)"

    def cell(self, depth: int) -> str:
        across = self.one_of("px", "py", "(px + py)", "(px - 40)", lambda: f"(px + ({self.integer(depth)} & 3))")
        return f"floor(float({across}) * {self.one_of('0.5', '0.25', '0.0625', '-0.125', '0.015625')})"

    def integer(self, depth: int) -> str:
        if depth <= 0:
            constant = self.number(0, 9)
            return self.one_of("a", "b", "c", "px", "py", "count", "shared_total", "pair.n", constant, *self.counters)
        below = depth - 1
        return self.one_of(
            lambda: self.integer(0),
            lambda: f"({self.integer(below)} {self.one_of(*'+-*^&|')} {self.integer(below)})",
            lambda: f"({self.integer(below)} {self.one_of('<<', '>>')} ({self.integer(below)} & 7))",
            lambda: f"(({self.integer(below)} & 4095) {self.one_of('/', '%')} (1 + ({self.integer(below)} & 15)))",
            lambda: f"{self.one_of('min', 'max')}({self.integer(below)}, {self.integer(below)})",
            lambda: f"({self.condition(below)} ? {self.integer(below)} : {self.integer(below)})",
            lambda: f"list[{self.index(6, below)}]",
            lambda: f"primes[{self.index(7, below)}]",
            lambda: f"four[{self.index(4, below)}]",
            lambda: f"from_table({self.one_of('count', 'px', *self.counters)}, {self.index(20, below)})",
            lambda: f"grey.{self.one_of(*'xyz')}",
            lambda: f"lattice({self.cell(below)}, {self.one_of(self.cell(below), 'u_time', self.cell(below))})",
            lambda: f"int({self.real(below)})" if self.exact else f"floatBitsToInt({self.real(below)})",
            self.slow_integer,
        )

    def real(self, depth: int) -> str:
        below = depth - 1
        exact: tuple[Callable[[], str] | str, ...] = (
            "pair.f[0]",
            lambda: f"pair.f[{self.index(2, below)}]",
            lambda: f"(float({self.integer(below)} & 255) * 0.25 - {self.number(0, 40)}.0)",
        )
        if self.exact or depth < 0:
            return self.one_of(*exact)
        return self.one_of(
            *exact,
            lambda: f"({self.one_of('gl_FragCoord.x', 'gl_FragCoord.y', 'u_time')} * 0.0{self.number(1, 99)})",
            lambda: f"({self.real(below)} {self.one_of(*'+-*/')} {self.real(below)})",
            lambda: f"({self.real(below)} * {self.real(below)} + {self.real(below)})",
            lambda: f"{self.one_of(*UNARY)}({self.real(below)})",
            lambda: f"{self.one_of(*BINARY)}({self.real(below)}, {self.real(below)})",
            lambda: f"noise({self.position(below)} * {self.number(1, 30)}.0, {self.seed()})",
            lambda: f"texture(picture, {self.position(below)}).{self.one_of(*'rgba')}",
        )

    def seed(self) -> str:
        return f"float({self.one_of('0', 'count', 'flag', 'u_time', *self.counters)})"

    def position(self, depth: int) -> str:
        scale = self.one_of("1.0", "0.37", "2.9", "-1.3")
        shift = self.one_of("0.0", self.seed, lambda: f"0.02 * sin({self.real(depth)})")
        return f"(gl_FragCoord.{self.one_of('xy', 'xy', 'yx', 'xx')} / u_resolution * {scale} + {shift})"

    def condition(self, depth: int) -> str:
        if depth <= 0:
            return self.one_of("flag", "pair.b", "(count > 2)", "(px > 20)", "((py & 2) == 0)", "(px + py < 37)")
        below = depth - 1
        return self.one_of(
            lambda: self.condition(0),
            lambda: f"(({self.integer(below)} & 3) {self.one_of('==', '!=', '<', '>=')} {self.number(0, 3)})",
            lambda: f"({self.real(below)} {self.one_of('<', '>', '<=', '!=')} {self.real(below)})",
            lambda: f"({self.condition(below)} {self.one_of('&&', '||', '^^')} {self.condition(below)})",
            lambda: f"!{self.condition(below)}",
        )

    def assignment(self) -> str:
        target = self.one_of(
            "a", "b", "c", "shared_total", "pair.n", f"list[{self.index(6, 1)}]", f"four[{self.index(4, 1)}]"
        )
        call = [f"{target} += {name}({self.integer(1)}, c);" for name in self.functions if target in "ab"]
        return self.one_of(
            lambda: f"{target} = {self.integer(2)};",
            lambda: f"{target} += {self.integer(3)};",
            lambda: f"pair.b = {self.condition(2)};",
            lambda: f"grey{self.one_of('', '', '.xy', '.z')} += {self.integer(1)};",
            lambda: f"if ({self.condition(1)}) grey = {self.one_of('ivec3(7)', 'grey.zxy', 'ivec3(7, 7, 8)')};",
            lambda: f"pair.f[{self.index(2, 1)}] = {self.real(3)};",
            *call,
        )

    def jump(self) -> str:
        leave = ["return;", "discard;"] if self.in_main else [f"return {self.integer(1)};"]
        rare = "" if self.counters else f" && ({self.integer(1)} & 7) == 0"
        how = self.one_of(*leave, *(["break;", "continue;"] * 3 if self.counters else []))
        rare = f" && ({self.integer(1)} & 31) == 5" if self.in_main and how in leave else rare
        return f"if ({self.condition(2)}{rare}) {{ {self.one_of('', self.assignment)} {how} }}"

    def loop(self, depth: int) -> str:
        self.names += 1
        counter = f"i{self.names}"
        bound = self.one_of(self.number(0, 4), "count", f"({self.integer(1)} & 3)")
        self.counters.append(counter)
        body = self.block(depth)
        self.counters.pop()
        return self.one_of(
            f"for (int {counter} = 0, n = {bound}; {counter} < n; {counter}++) {body}",
            f"{{ int {counter} = 0, n = {bound}; while ({counter}++ < n) {body} }}",
            f"{{ int {counter} = 0, n = {bound}; do {body} while (++{counter} < n); }}",
            f"{{ int {counter} = 0; for (;;) {{ if (++{counter} > 3) break; {body} }} }}",
        )

    def switch(self, depth: int) -> str:
        labels = self.random.sample(["case 0:", "case 1: case 5:", "case 2:", "case 3:", "default:"], 3)
        cases = (f"{label} {self.block(depth)} {self.one_of('break;', 'break;', '')}" for label in labels)
        return f"switch ({self.integer(1)} & 7) {{ {' '.join(cases)} }}"

    def statement(self, depth: int) -> str:
        if depth <= 0:
            return self.one_of(self.assignment, self.assignment, self.jump)
        return self.one_of(
            self.assignment,
            self.jump,
            lambda: f"if ({self.condition(2)}) {self.block(depth - 1)}",
            lambda: f"if ({self.condition(2)}) {self.block(depth - 1)} else {self.block(depth - 1)}",
            lambda: self.loop(depth - 1),
            lambda: self.loop(depth - 1),
            lambda: self.switch(depth - 2),
        )

    def block(self, depth: int) -> str:
        return "{\n" + "".join(self.statement(depth) + "\n" for _ in range(self.random.randint(1, 3))) + "}"

    def body(self, depth: int) -> str:
        """Leaves everything that it has worked out in `a`."""
        start = "Pair pair = Pair(1, false, float[](0.5, 2.0)); ivec4 four = ivec4(1, 2, 3, a);\n"
        start += "int list[6] = int[](0, 1, 2, 3, 4, 5); ivec3 grey = ivec3(7);\n"
        end = "a += 3 * b + 5 * c + 7 * pair.n + int(pair.b) + four.x + four.y * four.z + four.w;\n"
        end += "a += floatBitsToInt(pair.f[0] + 0.25) + 3 * floatBitsToInt(pair.f[1] + 0.25);\n"
        end += "a += grey.x + 3 * grey.y + 11 * grey.z;\n"
        end += "for (int i = 0; i < 6; i++) a = 31 * a + list[i];\n"
        return start + self.block(depth) + self.block(depth) + end

    def shader(self) -> str:
        text = PRELUDE
        for name in ("first", "second"):
            text += f"int {name}(int a, inout int c) {{\nint b = 2;\n{self.body(1)}return a;\n}}\n"
            self.functions = [name]
        self.in_main = True
        text += "void main() {\npx = int(gl_FragCoord.x); py = int(gl_FragCoord.y); shared_total = 0;\n"
        text += f"colour = vec4(1);\nint a = 1, b = count, c = px;\n{self.body(3)}"
        return text + "colour = vec4(uvec4(mixed(uint(a + shared_total))) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;\n}\n"


def random_shader(seed: int, exact: bool) -> str:
    return Generator(seed, exact).shader()

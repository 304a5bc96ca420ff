"""Seeded random shaders of the kinds that the compiler skips work in: weights that are often zero, lattices that are
mostly empty, and marches that rays leave one by one.

Their inputs are infinite, NaN, huge or -0 in stripes of the frame, where skipping would give another result. One wrong
bit shows in the colour.
"""

import random

PRELUDE = """#version 330
uniform float u_time;
uniform sampler2D picture;
out vec4 colour;
float awkward(float x, int stripe) {
    const uint bits[7] = uint[](0x7f800000u, 0xff800000u, 0x7fc00000u, 0x7e000000u, 0x80000000u, 0u, 0x49000000u);
    return stripe % 5 == 0 ? uintBitsToFloat(bits[stripe / 5 % 7]) : x;
}
float hash(vec3 c) { return fract(sin(dot(c, vec3(12.9, 78.2, 37.7))) * 437.5); }
float signed_hash(vec3 c) { return hash(c) + 0.1 * atan(c.x, -1.0); }
float noise(vec3 p) {
    vec3 c = floor(p), f = p - c;
    return mix(mix(signed_hash(c), hash(c + vec3(1, 0, 0)), f.x),
               mix(hash(c + vec3(0, 1, 0)), hash(c + 1.0), f.z), f.y);
}
float stars(vec2 p) {
    vec3 c = vec3(floor(p), 0);
    float size = hash(c + 1.0) * hash(c + 2.0) * hash(c + 3.0);
    if (hash(c) * hash(c + 4.0) < 0.6) return 0.0;
    return exp(-size * length(fract(p) - 0.5)) * sin(p.x);
}
// NaN and each infinity have a level of their own. A finite number shows its low digits.
float shown(float x) { return x != x ? 1.0 : abs(x) > 3e38 ? 0.5 + 0.25 * sign(x) : 0.2 * fract(x * 4096.0); }
"""
UNARY = "sin cos tan asin exp log2 sqrt tanh fract floor abs - inversesqrt".split()


class Generator:
    def __init__(self, seed: int):
        self.random = random.Random(seed)

    def constant(self) -> str:
        return self.random.choice(("0.5", "-1.5", "3.0", "1e-3", "1e9", "0.25"))

    def work(self, depth: int) -> str:
        """May or may not be finite."""
        if depth == 0:
            return self.random.choice(("x", "y", "x", "y", "u_time", self.constant()))
        a, b = self.work(depth - 1), self.work(self.random.randrange(depth))
        return self.random.choice(
            (
                f"{self.random.choice(UNARY)}({a})",
                f"sin({a} + {b})",
                f"({a} {self.random.choice('+-**/')} {b})",
                f"({a} / (1.0 + abs({b})))",
                f"{self.random.choice(('min', 'max', 'atan', 'pow'))}({a}, {b})",
                f"pow(clamp({a}, 0.0, 1.0), 1.7)",
                f"sqrt(0.5 + 0.5 * cos({a}))",
                f"length(vec2({a}, {b}))",
                f"textureLod(picture, vec2({a}, {b}), 0.0).g",
                f"noise(vec3({a}, {b}, y))",
            )
        )

    def weight(self) -> str:
        wave = f"sin(p.x * 0.{self.random.randint(1, 3)} + p.y * 0.0{self.random.randint(1, 9)})"
        return self.random.choice(
            (f"max({wave}, 0.0)", f"smoothstep(0.3, 0.9, {wave})", f"(1.0 - min({wave} + 1.0, 1.0))")
        )

    def weighted(self) -> str:
        costly = f"{self.work(4)} + {self.work(4)} * sin(x * y + {self.constant()})"
        if self.random.random() < 0.3:
            step = self.random.choice(("s * s + sin(x * y)", "s + cos(s * x)", "s * 1e6 + y"))
            return f"{{ float s = {costly}; for (int i = 0; i < 12; i++) s = {step}; total += {self.weight()} * s; }}"
        use = self.random.choice(("total += {0} * ({1});", "total = mix(total, {1}, {0});", "last = {0} * ({1});"))
        return use.format(self.weight(), costly)

    def march(self) -> str:
        scale, stride = self.random.choice(("0.3", "1.0", "5.0")), self.random.choice(("0.02", "0.3"))
        place = f"vec3(x, y, 1) * t * {scale}"
        octaves = f"for (int k = 1; k < 14; k++) h += 0.1 * noise({place} * float(k));"
        height = self.random.choice((f"h = noise({place});", octaves, f"if (sin(t * p.x) > 0.0) h = noise({place});"))
        leave = self.random.choice(("break;", "{ last = h; x += t; y -= h; total += t; break; }"))
        return f"""{{ float t = 1.0;
            for (int i = 0; i < 30; i++) {{
                float h = 0.0;
                {height}
                if (h * t > 0.03 * p.x + 0.5) {leave}
                total += texture(picture, vec2(h, t)).r * 0.01;
                if (t > 3.0 + sin(p.y)) break;
                t += {stride} * (0.5 + abs(h));
            }}
            total += t; }}"""

    def lattice(self) -> str:
        scale = self.random.choice(("0.1", "0.7", "3.0"))
        return f"total += stars(vec2(x + 0.3 * y, y - u_time) * {scale});"

    def shader(self) -> str:
        steps = [self.weighted(), self.weighted(), self.weighted(), self.march(), self.lattice()]
        self.random.shuffle(steps)
        last = self.random.choice(("last", "1.0 / last", "atan(last, -1.0)"))
        inputs = "float x = p.x * 0.05 - 1.0, y = p.y * 0.05 - 1.0, total = 0.0, last = 0.0;"
        inputs += "if (p.y > 24.0) { x = awkward(x, int(p.y)); y = awkward(y, int(p.x + p.y) / 3); }"
        channels = f"colour = vec4(shown(total), shown({last}), shown(x + y * 0.731), 1);"
        return "\n".join((PRELUDE, "void main() {", "vec2 p = gl_FragCoord.xy;", inputs, *steps, channels, "}"))


def random_scene(seed: int) -> str:
    return Generator(seed).shader()

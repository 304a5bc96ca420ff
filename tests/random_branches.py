"""Seeded shaders that are little but nested branches, early returns and short arrays, all in exact integers."""

import random

NAMES = "abcd"
SHADER = """
void work(ivec2 p, inout int a, inout int b, inout int c, inout int d, inout ivec2 own[{length}]) {{
    int alike[4] = int[4](3, iFrame + 5, 11, 2);
    {body}
}}

void mainImage(out vec4 colour, vec2 pixel) {{
    ivec2 p = ivec2(pixel), own[{length}];
    for (int i = 0; i < {length}; i++)
        own[i] = p + i;
    int a = 1, b = p.x * p.y, c = 7, d = p.x + p.y;
    work(p, a, b, c, d, own);
    for (int i = 0; i < {length}; i++)
        d = d * 3 + own[i].x - own[i].y;
    colour = vec4(ivec4(a, b, c + 16 * d, 255) & 255) / 255.0;
}}
"""


def random_branches(seed: int) -> str:
    draw = random.Random(seed)
    length = draw.choice((2, 3, 6, 7))

    def element() -> str:
        return f"own[({draw.choice(NAMES)} & 63) % {length}]"

    def value() -> str:
        name, other = draw.sample(NAMES, 2)
        choices = (name, "1", "7", f"{name} * 3 + p.x", f"{name} ^ {other}", f"{element()}.y", f"alike[{name} & 3]")
        return draw.choice(choices)

    def condition() -> str:
        varying = f"(({draw.choice(NAMES)} + p.x * {draw.randrange(1, 9)} + p.y) & 7) != {draw.randrange(8)}"
        return draw.choice((varying, varying, varying, "iFrame < 9", f"p.x > {draw.randrange(20)}"))

    def statement(depth: int) -> str:
        kind = draw.randrange(10 if depth else 5)
        if kind < 3:
            return f"{draw.choice(NAMES)} = {value()};"
        if kind == 3:
            return f"{element()} = ivec2({value()}, {value()});"
        if kind == 4:
            return f"if (!({condition()})) {{ {draw.choice(NAMES)} = {value()}; return; }}"
        if kind == 5:
            return f"for (int i = 0; i < (p.y & 3); i++) {block(depth - 1)}"
        return f"if ({condition()}) {block(depth - 1)}" + (f" else {block(depth - 1)}" if kind == 6 else "")

    def block(depth: int) -> str:
        return f"{{ {' '.join(statement(depth) for _ in range(draw.randrange(1, 5)))} }}"

    return SHADER.format(length=length, body="".join(block(4) for _ in range(3)))


def random_axes(seed: int) -> str:
    """Here many values and conditions follow only the column, or only the row."""
    draw = random.Random(seed)
    sources = {"x": ("x0", "x1", "p.x"), "y": ("y0", "y1", "p.y"), "z": ("z0", "z1", "x0", "y1", "p.x", "p.y")}

    def value(axis: str) -> str:
        first, second = draw.sample(sources[axis], 2)
        return draw.choice(("3", f"{first} * 5 + {second}", f"int(99.0 * sin(float({first} & 255))) + {second} / 3"))

    def statement(depth: int, axis: str) -> str:
        """What is assigned under a condition mostly follows the same axis."""
        kind, own = draw.randrange(6 if depth else 2), draw.choice((axis, axis, "x", "y", "z"))
        if kind < 2:
            target = draw.choice((axis, axis, "z"))
            return f"{target}{kind} += {value(target)};"
        inside = draw.choice((own, own, own, axis))
        if kind == 2:
            return f"for (int i = 0; i < 9 && i < ({value(own)} & 15); i++) {block(depth - 1, inside)}"
        test = draw.choice((f"(({value(own)}) & 3) != 0", f"{sources[own][-1]} > {draw.randrange(40)}"))
        return f"if ({test}) {block(depth - 1, inside)}" + (f" else {block(depth - 1, inside)}" if kind == 3 else "")

    def block(depth: int, axis: str) -> str:
        return f"{{ {' '.join(statement(depth, axis) for _ in range(draw.randrange(2, 4)))} }}"

    def drawn(axis: str) -> str:
        """Some pixels see values of their own along an axis, which leaves those outside as they were."""
        own = f"int {axis}0 = p.{axis}, {axis}1 = 1; {block(3, axis)} z0 += {axis}0; z1 += {axis}1;"
        return f"if (((p.y + {draw.choice(('p.x', '0'))}) / {draw.randrange(1, 20)} & 1) == 0) {{ {own} }}"

    return f"""void mainImage(out vec4 colour, vec2 pixel) {{
        ivec2 p = ivec2(pixel);
        int x0 = p.x, x1 = 2, y0 = p.y, y1 = 5, z0 = p.x ^ p.y, z1 = 0;
        {drawn("x")} {drawn("y")} {block(2, "x")} {block(2, "y")}
        colour = vec4(ivec4(x0 + y0, x1 + y1, z0 + z1 * 3, 255) & 255) / 255.0;
    }}"""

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

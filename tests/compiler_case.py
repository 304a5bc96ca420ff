"""What the tests of the compiler share."""

SIZE = (71, 45)
# Without the optional passes, and with one register to a block.
PLAIN = "no-specialise,no-confine,no-unroll,no-flatten,no-hoist,no-weights,no-guard,no-rates,no-cells,no-steady"
PLAIN += ",pieces=1"
# A body in which `zero` and `nought` are 0, but only at run time.
PIXEL = "void mainImage(out vec4 o, vec2 p) {{\nfloat zero = floor(p.x / 1000.0); int nought = int(zero);\n{}\n}}"

#version 330
// A column for each maths function, and a row for each size of argument.
out vec4 colour;

vec4 results(int column, vec4 x) {
    switch (column) {
    case 0: return sin(x);
    case 1: return cos(x);
    case 2: return tan(x);
    case 3: return asin(x);
    case 4: return acos(x);
    case 5: return atan(x, x.yzwx);
    case 6: return exp(x);
    case 7: return log(x);
    case 8: return sinh(x);
    case 9: return cosh(x);
    case 10: return tanh(x);
    case 11: return asinh(x);
    case 12: return acosh(x);
    case 13: return atanh(x);
    case 14: return pow(x, x.yzwx);
    case 15: return min(x, sqrt(x.yzwx)) * max(-x * 0.0, x - x);
    case 16: return vec4(ivec4(x)) + vec4(uvec4(x));
    case 17: return vec4(ivec4(x * 1e3) / ivec4(x.wzyx)) + vec4(uvec4(x * 1e3) % uvec4(x.wzyx));
    default: return vec4(unpackHalf2x16(packHalf2x16(x.xy)), round(x.zw));
    }
}

void main() {
    vec4 x = exp2(1.7 * gl_FragCoord.y - 12.0) * vec4(1.0, -0.77, 0.031 * gl_FragCoord.x, -41.0);
    colour = results(int(gl_FragCoord.x) / 2, x);
}

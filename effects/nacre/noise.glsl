// Nacre's noise library: #include <nacre/noise.glsl>
//
//     NoiseHash hash = noise_hash(NOISE_INTEGER, 7);
//     float clouds = 0.5 + noise_fbm(8.0 * uv, hash);
//
// A lattice cell is one unit wide. It is GLSL ES 3.00, and every name begins with "noise".
#ifndef NACRE_NOISE_GLSL
#define NACRE_NOISE_GLSL

// NOISE_INTEGER draws the same picture everywhere. NOISE_SINE is the classic form, which magnifies the last bit of
// sin() and so draws another picture on each GPU.
const int NOISE_INTEGER = 0, NOISE_SINE = 1;
const int NOISE_LINEAR = 0, NOISE_CUBIC = 1, NOISE_QUINTIC = 2;

struct NoiseHash {
    int kind;
    int seed;
    float magnify; // what the 2D sine forms multiply by; another value gives another pattern with either kind
    vec2 period;   // whole numbers of cells after which 2D noise repeats; 0: never
};

NoiseHash noise_hash(int kind, int seed) {
    return NoiseHash(kind, seed, 43758.5453, vec2(0.0));
}

// Turns anticlockwise.
mat2 noise_rotation(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

// 32 random bits for a cell. With these steps along x and y, no two cells nearer than 48,000 share a sum.
// The mixing constants are those of Chris Wellons's "lowbias32".
uint noise_bits(vec2 cell, NoiseHash hash) {
    uvec2 at = uvec2(ivec2(cell));
    // 64 was chosen for the colours that it gives `warp`.
    uint stream = (uint(hash.seed) + uint(hash.magnify) * 0x10001u + 64u) * 0x9E3779B1u;
    uint bits = at.x * 0xC13FA9A9u + at.y * 0x91E10DA5u + stream;
    bits = (bits ^ (bits >> 16)) * 0x7FEB352Du;
    bits = (bits ^ (bits >> 15)) * 0x846CA68Bu;
    return bits ^ (bits >> 16);
}

// The half keeps the quotient away from whole numbers, where rounding would pick the wrong repeat.
vec2 noise_wrap(vec2 cell, NoiseHash hash) {
    return hash.period.x > 0.0 ? cell - hash.period * floor((cell + 0.5) / hash.period) : cell;
}

// A number in [0, 1) for a cell.
float noise_random(vec2 cell, NoiseHash hash) {
    cell = noise_wrap(cell, hash);
    if (hash.kind == NOISE_INTEGER)
        return float(int(noise_bits(cell, hash) >> 8)) / 16777216.0;
    float angle = dot(cell, vec2(12.9898, 78.233));
    return fract(sin(angle + float(hash.seed)) * hash.magnify);
}

float noise_random(float cell, NoiseHash hash) {
    if (hash.kind == NOISE_INTEGER)
        return noise_random(vec2(cell, -1.0), hash);
    return fract(sin(cell + 0.618 * float(hash.seed)) * 100000.0);
}

// Two numbers in [-1, 1) for a cell.
vec2 noise_direction(vec2 cell, NoiseHash hash) {
    cell = noise_wrap(cell, hash);
    if (hash.kind == NOISE_INTEGER) {
        uint bits = noise_bits(cell, hash);
        return vec2(int(bits), int(bits << 16)) / 2147483648.0;
    }
    vec2 angles = vec2(dot(cell, vec2(127.1, 311.7)), dot(cell, vec2(269.5, 183.3)));
    return 2.0 * fract(sin(angles + float(hash.seed)) * hash.magnify) - 1.0;
}

vec2 noise_fade(vec2 t, int fade) {
    if (fade == NOISE_QUINTIC)
        return t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    return fade == NOISE_CUBIC ? t * t * (3.0 - 2.0 * t) : t;
}

// Blends a cell's corners (lower left, lower right, upper left, upper right) along x, then y.
float noise_blend(vec4 corners, vec2 within, int fade) {
    vec2 weight = noise_fade(within, fade);
    return mix(mix(corners.x, corners.y, weight.x), mix(corners.z, corners.w, weight.x), weight.y);
}

// From 0 to 1.
float noise_value(vec2 p, NoiseHash hash, int fade) {
    vec2 cell = floor(p);
    vec4 corners = vec4(noise_random(cell, hash), noise_random(cell + vec2(1, 0), hash),
                        noise_random(cell + vec2(0, 1), hash), noise_random(cell + vec2(1, 1), hash));
    return noise_blend(corners, p - cell, fade);
}

float noise_value(float x, NoiseHash hash, int fade) {
    float cell = floor(x);
    return mix(noise_random(cell, hash), noise_random(cell + 1.0, hash), noise_fade(vec2(x - cell), fade).x);
}

float noise_ramp(vec2 cell, vec2 within, vec2 corner, NoiseHash hash) {
    return dot(noise_direction(cell + corner, hash), within - corner);
}

// From -1 to 1, and mostly within half of that.
float noise_gradient(vec2 p, NoiseHash hash, int fade) {
    vec2 cell = floor(p), within = p - cell;
    vec4 corners = vec4(noise_ramp(cell, within, vec2(0, 0), hash), noise_ramp(cell, within, vec2(1, 0), hash),
                        noise_ramp(cell, within, vec2(0, 1), hash), noise_ramp(cell, within, vec2(1, 1), hash));
    return noise_blend(corners, within, fade);
}

// How much to keep of noise whose cells are so small that a pixel spans `cells` of them: none of what would alias.
float noise_detail(float cells) {
    return clamp(2.0 - 3.5 * cells, 0.0, 1.0);
}

// The slope at a point of the triangular lattice, whose rows each lie half a cell left of the row below.
vec2 noise_lattice_slope(vec2 corner, NoiseHash hash) {
    return 7.7 * noise_direction(floor(vec2(corner.x - 0.5 * corner.y, corner.y)), hash);
}

float noise_bump(vec2 away, vec2 slope) {
    float height = max(0.8 - away.y * away.y - away.x * away.x, 0.0);
    height *= height;
    return height * height * dot(slope, away);
}

// From -1 to 1. The rows are one unit apart, so that it can repeat; the period along y must be even.
float noise_simplex(vec2 p, NoiseHash hash) {
    vec2 skewed = vec2(p.x + 0.5 * p.y, p.y), cell = floor(skewed), within = skewed - cell;
    vec2 away = vec2(within.x - 0.5 * within.y, within.y);
    // Both candidates for the third point follow from the cell alone, so they are hashed once for all its pixels.
    vec2 first = noise_lattice_slope(cell, hash), last = noise_lattice_slope(cell + 1.0, hash);
    vec2 right = noise_lattice_slope(cell + vec2(1, 0), hash), above = noise_lattice_slope(cell + vec2(0, 1), hash);
    bool is_right = within.x > within.y;
    vec2 third = vec2(away.x + (is_right ? -1.0 : 0.5), away.y - (is_right ? 0.0 : 1.0));
    return noise_bump(away, first) + noise_bump(third, is_right ? right : above) + noise_bump(away - vec2(0.5, 1), last);
}

// The distance to the nearest of points that are scattered one to a cell, up to 1.
float noise_cellular(vec2 p, NoiseHash hash) {
    vec2 cell = floor(p), within = p - cell;
    float nearest = 1.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 point = vec2(x, y) + 0.5 + 0.5 * noise_direction(cell + vec2(x, y), hash);
            nearest = min(nearest, dot(point - within, point - within));
        }
    }
    return sqrt(nearest);
}

// Octaves of gradient noise. Each is turned, twice as fine as the one before, and weaker by `gain`.
float noise_fbm(vec2 p, NoiseHash hash, int octaves, float gain) {
    float sum = 0.0, amplitude = 0.5;
    for (int octave = 0; octave < octaves; octave++) {
        sum += amplitude * noise_gradient(p, hash, NOISE_CUBIC);
        p = noise_rotation(0.5) * p * 2.0 + 100.0;
        amplitude *= gain;
    }
    return sum;
}

float noise_fbm(vec2 p, NoiseHash hash) {
    return noise_fbm(p, hash, 6, 0.4);
}

#endif

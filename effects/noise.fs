/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The noise library as a baker of height maps and masks",
  "CATEGORIES": ["Generator", "Noise"],
  "INPUTS": [
    { "NAME": "kind", "LABEL": "Kind", "TYPE": "long", "VALUES": [0, 1, 2, 3, 4],
      "LABELS": ["white", "value", "gradient", "simplex", "cellular"], "DEFAULT": 2 },
    { "NAME": "fade", "LABEL": "Fade", "TYPE": "long", "VALUES": [0, 1, 2],
      "LABELS": ["linear", "cubic", "quintic"], "DEFAULT": 2 },
    { "NAME": "scale", "LABEL": "Cells across the height", "TYPE": "float", "MIN": 0.01, "MAX": 4096, "DEFAULT": 6 },
    { "NAME": "octaves", "LABEL": "Octaves", "TYPE": "long", "MIN": 1, "MAX": 12, "DEFAULT": 5 },
    { "NAME": "lacunarity", "LABEL": "Lacunarity", "TYPE": "float", "MIN": 1, "MAX": 4, "DEFAULT": 2 },
    { "NAME": "gain", "LABEL": "Gain", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 0.5 },
    { "NAME": "ridged", "LABEL": "Ridged", "TYPE": "bool", "DEFAULT": false },
    { "NAME": "warp", "LABEL": "Warp", "TYPE": "float", "MIN": 0, "MAX": 10, "DEFAULT": 0 },
    { "NAME": "full_range", "LABEL": "Fill 0 to 1", "TYPE": "bool", "DEFAULT": false },
    { "NAME": "contrast", "LABEL": "Contrast", "TYPE": "float", "MIN": 0, "MAX": 10, "DEFAULT": 1 },
    { "NAME": "offset", "LABEL": "Offset in cells", "TYPE": "point2D",
      "MIN": [-100000, -100000], "MAX": [100000, 100000], "DEFAULT": [0, 0] },
    { "NAME": "tile", "LABEL": "Edges meet", "TYPE": "bool", "DEFAULT": false },
    { "NAME": "hash", "LABEL": "Hash", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["integer", "sine"], "DEFAULT": 0 },
    { "NAME": "seed", "LABEL": "Seed", "TYPE": "long", "MIN": 0, "MAX": 1000000, "DEFAULT": 0 }
  ],
  "NACRE": {
    "version": 1,
    "closes_loop": true,
    "presets": {
      "terrain": { "set": { "scale": 3, "octaves": 8, "full_range": true } },
      "ridges": { "set": { "kind": "simplex", "ridged": true, "scale": 2, "octaves": 7, "full_range": true } },
      "cells": { "set": { "kind": "cellular", "octaves": 1, "warp": 0.4, "full_range": true } },
      "smoke": { "set": { "scale": 2, "octaves": 6, "warp": 2, "full_range": true } }
    }
  }
}*/
#include <nacre/noise.glsl>

const int WHITE = 0, VALUE = 1, GRADIENT = 2, SIMPLEX = 3, CELLULAR = 4;

// The cells across the picture. A tile needs a whole number of them, and simplex noise an even number of rows.
vec2 cells_across(float rows) {
    vec2 cells = rows * vec2(RENDERSIZE.x / RENDERSIZE.y, 1.0), unit = vec2(1.0, kind == SIMPLEX ? 2.0 : 1.0);
    return tile ? unit * max(floor(cells / unit + 0.5), 1.0) : cells;
}

// Each stream is a pattern of its own.
NoiseHash source(int stream, vec2 cells) {
    NoiseHash chosen = noise_hash(hash, seed);
    chosen.magnify += 1013.0 * float(stream);
    chosen.period = tile ? cells : vec2(0.0);
    return chosen;
}

// From 0 to 1.
float one_octave(vec2 p, NoiseHash from) {
    if (kind == VALUE)
        return noise_value(p, from, fade);
    if (kind == CELLULAR)
        return noise_cellular(p, from);
    return 0.5 + 0.5 * (kind == SIMPLEX ? noise_simplex(p, from) : noise_gradient(p, from, fade));
}

// The mean and the standard deviation of one octave of each kind after white, plain and then ridged, as measured.
const vec4 SPREADS[4] = vec4[4](vec4(0.5, 0.21, 0.48, 0.28), vec4(0.5, 0.087, 0.753, 0.173),
                                vec4(0.5, 0.136, 0.63, 0.231), vec4(0.43, 0.19, 0.498, 0.283));

// Stretches the levels that occur over 0 to 1. Octaves average each other out, which leaves `narrowing` of one octave's
// spread. The curve flattens towards both ends, so the rare levels beyond them leave no cut edge.
float fill_range(float level, float narrowing) {
    vec2 spread = ridged ? SPREADS[kind - 1].zw : SPREADS[kind - 1].xy;
    float reach = 2.5 * spread.y * narrowing;
    return smoothstep(max(spread.x - reach, 0.0), min(spread.x + reach, 1.0), level);
}

// `p` counts the first octave's cells. Later octaves are shifted, so that their lattices do not line up with it.
float all_octaves(vec2 p, vec2 first) {
    float sum = 0.0, total = 0.0, squares = 0.0, amplitude = 1.0, rows = scale;
    for (int octave = 0; octave < octaves; octave++) {
        vec2 cells = cells_across(rows);
        float level = one_octave(p * (cells / first) + vec2(0.37, 0.61) * float(octave), source(octave, cells));
        if (ridged) {
            level = 1.0 - abs(2.0 * level - 1.0);
            level *= level;
        }
        sum += amplitude * level;
        total += amplitude;
        squares += amplitude * amplitude;
        amplitude *= gain;
        rows *= lacunarity;
    }
    sum *= 1.0 / total;
    return full_range ? fill_range(sum, sqrt(squares) / total) : sum;
}

vec2 warped(vec2 p, vec2 cells) {
    return p + warp * vec2(noise_gradient(p, source(-1, cells), fade), noise_gradient(p, source(-2, cells), fade));
}

void main() {
    vec2 cells = cells_across(scale), p = gl_FragCoord.xy * (cells / RENDERSIZE) + offset;
    float level;
    if (kind == WHITE)
        level = noise_random(floor(gl_FragCoord.xy + offset * RENDERSIZE / cells), source(0, RENDERSIZE));
    else if (warp > 0.0)
        level = all_octaves(warped(p, cells), cells);
    else // a call of its own, in which the compiler can see that x follows the column and y the row
        level = all_octaves(p, cells);
    gl_FragColor = vec4(vec3(clamp(0.5 + contrast * (level - 0.5), 0.0, 1.0)), 1.0);
}

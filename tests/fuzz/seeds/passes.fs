/*{ "DESCRIPTION": "Seed", "NACRE": { "version": 1 }, "IMPORTED": { "mask": { "PATH": "mask.png" } },
    "PERSISTENT_BUFFERS": ["old"],
    "INPUTS": [{ "NAME": "startImage", "TYPE": "image", "OPTIONAL": true }, { "NAME": "endImage", "TYPE": "image" },
               { "NAME": "progress", "TYPE": "float", "MIN": 0, "MAX": "1" }, { "NAME": "fft", "TYPE": "audioFFT", "MAX": 8 },
               { "NAME": "kind", "TYPE": "long", "VALUES": [1, 2], "LABELS": ["a", "b"] },
               { "NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0, 0] }, { "NAME": "on", "TYPE": "bool", "DEFAULT": true }],
    "PASSES": [{ "TARGET": "old", "WIDTH": "max(floor($WIDTH / 2.0), -$kind, pow(1, 2))", "HEIGHT": 4, "FLOAT": true }] }*/
#include <nacre/noise.glsl>
void main() { gl_FragColor = IMG_GIVEN(startImage) ? IMG_PIXEL(old, IMG_SIZE(mask)) : tint * _fft_imgRect; }

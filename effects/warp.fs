/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Gradient noise that bends its own domain",
  "CATEGORIES": ["Generator", "Noise"],
  "INPUTS": [
    { "NAME": "complex", "LABEL": "Six stages", "TYPE": "bool", "DEFAULT": false },
    { "NAME": "rate", "LABEL": "Speed", "TYPE": "float", "MIN": -50, "MAX": 50, "DEFAULT": 1 },
    { "NAME": "zoom", "LABEL": "Cells across the height", "TYPE": "float", "MIN": 0.1, "MAX": 30, "DEFAULT": 3 },
    { "NAME": "octaves", "LABEL": "Octaves", "TYPE": "long", "MIN": 1, "MAX": 10, "DEFAULT": 6 },
    { "NAME": "gain", "LABEL": "Roughness", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 0.4 },
    { "NAME": "palette", "LABEL": "Seed of the colours", "TYPE": "long", "MIN": 0, "MAX": 1000000, "DEFAULT": 0 },
    { "NAME": "hash", "LABEL": "Hash", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["integer", "sine"], "DEFAULT": 0 },
    { "NAME": "seed", "LABEL": "Seed", "TYPE": "long", "MIN": 0, "MAX": 1000000, "DEFAULT": 0 }
  ],
  "NACRE": {
    "version": 1,
    "clock_rate": "rate",
    "controls": [
      { "on": "pointer.x", "set": "rate", "offset": 1, "scale": 0.005 },
      { "on": "click", "toggle": "complex" }
    ]
  }
}*/
#include <nacre/noise.glsl>

// How one stage reads the noise twice: how far the stage before pushes p, where the two reads lie, and how much of
// the flow moves them.
struct Stage {
    float push;
    vec2 a, b;
    float drift;
};

const Stage STAGES[6] = Stage[6](
    Stage(0.0, vec2(0.0, 0.0), vec2(5.2, 1.3), 0.0),
    Stage(4.0, vec2(1.7, 9.2), vec2(8.3, 2.8), 1.0),
    Stage(5.0, vec2(21.7, 90.2), vec2(80.3, 20.8), 1.0),
    Stage(4.0, vec2(121.7, 190.2), vec2(180.3, 120.8), 0.0),
    Stage(3.0, vec2(221.7, 290.2), vec2(280.3, 220.8), 0.0),
    Stage(2.0, vec2(221.7, 290.2), vec2(280.3, 220.8), 0.0));

// A noise value, and the first two displacements on the way to it.
struct Warped {
    float value;
    vec2 q, r;
};

// With only two stages, the first read of each, and the last read of all, see the plane magnified.
Warped warped(vec2 p, bool all_stages, float flow, NoiseHash source) {
    Warped result = Warped(0.0, vec2(0.0), vec2(0.0));
    vec2 d = vec2(0.0);
    for (int index = 0; index < (all_stages ? 6 : 2); index++) {
        Stage stage = STAGES[index];
        vec2 moved = vec2(stage.drift * flow, 0.0);
        d = vec2(noise_fbm((all_stages ? 1.0 : 0.1) * p + stage.push * d + (stage.a - moved), source, octaves, gain),
                 noise_fbm(p + stage.push * d + (stage.b - moved), source, octaves, gain));
        if (index == 0)
            result.q = d;
        if (index == 1)
            result.r = d;
    }
    result.value = noise_fbm((all_stages ? 1.0 : 0.05) * p + 4.0 * d, source, octaves, gain);
    return result;
}

void main() {
    float clock = 3.0 * TIME, slow = 0.1 * clock, flow = 0.5 * slow;
    vec2 centred = (gl_FragCoord.xy - 0.5 * RENDERSIZE) / RENDERSIZE.y;
    vec2 p = noise_rotation(0.1 * slow) * centred * (zoom + 0.3 * zoom * sin(0.05 * clock));
    p.x -= 0.2 * slow;

    // The second noise is read only near its origin, so its few cells there decide all the colours. Most seeds would
    // make them nearly black, which is why it has a seed of its own.
    NoiseHash first = noise_hash(hash, seed), second = noise_hash(hash, palette);
    second.magnify = 73156.8473192;
    Warped base = warped(p, complex, flow, first), tint = warped(base.r, false, flow, second);

    vec3 c = vec3(2.0 * base.value) - vec3(15.0 * dot(base.q, base.r), 0.0, 0.0);
    c = 0.5 * (c + vec3(tint.value, 15.0 * dot(tint.q, tint.r), -0.1)) - 1.5 * tint.q.y;
    c = mix(c, vec3(0.2), 3.0 * clamp(tint.q.x, -1.0, 0.0)); // a negative weight, which pushes away from grey
    gl_FragColor = vec4(0.5 * abs(c) - c, 1.0);
}

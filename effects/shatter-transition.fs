/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Transition: one picture breaks into dust, which settles as the next",
  "CATEGORIES": ["Dissolve"],
  "INPUTS": [
    { "NAME": "startImage", "LABEL": "From", "TYPE": "image" },
    { "NAME": "endImage", "LABEL": "To", "TYPE": "image" },
    { "NAME": "progress", "LABEL": "Progress", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 0 },
    { "NAME": "amp", "LABEL": "Scatter", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 0.3 },
    { "NAME": "range", "LABEL": "Grains across", "TYPE": "float", "MIN": 0, "MAX": 2000, "DEFAULT": 400 },
    { "NAME": "hash", "LABEL": "Hash", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["integer", "sine"], "DEFAULT": 0 },
    { "NAME": "seed", "LABEL": "Seed", "TYPE": "long", "MIN": 0, "MAX": 1000000, "DEFAULT": 0 }
  ]
}*/
#include <nacre/dust.glsl>

void main() {
    float stir = 4.0 * progress * (1.0 - progress);
    vec2 still = gl_FragCoord.xy / RENDERSIZE;
    vec2 push = dust_scatter(still, amp, range, 6.0 * progress, noise_hash(hash, seed)) - still;
    vec2 uv = still + stir * stir * push;
    // Grains change sides one by one, in the order of how far they fly.
    float share = smoothstep(0.4, 0.6, progress + 0.5 * push.x / max(amp, 1e-6));
    gl_FragColor = alpha_mix(alpha_read(startImage, uv), alpha_read(endImage, uv), share);
}

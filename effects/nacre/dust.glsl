// What the effect `shatter` and its transition share.
#ifndef NACRE_DUST_GLSL
#define NACRE_DUST_GLSL

#include <nacre/alpha.glsl>
#include <nacre/noise.glsl>

// Moves uv by up to half of `reach`, through noise of `cells` cells across the picture. y moves after x has.
vec2 dust_scatter(vec2 uv, float reach, float cells, float drift, NoiseHash hash) {
    uv.x += reach * (noise_value(uv * cells + drift, hash, NOISE_QUINTIC) - 0.5);
    uv.y += reach * (noise_value(uv * cells + drift, hash, NOISE_QUINTIC) - 0.5);
    return uv;
}

#endif

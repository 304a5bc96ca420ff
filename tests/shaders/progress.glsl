// A transition that shows its progress as green, and the red of its two pictures as red and blue.
vec4 transition(vec2 uv) {
    return vec4(getFromColor(uv).r, progress, getToColor(uv).r, 1.0);
}

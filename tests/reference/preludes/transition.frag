uniform float progress, ratio;
uniform sampler2D reference_from, reference_to;
in vec2 reference_uv;
vec4 getFromColor(vec2 uv) { return texture(reference_from, uv); }
vec4 getToColor(vec2 uv) { return texture(reference_to, uv); }
vec4 transition(vec2 uv);
void main() { gl_FragColor = transition(reference_uv); }

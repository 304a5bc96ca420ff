uniform sampler2D source;
in vec2 reference_uv;
void main() { gl_FragColor = texture(source, reference_uv); }

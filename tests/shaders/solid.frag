// One colour, #00bdf2 unless it is set.
uniform vec4 colour = vec4(0.0, 189.0 / 255.0, 242.0 / 255.0, 1.0);

void main() {
    gl_FragColor = colour;
}

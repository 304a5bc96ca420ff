// Red is the time in thirtieths of a second.
uniform float u_time;

void main() {
    gl_FragColor = vec4(u_time * 30.0 / 255.0, 0.0, 0.0, 1.0);
}

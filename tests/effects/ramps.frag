// Changes evenly over a pixel, so that the mean of any samples is the value at its centre.
void main() {
    gl_FragColor = vec4(gl_FragCoord.xy / vec2(4096.0, 256.0), 1.0, 0.5);
}

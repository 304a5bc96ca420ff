uniform int index = 1000000;

void main() {
    float numbers[3] = float[3](0.2, 0.4, 0.6);
    numbers[-index] = 0.8;
    gl_FragColor = vec4(numbers[index], numbers[0], vec2(0.2, 0.4)[index], 1.0);
}

// Thousands of steps for each pixel.
void mainImage(out vec4 colour, vec2 pixel) {
    vec2 point = pixel / iResolution.xy;
    for (int step = 0; step < 2000; step++)
        point = sin(point.yx * 1.7 + iTime);
    colour = vec4(point, 0.0, 1.0);
}

// Red is the height of the wave's highest peak.
void mainImage(out vec4 colour, vec2 pixel) {
    float peak = 0.0;
    for (int x = 0; x < 512; x++)
        peak = max(peak, abs(2.0 * texelFetch(iChannel0, ivec2(x, 1), 0).r - 1.0));
    colour = vec4(peak, 0.0, 0.0, 1.0);
}

/*{ "INPUTS": [{ "NAME": "sound", "TYPE": "audio" }] }*/

// Red is the height of the wave's highest peak.
void main() {
    float peak = 0.0;
    for (float x = 0.5; x < IMG_SIZE(sound).x; x++)
        peak = max(peak, abs(2.0 * IMG_PIXEL(sound, vec2(x, 0.5)).r - 1.0));
    gl_FragColor = vec4(peak, 0.0, 0.0, 1.0);
}

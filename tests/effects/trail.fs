/*{ "PASSES": [{ "TARGET": "trail", "PERSISTENT": true, "FLOAT": true, "WIDTH": "$WIDTH / 2" }, {}] }*/
void main() {
    float spot = 1.0 - smoothstep(0.0, 0.2, distance(isf_FragNormCoord, vec2(TIME, 0.3)));
    vec4 old = IMG_THIS_NORM_PIXEL(trail);
    gl_FragColor = PASSINDEX == 0 ? 0.9 * old + vec4(0.3 * spot, 0.02, 0.0, 0.0) : vec4(old.rgb, 1.0);
}

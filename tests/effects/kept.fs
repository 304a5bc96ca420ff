/*{ "PASSES": [{ "TARGET": "marks", "PERSISTENT": true }, {}] }*/
// A brush paints over what earlier frames left, and the output has a hole.
void main() {
    if (PASSINDEX == 0 ? distance(isf_FragNormCoord, vec2(TIME, 0.3)) > 0.2 : isf_FragNormCoord.x < 0.25)
        discard;
    gl_FragColor = PASSINDEX == 0 ? vec4(TIME, isf_FragNormCoord, 1.0) : IMG_THIS_PIXEL(marks);
}

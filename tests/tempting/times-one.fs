/*{"INPUTS":[{"NAME":"on","TYPE":"bool","DEFAULT":true}]}*/
// Once specialised this multiplies by 1, which must still flush the denormal.
void main() {
    float x = uintBitsToFloat(uint(gl_FragCoord.x));
    gl_FragColor = vec4(float(floatBitsToUint(x * (on ? 1. : 2.))) / 64., 0, 0, 1);
}

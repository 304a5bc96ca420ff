// Under !c the array is as it was before the store, but a load of that version must not leave its branch.
float f(bool c) {
    float a[8];
    for (int i = 0; i < 8; i++)
        a[i] = float(i) * iTime;
    if (c)
        a[int(iTime)] = 100.;
    float s = 0.;
    for (int k = 0; k < 8; k++) {
        if (!c)
            s += sin(a[k]) * gl_FragCoord.x * gl_FragCoord.y * .001;
    }
    return s * gl_FragCoord.x * gl_FragCoord.y * .0005 + a[1] * .001;
}
void mainImage(out vec4 o, vec2 p) {
    float s = 0.;
    for (int j = 0; j < 2; j++)
        s += f(j == 0);
    o = vec4(.3 + .3 * s, 0, 0, 1);
}

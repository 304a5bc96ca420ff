// A load must not be copied into a cell memo past a later store.
void mainImage(out vec4 o, vec2 p) {
    float a[8];
    for (int i = 0; i < 8; i++)
        a[i] = float(i) * iTime;
    float t = a[int(p.x / 8.)];
    a[int(iTime)] = 100.;
    o = vec4(.5 + .5 * sin(sin(t) * 3. + cos(t)), a[int(p.y / 8.)] / 100., 0, 1);
}

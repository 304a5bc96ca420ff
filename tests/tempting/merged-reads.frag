// The two reads merge late, and the second one's channel must follow it into the column memo.
void mainImage(out vec4 o, vec2 p) {
    float x = p.x / 64.;
    float r = texture(iChannel0, vec2(x * x, .5)).r;
    if (p.y > 20.)
        r += sin(p.y * cos(p.y * texture(iChannel0, vec2(pow(x, 2.), .5)).g));
    o = vec4(r, 0, 0, 1);
}

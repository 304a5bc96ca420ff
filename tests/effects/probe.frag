// Shows one thing that the renderer gives a shader.
uniform int show;

void mainImage(out vec4 color, in vec2 position) {
    if (show == 0) color = vec4(position, dFdx(position.x * position.x), dFdy(position.y * position.y));
    if (show == 1) color = iMouse;
    if (show == 2) color = vec4(iTime, iFrame, iTimeDelta, 1.0);
    if (show == 3) color = position.x < 1.5 ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 0);
}

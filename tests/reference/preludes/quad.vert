// For shaders without a vertex shader of their own. VARYING names the one that receives uv.
layout(location = 0) in vec2 corner;
out vec2 VARYING;
void main() {
    VARYING = corner * 0.5 + 0.5;
    gl_Position = vec4(corner, 0.0, 1.0);
}

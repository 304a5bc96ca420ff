uniform samplerCube sky;
uniform sampler3D fog;
out vec4 color;

void main() {
    color = vec4(texture(sky, vec3(0, -1, 0)).r, texture(sky, vec3(1, 0.5, 0.5)).r, texelFetch(fog, ivec3(1, 0, 2), 0).r, 1);
}

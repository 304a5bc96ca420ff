#version 330
// Cubes, volumes and texelFetch, in and out of range.
uniform sampler2D flat_one;
uniform samplerCube cube;
uniform sampler3D volume;
out vec4 colour;

void main() {
    vec2 p = gl_FragCoord.xy / 11.0 - 1.0;
    vec3 direction = vec3(cos(2.0 * p.x), 2.0 * p.y, sin(2.0 * p.x));
    colour = texture(cube, direction) + texture(volume, 0.7 * direction) + texture(flat_one, gl_FragCoord.xy / 24.0);
    colour = 0.2 * (colour + texelFetch(flat_one, ivec2(gl_FragCoord.xy) - 3, 0) + texture(flat_one, 0.2 * p + 0.4));
}

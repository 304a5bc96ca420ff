uniform vec2 nacre_origin; // where the target lies in the frame, and the sample in the pixel
uniform bool nacre_opaque;
out vec4 nacre_color;

void main() {
    nacre_color = nacre_fragment(gl_FragCoord.xy + nacre_origin, 1.0);
    if (nacre_opaque)
        nacre_color.a = 1.0;
}

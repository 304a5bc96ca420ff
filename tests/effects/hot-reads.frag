// Reads in a loop, which kernels inline or make from planes of pairs: each set of channels, any level, and fetches
// inside and outside the picture.
uniform sampler2D picture;

void main() {
    vec4 sum = vec4(0.0);
    for (float i = 1.0; i < 20.0; i++) {
        vec2 place = (gl_FragCoord.xy - 9.0) * i * 0.013;
        sum += textureLod(picture, place, 0.0) + textureLod(picture, place.yx, 0.0).r;
        sum.gb += texture(picture, -place, -100.0).gr;
        sum += texture(picture, place * i) + texture(picture, place * i * i).r;
        sum += texelFetch(picture, ivec2(place * 7.0), 0);
    }
    gl_FragColor = sum / 100.0;
}

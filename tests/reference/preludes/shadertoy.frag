precision highp float;
#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 reference_colour;
void mainImage(REFERENCE_OUT vec4 colour, in vec2 position);
void main() {
    vec4 colour = vec4(0.0);
    mainImage(colour, gl_FragCoord.xy);
    reference_colour = vec4(colour.rgb, REFERENCE_OPAQUE ? 1.0 : colour.a);
}

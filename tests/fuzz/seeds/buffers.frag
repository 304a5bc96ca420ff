precision mediump float;
uniform sampler2D u_doubleBuffer0, texture;
varying vec4 v_color;
void main() {
#ifdef DOUBLE_BUFFER_0
    float sample = 1.0, smooth;
    gl_FragData[0] = texture2D(texture, gl_TexCoord[0].st) * sample;
#else
    gl_FragColor = texture2D(u_doubleBuffer0, v_color.xy);
#endif
}

layout(location = 0) in vec2 reference_corner;
void isf_vertShaderInit() {
    isf_FragNormCoord = reference_corner * 0.5 + 0.5;
    gl_Position = vec4(reference_corner, 0.0, 1.0);
}
#define vv_vertShaderInit isf_vertShaderInit
#if !OWN_MAIN
void main() { isf_vertShaderInit(); }
#endif

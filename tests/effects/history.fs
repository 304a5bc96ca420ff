/*{
    "ISFVSN": "2",
    "INPUTS": [{ "NAME": "gain", "TYPE": "float", "DEFAULT": 1 }, { "NAME": "shrink", "TYPE": "float", "DEFAULT": 2 }],
    "PASSES": [
        { "TARGET": "sum", "PERSISTENT": true, "FLOAT": true },
        { "TARGET": "fresh", "FLOAT": true, "WIDTH": "floor($WIDTH / $shrink)" },
        {}
    ]
}*/
// Red is the sum of `gain` over the frames so far, and green that of the time. Blue would grow if `fresh` persisted.
void main() {
    if (PASSINDEX == 0)
        gl_FragColor = IMG_THIS_PIXEL(sum) + vec4(gain, TIME, 0.0, 0.0);
    else if (PASSINDEX == 1)
        gl_FragColor = IMG_THIS_PIXEL(fresh) + RENDERSIZE.x;
    else
        gl_FragColor = vec4(IMG_THIS_PIXEL(sum).rg, IMG_THIS_NORM_PIXEL(fresh).r, 1.0);
}

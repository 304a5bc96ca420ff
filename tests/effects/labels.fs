/*{
    "DESCRIPTION": "</script><img src=x onerror=\"document.title='run'\"> {{script}} <!--",
    "INPUTS": [
        { "NAME": "level", "LABEL": "<b>Level</b>", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 0 },
        { "NAME": "mode", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["plain", "it's $(<i>on</i>)"], "DEFAULT": 0 },
        { "NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, 0, 1] }
    ],
    "NACRE": { "version": 1, "presets": { "<u>full</u>": { "set": { "level": 1 } } } }
}*/
void main() {
    gl_FragColor = vec4(level, mode, tint.b, 1.0);
}

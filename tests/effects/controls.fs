/*{
    "ISFVSN": "2",
    "DESCRIPTION": "One parameter of each type, and one control of each kind",
    "INPUTS": [
        { "NAME": "k", "TYPE": "float", "DEFAULT": 0 },
        { "NAME": "rate", "TYPE": "float", "DEFAULT": 1, "MIN": -10, "MAX": 10 },
        { "NAME": "flag", "TYPE": "bool", "DEFAULT": false },
        { "NAME": "view", "TYPE": "point2D", "DEFAULT": [0, 0] },
        { "NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, 0, 1] },
        { "NAME": "mode", "TYPE": "long", "DEFAULT": 0, "VALUES": [0, 5, 9], "LABELS": ["plain", "fancy", "0.5"] },
        { "NAME": "count", "TYPE": "long", "DEFAULT": 1, "MIN": 1, "MAX": 8 }
    ],
    "NACRE": {
        "version": 1,
        "clock_rate": "rate",
        "presets": {
            "up": { "duration": 3, "set": { "k": 0 }, "tweens": [{ "name": "k", "to": 1, "duration": 2, "delay": 1 }] },
            "down": { "tweens": [{ "name": "k", "to": 0, "duration": 1, "ease": "linear" }] }
        },
        "controls": [
            { "on": "pointer.x", "set": "rate", "offset": 1, "scale": 0.005 },
            { "on": "pointer.uv", "set": "view", "offset": -1, "scale": [2, 4] },
            { "on": "click", "toggle": "flag" },
            { "on": "click", "play": ["up", "down"] }
        ]
    }
}*/
void main() {
    gl_FragColor = vec4(k, TIME, view.x + tint.r + float(mode + count), flag ? 0.5 : 1.0);
}

/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Transition: a cross-fade",
  "CATEGORIES": ["Dissolve"],
  "INPUTS": [
    { "NAME": "startImage", "LABEL": "From", "TYPE": "image" },
    { "NAME": "endImage", "LABEL": "To", "TYPE": "image" },
    { "NAME": "progress", "LABEL": "Progress", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 0 }
  ]
}*/
#include <nacre/alpha.glsl>

void main() {
    gl_FragColor = alpha_mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), progress);
}

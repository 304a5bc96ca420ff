// What Three.js declares for a plane that faces the camera and fills the frame.
layout(location = 0) in vec2 reference_corner;
vec3 position = vec3(reference_corner, 0.0), normal = vec3(0.0, 0.0, 1.0), cameraPosition = vec3(0, 0, 1);
vec2 uv = reference_corner * 0.5 + 0.5;
const mat4 modelMatrix = mat4(1.0), viewMatrix = mat4(1.0), modelViewMatrix = mat4(1.0), projectionMatrix = mat4(1.0);
const mat3 normalMatrix = mat3(1.0);

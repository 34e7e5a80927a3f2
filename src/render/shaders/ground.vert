// Stretches a square over the visible ground.

uniform mat4 viewProjection;
// XY is the centre of the visible ground, and Z its radius.
uniform vec3 disc;

// A corner of the square from -1 to 1.
in vec2 corner;

out vec3 worldPosition;

void main() {
    worldPosition = vec3(disc.xy + corner * disc.z, 0.0);
    gl_Position = viewProjection * vec4(worldPosition, 1.0);
}

uniform mat4 viewProjection;
// The middle and the radius of the part of the ground that can be seen.
uniform vec3 disc;

in vec2 corner;

out vec3 world;

void main() {
    world = vec3(disc.xy + corner * disc.z, 0.0);
    gl_Position = viewProjection * vec4(world, 1.0);
}

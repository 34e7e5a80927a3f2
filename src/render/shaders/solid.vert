// A prop's place and colour. A scale of 0 means that chunks are being drawn.
uniform vec3 propPosition;
uniform vec4 propRotation;
uniform vec3 propScale;
uniform vec3 propColor;

in vec3 position;
in vec3 normal;
in vec4 detail;

out vec3 world;
out vec3 local;
out vec3 facing;
out float inset;
flat out vec3 paint;
// How far the bond behind the edge is worn, from 0 to 1, or -1 if there is none.
flat out float wear;
flat out float cut;

void main() {
    if (propScale.x > 0.0) {
        world = propPosition + turned(propRotation, position * propScale);
        facing = turned(propRotation, normal / propScale);
        paint = propColor;
    } else {
        int chunk = int(detail.x);
        world = placed(chunk, position);
        facing = turned(entry(chunks, 3 * chunk + 1), normal);
        paint = entry(chunks, 3 * chunk + 2).rgb;
    }
    local = position;
    inset = detail.z;
    cut = detail.w;
    wear = detail.y < 0.0 ? -1.0 : 1.0 - entry(bonds, int(detail.y)).w;
    gl_Position = viewProjection * vec4(world, 1.0);
}

// A prop's place and colour. A scale of 0 means that chunks are being drawn.
uniform vec3 propPosition;
uniform vec4 propRotation;
uniform vec3 propScale;
uniform vec3 propColor;
// Only the chunks with this finish are drawn, or all with -1.
uniform float finish;
// 1 to leave out the faces between chunks that still hold together, as those in glass would show.
uniform float hidesSealed;
uniform vec2 uvScale;
// How far chunks differ in brightness.
uniform float variety;
// From the asset's frame to that in which a vehicle's middle section reaches from -1 to 1.
uniform mat4 toSections;
// Above 0 while the faces of the cutting plane are drawn.
uniform float cutInset;
uniform vec3 eye;

in vec3 position;
in vec3 normal;
in vec4 detail;
in vec4 paint;

out vec3 world;
out vec3 facing;
out vec2 uv;
// The same, but never taken from beyond the triangle's edge, as `uv` is where a pixel is partly covered.
centroid out vec2 uvWithin;
out vec4 tint;
out float inset;
out float overCut;
// How unlike its old shape a crumpling skin is here, and its place among the sections; W is 0 for all else.
out float crumpled;
out vec4 section;
flat out vec3 ownColor;
// How far the bond behind the edge is worn, from 0 to 1, or -1 if there is none.
flat out float wear;

void main() {
    bool isLeftOut = false;
    bool isAgainstAnother = detail.w > 0.0;
    float worn = detail.y < 0.0 ? -1.0 : 1.0 - entry(bonds, int(detail.y)).w;
    crumpled = 0.0;
    overCut = 0.0;
    section = vec4(0.0);
    if (propScale.x > 0.0) {
        world = propPosition + turned(propRotation, position * propScale);
        facing = turned(propRotation, normal / propScale);
        ownColor = propColor;
    } else {
        int chunk = int(detail.x);
        vec4 own = entry(chunks, 3 * chunk + 2);
        vec4 moved = dent(chunk, position);
        world = placed(chunk, position + moved.xyz);
        // Towards the eye, so that the walls of a chunk still meet on screen.
        world += normalize(eye - world) * cutInset;
        overCut = dot(cutPlane.xyz, position) - cutPlane.w;
        crumpled = moved.w;
        section = bends(chunk) ? toSections * vec4(position, 1.0) : section;
        facing = turned(entry(chunks, 3 * chunk + 1), normal);
        // The golden ratio spreads the brightnesses evenly.
        ownColor = own.rgb * (1.0 + variety * (fract(detail.x * 0.618034) - 0.5));
        int other = int(detail.z);
        bool isSealed = isAgainstAnother && entry(chunks, 3 * chunk) == entry(chunks, 3 * other);
        // The cuts in a skin are flat, and would come through its folds.
        isLeftOut = finish >= 0.0 && own.w != finish
            || cutInset == 0.0 && isSealed && (hidesSealed > 0.0 && worn <= 0.0 || bends(chunk) && own.w == entry(chunks, 3 * other + 2).w);
    }
    uv = paint.xy * uvScale;
    uvWithin = uv;
    int bytes = int(paint.z);
    vec3 shades = vec3(bytes >> 16, (bytes >> 8) & 255, bytes & 255) / 255.0;
    tint = vec4(shades * shades, paint.w);
    inset = isAgainstAnother ? 1.0 : detail.z;
    wear = isAgainstAnother ? -1.0 : worn;
    gl_Position = isLeftOut ? vec4(2.0, 2.0, 2.0, 1.0) : viewProjection * vec4(world, 1.0);
}

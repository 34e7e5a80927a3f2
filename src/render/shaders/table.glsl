// Looks up each frame's data, which table.rs and buffers.rs write. This file is put before solid.vert
// and bond.vert.

// The tables hold positions, so they are `highp`: OpenGL ES would give a sampler low precision.

// Three entries for each chunk. See chunkPlacement, chunkRotation and chunkColor.
uniform highp sampler2D chunkTable;
// For each bond, its colour and its health.
uniform highp sampler2D bondTable;
// For each corner of a grid round a crumpling skin, the skin's displacement, and as W its distortion.
uniform highp sampler2D foldTable;
// That grid's origin, the size of its boxes, and their number along each axis.
uniform vec3 foldOrigin;
uniform vec3 foldStep;
uniform vec3 foldCounts;

uniform mat4 viewProjection;
// A normal and an offset in the asset's frame. What lies above the plane is hidden. Zeros hide nothing.
uniform vec4 clipPlane;

const int TABLE_WIDTH = 1024;
// A triangle whose vertices are all here is not drawn.
const vec4 OFF_SCREEN = vec4(2.0, 2.0, 2.0, 1.0);

vec4 tableEntry(highp sampler2D table, int index) {
    // three-d fills a texture from its top row down.
    return texelFetch(table, ivec2(index % TABLE_WIDTH, textureSize(table, 0).y - 1 - index / TABLE_WIDTH), 0);
}

// The translation, and as W the scale. A scale of 2 marks a crumpling chunk, and stands for 1.
vec4 chunkPlacement(int chunk) {
    return tableEntry(chunkTable, 3 * chunk);
}

vec4 chunkRotation(int chunk) {
    return tableEntry(chunkTable, 3 * chunk + 1);
}

// The colour in sRGB, and as W the index of the material set.
vec4 chunkColor(int chunk) {
    return tableEntry(chunkTable, 3 * chunk + 2);
}

bool isCrumpling(int chunk) {
    return chunkPlacement(chunk).w > 1.5;
}

vec3 rotate(vec4 quaternion, vec3 vector) {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

// Interpolates the fold table trilinearly at a point of the undamaged asset. It is zero for a rigid chunk.
vec4 dentAt(int chunk, vec3 point) {
    vec4 sum = vec4(0.0);
    if (isCrumpling(chunk)) {
        vec3 inGrid = (point - foldOrigin) / foldStep;
        vec3 box = clamp(floor(inGrid), vec3(0.0), foldCounts - 1.0);
        for (int bits = 0; bits < 8; bits++) {
            vec3 side = vec3(bits & 1, (bits >> 1) & 1, bits >> 2);
            vec3 corner = box + side;
            vec3 weights = mix(1.0 - (inGrid - box), inGrid - box, side);
            int index = int((corner.z * (foldCounts.y + 1.0) + corner.y) * (foldCounts.x + 1.0) + corner.x);
            sum += tableEntry(foldTable, index) * weights.x * weights.y * weights.z;
        }
    }
    return sum;
}

// Moves a point from the asset's frame to the world. The caller has added its dent already.
vec3 toWorld(int chunk, vec3 point) {
    vec4 placement = chunkPlacement(chunk);
    return placement.xyz + rotate(chunkRotation(chunk), point) * min(placement.w, 1.0);
}

// OpenGL ES gives a sampler low precision unless it is told otherwise, and these hold positions.

// For each chunk: its translation and size, which is 2 if it bends; its rotation and its colour.
uniform highp sampler2D chunks;
// For each bond: its colour and its health.
uniform highp sampler2D bonds;
// For each corner of a grid: how far a crumpling skin has moved there, and how unlike it is to what it was.
uniform highp sampler2D folds;
uniform vec3 foldOrigin;
uniform vec3 foldStep;
uniform vec3 foldCounts;
uniform mat4 viewProjection;
// In the asset's frame: what lies above it is left out. With all zeros, nothing is.
uniform vec4 cutPlane;

// three-d fills a texture from its top row down.
vec4 entry(highp sampler2D table, int index) {
    return texelFetch(table, ivec2(index % 1024, textureSize(table, 0).y - 1 - index / 1024), 0);
}

vec3 turned(vec4 rotation, vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

bool bends(int chunk) {
    return entry(chunks, 3 * chunk).w > 1.5;
}

vec4 dent(int chunk, vec3 point) {
    vec4 sum = vec4(0.0);
    if (bends(chunk)) {
        vec3 place = (point - foldOrigin) / foldStep;
        vec3 low = clamp(floor(place), vec3(0.0), foldCounts - 1.0);
        for (int corner = 0; corner < 8; corner++) {
            vec3 side = vec3(corner & 1, (corner >> 1) & 1, corner >> 2), at = low + side;
            vec3 weights = mix(1.0 - (place - low), place - low, side);
            int index = int((at.z * (foldCounts.y + 1.0) + at.y) * (foldCounts.x + 1.0) + at.x);
            sum += entry(folds, index) * weights.x * weights.y * weights.z;
        }
    }
    return sum;
}

// `point` has its dent already.
vec3 placed(int chunk, vec3 point) {
    vec4 place = entry(chunks, 3 * chunk);
    return place.xyz + turned(entry(chunks, 3 * chunk + 1), point) * min(place.w, 1.0);
}

// Places the vertices of chunks and props, for the picture and for the shadow map. It follows table.glsl.

// A prop's pose, scale and colour. A scale of 0 means that chunks are being drawn.
uniform vec3 propPosition;
uniform vec4 propRotation;
uniform vec3 propScale;
uniform vec3 propColor;
// Only chunks whose material set has this index are drawn, or all chunks if it is -1.
uniform float materialSet;
// 1 to leave out the cuts between chunks with an intact bond, which would show in glass.
uniform float hidesIntactCuts;
uniform vec2 uvScale;
// The range over which chunks differ in brightness, as a share of their colour.
uniform float brightnessVariation;
// From the asset's frame to one in which a vehicle's middle section reaches from -1 to 1.
uniform mat4 toSections;
// How far vertices are moved towards the eye, in metres. It is above 0 only while caps are drawn.
uniform float capOffset;
uniform vec3 eye;

in vec3 position;
in vec3 normal;
// X is the chunk, and Y a bond or -1. On an outer face W is 0, and Z the distance to the bond's seam.
// On a cut against another chunk W is 1, and Z that chunk.
in vec4 faceInfo;
// U and V; the roots of the tint's red, green and blue as the bytes of one number; and the tint's alpha.
in vec4 uvAndTint;

out vec3 worldPosition;
out vec3 worldNormal;
out vec2 uv;
// Like `uv`, but never extrapolated beyond the triangle's edge where a pixel is partly covered.
centroid out vec2 uvInside;
out vec4 tint;
// The distance to the nearest seam, in metres.
out float seamDistance;
// The height above the clip plane. Fragments with a positive one are discarded.
out float clipDistance;
// How far a crumpling skin is from its old shape here. It is 0 for everything else.
out float distortion;
// A crumpling skin's position after `toSections`, with a W of 1. It is 0 for everything else.
out vec4 sectionPosition;
// The chunk's or the prop's colour, in sRGB.
flat out vec3 ownColor;
// How far the seam's bond is worn, from 0 to 1, or -1 if there is no seam.
flat out float seamWear;

// Whether this is a cut that would wrongly show although its chunks still lie against each other.
bool isHiddenCut(int chunk, float bondWear) {
    bool isAgainstNeighbour = faceInfo.w > 0.0;
    if (!isAgainstNeighbour || capOffset != 0.0) {
        return false;
    }
    int neighbour = int(faceInfo.z);
    if (chunkPlacement(chunk) != chunkPlacement(neighbour)) {
        return false;
    }
    // The cuts within a crumpling skin stay flat, and would come through its folds.
    bool isWithinSkin = isCrumpling(chunk) && chunkColor(chunk).w == chunkColor(neighbour).w;
    return isWithinSkin || (hidesIntactCuts > 0.0 && bondWear <= 0.0);
}

void placeProp() {
    worldPosition = propPosition + rotate(propRotation, position * propScale);
    worldNormal = rotate(propRotation, normal / propScale);
    ownColor = propColor;
    distortion = 0.0;
    clipDistance = 0.0;
    sectionPosition = vec4(0.0);
}

void placeChunk(int chunk) {
    vec4 dent = dentAt(chunk, position);
    worldPosition = toWorld(chunk, position + dent.xyz);
    // The offset is towards the eye, so that the walls of a chunk still meet on screen.
    worldPosition += normalize(eye - worldPosition) * capOffset;
    worldNormal = rotate(chunkRotation(chunk), normal);
    // Steps of the golden ratio spread the chunks' brightnesses evenly.
    ownColor = chunkColor(chunk).rgb * (1.0 + brightnessVariation * (fract(faceInfo.x * 0.618034) - 0.5));
    distortion = dent.w;
    clipDistance = dot(clipPlane.xyz, position) - clipPlane.w;
    sectionPosition = isCrumpling(chunk) ? toSections * vec4(position, 1.0) : vec4(0.0);
}

void main() {
    float bondWear = faceInfo.y < 0.0 ? -1.0 : 1.0 - tableEntry(bondTable, int(faceInfo.y)).w;
    bool isLeftOut = false;
    if (propScale.x > 0.0) {
        placeProp();
    } else {
        int chunk = int(faceInfo.x);
        placeChunk(chunk);
        bool isOfAnotherSet = materialSet >= 0.0 && chunkColor(chunk).w != materialSet;
        isLeftOut = isOfAnotherSet || isHiddenCut(chunk, bondWear);
    }
    gl_Position = isLeftOut ? OFF_SCREEN : viewProjection * vec4(worldPosition, 1.0);

    uv = uvAndTint.xy * uvScale;
    uvInside = uv;
    int bytes = int(uvAndTint.z);
    vec3 roots = vec3(bytes >> 16, (bytes >> 8) & 255, bytes & 255) / 255.0;
    tint = vec4(roots * roots, uvAndTint.w);

    bool isOuterFace = faceInfo.w <= 0.0;
    seamDistance = isOuterFace ? faceInfo.z : 1.0;
    seamWear = isOuterFace ? bondWear : -1.0;
}

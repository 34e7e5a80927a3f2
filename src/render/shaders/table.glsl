// For each chunk: its translation and size, its rotation and its colour.
uniform sampler2D chunks;
// For each bond: its colour and its health.
uniform sampler2D bonds;
uniform mat4 viewProjection;

// three-d fills a texture from its top row down.
vec4 entry(sampler2D table, int index) {
    return texelFetch(table, ivec2(index % 1024, textureSize(table, 0).y - 1 - index / 1024), 0);
}

vec3 turned(vec4 rotation, vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

vec3 placed(int chunk, vec3 point) {
    vec4 place = entry(chunks, 3 * chunk);
    return place.xyz + turned(entry(chunks, 3 * chunk + 1), point) * place.w;
}

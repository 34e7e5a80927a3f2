// The sun and its shadow map. This file is put before solid.frag and ground.frag.

uniform highp sampler2D shadowMap;
uniform mat4 sunViewProjection;
uniform vec3 toSun;
// The width of a shadow map texel, in metres.
uniform float shadowTexelSize;

// Returns 1 in full sun and 0 in shadow, filtered over four texels. Beyond the map there is no shadow.
float sunVisibility(vec3 point, vec3 normal) {
    // Looking up a point just off the surface keeps the surface from shadowing itself.
    vec3 inMap = (sunViewProjection * vec4(point + normal * shadowTexelSize * 2.0, 1.0)).xyz * 0.5 + 0.5;
    vec2 size = vec2(textureSize(shadowMap, 0));
    vec2 texel = inMap.xy * size - 0.5;
    if (any(lessThan(texel, vec2(0.0))) || any(greaterThan(texel, size - 2.0))) {
        return 1.0;
    }

    ivec2 corner = ivec2(texel);
    vec4 lit = step(min(inMap.z, 1.0) - 0.0002, vec4(
        texelFetch(shadowMap, corner, 0).r,
        texelFetch(shadowMap, corner + ivec2(1, 0), 0).r,
        texelFetch(shadowMap, corner + ivec2(0, 1), 0).r,
        texelFetch(shadowMap, corner + ivec2(1, 1), 0).r));
    vec2 blend = fract(texel);
    return mix(mix(lit.x, lit.y, blend.x), mix(lit.z, lit.w, blend.x), blend.y);
}

uniform highp sampler2D shadowMap;
uniform mat4 sunViewProjection;
uniform vec3 toSun;
// The width of a shadow map texel, in metres.
uniform float shadowTexel;

// 1 in full sun, 0 in shadow.
float sunlight(vec3 point, vec3 normal) {
    // Looking up a point just off the surface keeps the surface from shadowing itself.
    vec3 seen = (sunViewProjection * vec4(point + normal * shadowTexel * 2.0, 1.0)).xyz * 0.5 + 0.5;
    vec2 size = vec2(textureSize(shadowMap, 0));
    vec2 place = seen.xy * size - 0.5;
    if (any(lessThan(place, vec2(0.0))) || any(greaterThan(place, size - 2.0))) {
        return 1.0;
    }
    ivec2 corner = ivec2(place);
    vec4 lit = step(min(seen.z, 1.0) - 0.0002, vec4(
        texelFetch(shadowMap, corner, 0).r,
        texelFetch(shadowMap, corner + ivec2(1, 0), 0).r,
        texelFetch(shadowMap, corner + ivec2(0, 1), 0).r,
        texelFetch(shadowMap, corner + ivec2(1, 1), 0).r));
    vec2 blend = fract(place);
    return mix(mix(lit.x, lit.y, blend.x), mix(lit.z, lit.w, blend.x), blend.y);
}

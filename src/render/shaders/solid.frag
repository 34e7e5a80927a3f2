// Shades chunks and props, and draws the cracks of bonds. It follows light.glsl.
//
// Light is summed in linear colours, and a gamma of 2 stands in for sRGB: a colour is squared on the
// way in, and its root is taken on the way out. Flags are floats of 0 or 1, so that `mix` can use them.

uniform vec3 eye;
// The size of an average chunk, in metres.
uniform float chunkWidth;
// The opacity of intact bonds' seams.
uniform float seamOpacity;
// 1 for sun and sky; 0 for the even light under which colours match a legend.
uniform float hasNaturalLight;
// 1 to draw the material below. With 0 it gives only its alpha.
uniform float isTextured;
// 1 if the chunk's own colour multiplies the material.
uniform float isTinted;
// 1 while cuts are drawn.
uniform float isInterior;
// Above 0 while the caps of the clip plane are drawn.
uniform float capOffset;
// For each of a vehicle's cells, the colour that a crumpling skin has there, with an alpha of 0 for none.
uniform vec4 sectionColors[27];

// The material, as in glTF.
uniform vec4 baseColor;
uniform vec2 metallicRoughness;
uniform float normalScale;
uniform vec3 emissive;
uniform float alphaCutoff;
uniform float isBlended;
// A flag for each of the four maps that follow, in their order.
uniform vec4 hasMaps;
uniform sampler2D colorMap;
uniform sampler2D metalMap;
uniform sampler2D normalMap;
uniform sampler2D emissiveMap;

// solid.vert describes these.
in vec3 worldPosition;
in vec3 worldNormal;
in vec2 uv;
centroid in vec2 uvInside;
in vec4 tint;
in float seamDistance;
in float clipDistance;
in float distortion;
in vec4 sectionPosition;
flat in vec3 ownColor;
flat in float seamWear;

out vec4 color;

// The material at one fragment.
struct Surface {
    vec3 albedo;
    vec3 normal;
    vec3 glow;
    float metallic;
    float roughness;
};

// The normal before the normal map.
vec3 geometricNormal() {
    // The back of a double-sided face is lit as a front.
    vec3 front = gl_FrontFacing ? worldNormal : -worldNormal;
    // Folded metal is lit facet by facet.
    vec3 facet = normalize(cross(dFdx(worldPosition), dFdy(worldPosition)));
    return normalize(distortion > 0.0 ? mix(normalize(front), facet, smoothstep(0.01, 0.08, distortion)) : front);
}

// Applies the normal map. The tangents come from screen-space derivatives, so meshes need none.
vec3 mappedNormal(vec3 normal) {
    vec3 mapped = (texture(normalMap, uv).xyz * 2.0 - 1.0) * vec3(normalScale, normalScale, 1.0);
    vec2 uvRight = dFdx(uv);
    vec2 uvUp = dFdy(uv);
    float handedness = sign(uvRight.x * uvUp.y - uvRight.y * uvUp.x);
    vec3 alongU = (dFdx(worldPosition) * uvUp.y - dFdy(worldPosition) * uvRight.y) * handedness;
    vec3 alongV = (dFdy(worldPosition) * uvRight.x - dFdx(worldPosition) * uvUp.x) * handedness;
    alongU -= normal * dot(normal, alongU);
    if (dot(alongU, alongU) < 1e-30) {
        return normal;
    }
    vec3 tangent = normalize(alongU);
    vec3 bitangent = cross(normal, tangent) * sign(dot(cross(normal, tangent), alongV));
    return normalize(tangent * mapped.x + bitangent * mapped.y + normal * mapped.z);
}

// The chunk's or the prop's colour in sRGB, or that of the section in which a crumpling skin lies.
vec3 overlayColor() {
    ivec3 cell = ivec3(step(-1.0, sectionPosition.xyz) + step(1.0, sectionPosition.xyz));
    vec4 sectionColor = sectionColors[9 * cell.y + 3 * cell.x + cell.z];
    return mix(ownColor, sectionColor.rgb, sectionColor.a * sectionPosition.w);
}

// The material's linear colour and alpha, with the vertex tint and the colour map.
vec4 materialColor() {
    vec4 base = baseColor * tint;
    if (hasMaps.x > 0.0) {
        // Beyond the edge of a cut-out card, the opposite side of its texture would show as a line.
        vec4 texel = alphaCutoff > 0.0 ? textureGrad(colorMap, uvInside, dFdx(uv), dFdy(uv)) : texture(colorMap, uv);
        base *= vec4(texel.rgb * texel.rgb, texel.a);
    }
    return base;
}

Surface surfaceAt(vec3 overlay, vec3 material, vec3 normal) {
    vec3 albedo = mix(vec3(1.0), overlay * overlay, isTinted);
    if (isTextured <= 0.0) {
        // In the material overlay, cuts are browner than outsides.
        albedo = mix(albedo, albedo * vec3(0.78, 0.66, 0.52) + 0.03, isInterior * hasNaturalLight);
        return Surface(albedo, normal, vec3(0.0), 0.0, 0.9);
    }

    vec2 factors = metallicRoughness * (hasMaps.y > 0.0 ? texture(metalMap, uv).bg : vec2(1.0));
    vec3 glow = hasMaps.w > 0.0 ? texture(emissiveMap, uv).rgb : vec3(1.0);
    // Paint that has been folded is dull and scraped.
    float scraped = smoothstep(0.15, 0.9, distortion) * (1.0 - isBlended);

    Surface surface;
    surface.albedo = mix(albedo * material, vec3(0.09), 0.3 * scraped);
    surface.normal = hasMaps.z > 0.0 ? mappedNormal(normal) : normal;
    surface.glow = glow * (glow * emissive);
    surface.metallic = factors.x;
    surface.roughness = mix(factors.y, 0.8, 0.6 * scraped);
    return surface;
}

// The opacity of the crack at this fragment. An intact bond is a hairline, which widens as it wears.
float crackOpacity() {
    float pixelSize = fwidth(seamDistance);
    float width = chunkWidth * mix(0.014, 0.036, max(seamWear, 0.0)) * mix(1.0, 0.3, isBlended);
    float coverage = clamp((width - seamDistance) / pixelSize + 0.5, 0.0, min(1.0, 2.0 * width / pixelSize));
    return step(0.0, seamWear) * coverage * mix(seamOpacity, 0.95, seamWear);
}

// What a surface mirrors: a pale sky over dark ground, which blur together as it gets rougher.
vec3 environment(vec3 direction, float roughness) {
    float blur = 0.04 + roughness;
    vec3 sky = mix(vec3(0.8, 0.82, 0.86), vec3(0.42, 0.52, 0.7), max(direction.z, 0.0));
    return mix(vec3(0.17, 0.17, 0.18), sky, smoothstep(-blur, blur, direction.z + 0.15));
}

// The light that a surface reflects from sun and sky. `sun` is the sun's cosine times its visibility.
vec3 naturalLight(Surface surface, vec3 toEye, float viewCosine, float fresnel, float sun) {
    vec3 normal = surface.normal;
    vec3 sunshine = vec3(1.0, 0.93, 0.82) * sun;
    vec3 ambient = mix(vec3(0.15, 0.14, 0.13), vec3(0.34, 0.38, 0.46), normal.z * 0.5 + 0.5);
    float groundOcclusion = mix(0.6, 1.0, smoothstep(0.0, chunkWidth * 2.0, worldPosition.z));
    vec3 diffuse = surface.albedo * (1.0 - surface.metallic)
        * ((ambient + 0.1 * viewCosine) * groundOcclusion + sunshine);

    // The highlight has the GGX distribution.
    float alpha = max(surface.roughness * surface.roughness, 0.02);
    float denominator = pow(max(dot(normal, normalize(toEye + toSun)), 0.0), 2.0) * (alpha * alpha - 1.0) + 1.0;
    float highlight = min(alpha * alpha / (4.0 * denominator * denominator), 12.0);
    vec3 headOnReflectance = mix(vec3(0.04 - 0.03 * surface.roughness), surface.albedo, surface.metallic);
    vec3 specular = mix(headOnReflectance, vec3(1.0), fresnel)
        * (environment(reflect(-toEye, normal), surface.roughness) + sunshine * highlight);

    return diffuse + specular + surface.glow;
}

void main() {
    vec3 faceNormal = geometricNormal();
    vec3 overlay = overlayColor();
    vec4 material = materialColor();
    Surface surface = surfaceAt(overlay, material.rgb, faceNormal);
    float crack = crackOpacity();
    // Derivatives are undefined after a discard, so everything that needs them comes first.
    if (material.a < alphaCutoff || clipDistance > 0.0) {
        discard;
    }

    vec3 toEye = normalize(eye - worldPosition);
    float sun = max(dot(surface.normal, toSun), 0.0) * sunVisibility(worldPosition, faceNormal);
    // Rounding can take the cosine above 1, and `pow` of a negative number is undefined.
    float viewCosine = clamp(dot(surface.normal, toEye), 0.0, 1.0);
    // Schlick's rise of reflection at a glancing angle, which is weaker on a rough surface.
    float fresnel = pow(1.0 - viewCosine, 5.0) * (1.0 - surface.roughness) * (1.0 - surface.roughness);

    vec3 evenLight = surface.albedo * (0.42 + 0.4 * abs(dot(surface.normal, toEye)) + 0.28 * sun);
    vec3 lit = mix(evenLight, naturalLight(surface, toEye, viewCosine, fresnel, sun), hasNaturalLight);
    // A crack is dark in stone, and catches the light in glass.
    lit = mix(lit, vec3(0.8 * isBlended), crack);
    float opacity = mix(1.0, min(material.a + isTextured * (fresnel + crack), 1.0), isBlended);
    // A cap is unlit: it is really the chunk's far walls, whose shading would give that away.
    color = vec4(sqrt(capOffset > 0.0 ? overlay * overlay * 0.8 : lit), opacity);
}

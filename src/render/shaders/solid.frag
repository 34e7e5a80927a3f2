uniform vec3 eye;
uniform float chunkWidth;
// How plainly the seams of sound bonds show.
uniform float seams;
// 1 for natural light; 0 for the even light under which colours match a legend.
uniform float natural;
// 1 to draw the look below; with 0 it gives only its alpha.
uniform float textured;
// 1 if the chunk's own colour multiplies the look.
uniform float tinted;
// 1 for the inside of a material.
uniform float cut;
uniform float cutInset;
// By cell: the colour that a crumpling skin has there, and 1 if it has one.
uniform vec4 sectionColors[27];

// The look, as in glTF. Colours are the squares of what is shown.
uniform vec4 baseColor;
uniform vec2 metalAndRough;
uniform float normalScale;
uniform vec3 emissive;
uniform float cutoff;
uniform float blends;
// Which of the four it has, in this order.
uniform vec4 hasMaps;
uniform sampler2D colorMap;
uniform sampler2D metalMap;
uniform sampler2D normalMap;
uniform sampler2D emissiveMap;

in vec3 world;
in vec3 facing;
in vec2 uv;
centroid in vec2 uvWithin;
in vec4 tint;
in float inset;
in float overCut;
in float crumpled;
in vec4 section;
flat in vec3 ownColor;
flat in float wear;

out vec4 color;

// The directions in which U and V grow follow from how they change across the screen, so meshes need no tangents.
vec3 bumped(vec3 normal) {
    vec3 bump = (texture(normalMap, uv).xyz * 2.0 - 1.0) * vec3(normalScale, normalScale, 1.0);
    vec2 right = dFdx(uv), up = dFdy(uv);
    float handedness = sign(right.x * up.y - right.y * up.x);
    vec3 alongU = (dFdx(world) * up.y - dFdy(world) * right.y) * handedness;
    vec3 alongV = (dFdy(world) * right.x - dFdx(world) * up.x) * handedness;
    alongU -= normal * dot(normal, alongU);
    if (dot(alongU, alongU) < 1e-30) {
        return normal;
    }
    vec3 tangent = normalize(alongU);
    vec3 bitangent = cross(normal, tangent) * sign(dot(cross(normal, tangent), alongV));
    return normalize(tangent * bump.x + bitangent * bump.y + normal * bump.z);
}

// What a surface mirrors: a pale sky over dark ground, which blur together as it gets rougher.
vec3 surroundings(vec3 direction, float roughness) {
    float blur = 0.04 + roughness;
    vec3 sky = mix(vec3(0.8, 0.82, 0.86), vec3(0.42, 0.52, 0.7), max(direction.z, 0.0));
    return mix(vec3(0.17, 0.17, 0.18), sky, smoothstep(-blur, blur, direction.z + 0.15));
}

void main() {
    // Folded metal is lit facet by facet.
    vec3 facet = normalize(cross(dFdx(world), dFdy(world)));
    // The back of a double-sided face is lit as a front.
    vec3 front = gl_FrontFacing ? facing : -facing;
    vec3 geometric = normalize(crumpled > 0.0 ? mix(normalize(front), facet, smoothstep(0.01, 0.08, crumpled)) : front);
    vec3 normal = geometric, toEye = normalize(eye - world);
    ivec3 third = ivec3(step(-1.0, section.xyz) + step(1.0, section.xyz));
    vec4 ofSection = sectionColors[9 * third.y + 3 * third.x + third.z];
    vec3 own = mix(ownColor, ofSection.rgb, ofSection.a * section.w);
    vec4 base = baseColor * tint;
    if (hasMaps.x > 0.0) {
        // Beyond the edge of a cut-out card, the opposite side of its texture would show as a line.
        vec4 texel = cutoff > 0.0 ? textureGrad(colorMap, uvWithin, dFdx(uv), dFdy(uv)) : texture(colorMap, uv);
        base *= vec4(texel.rgb * texel.rgb, texel.a);
    }
    vec3 albedo = mix(vec3(1.0), own * own, tinted), glow = vec3(0.0);
    vec2 surface = vec2(0.0, 0.9);
    if (textured > 0.0) {
        albedo *= base.rgb;
        surface = metalAndRough * (hasMaps.y > 0.0 ? texture(metalMap, uv).bg : vec2(1.0));
        normal = hasMaps.z > 0.0 ? bumped(normal) : normal;
        glow = hasMaps.w > 0.0 ? texture(emissiveMap, uv).rgb : vec3(1.0);
        glow *= glow * emissive;
        // Paint that has been folded is dull and scraped.
        float scraped = smoothstep(0.15, 0.9, crumpled) * (1.0 - blends);
        albedo = mix(albedo, vec3(0.09), 0.3 * scraped);
        surface.y = mix(surface.y, 0.8, 0.6 * scraped);
    } else {
        albedo = mix(albedo, albedo * vec3(0.78, 0.66, 0.52) + 0.03, cut * natural);
    }

    // A sound bond is a hairline; it opens into a crack as it wears.
    float pixel = fwidth(inset);
    float width = chunkWidth * mix(0.014, 0.036, max(wear, 0.0)) * mix(1.0, 0.3, blends);
    float seam = clamp((width - inset) / pixel + 0.5, 0.0, min(1.0, 2.0 * width / pixel));
    float crack = step(0.0, wear) * seam * mix(seams, 0.95, wear);
    if (base.a < cutoff || overCut > 0.0) {
        discard;
    }

    float sun = max(dot(normal, toSun), 0.0) * sunlight(world, geometric);
    vec3 sky = mix(vec3(0.15, 0.14, 0.13), vec3(0.34, 0.38, 0.46), normal.z * 0.5 + 0.5);
    float low = mix(0.6, 1.0, smoothstep(0.0, chunkWidth * 2.0, world.z));
    // Rounding can take it above 1, and `pow` of a negative number is undefined.
    float head = clamp(dot(normal, toEye), 0.0, 1.0);
    vec3 sunshine = vec3(1.0, 0.93, 0.82) * sun;
    vec3 diffuse = albedo * (1.0 - surface.x) * ((sky + 0.1 * head) * low + sunshine);

    // GGX's highlight, and Schlick's rise of reflection at a glancing angle.
    float spread = max(surface.y * surface.y, 0.02);
    float aside = pow(max(dot(normal, normalize(toEye + toSun)), 0.0), 2.0) * (spread * spread - 1.0) + 1.0;
    float glancing = pow(1.0 - head, 5.0) * (1.0 - surface.y) * (1.0 - surface.y);
    vec3 mirrored = mix(mix(vec3(0.04 - 0.03 * surface.y), albedo, surface.x), vec3(1.0), glancing);
    vec3 shine = mirrored * (surroundings(reflect(-toEye, normal), surface.y)
        + sunshine * min(spread * spread / (4.0 * aside * aside), 12.0));

    vec3 even = albedo * (0.42 + 0.4 * abs(dot(normal, toEye)) + 0.28 * sun);
    vec3 lit = mix(even, diffuse + shine + glow, natural);
    // A crack is dark in stone, and catches the light in glass.
    lit = mix(lit, vec3(0.8 * blends), crack);
    float opacity = mix(1.0, min(base.a + textured * (glancing + crack), 1.0), blends);
    // What shows through the cutting plane lies further in, where the light is another.
    color = vec4(sqrt(cutInset > 0.0 ? own * own * 0.8 : lit), opacity);
}

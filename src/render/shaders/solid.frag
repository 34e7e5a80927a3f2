uniform vec3 eye;
uniform float chunkWidth;
uniform float opacity;
// How plainly the seams of sound bonds show.
uniform float seams;
// 1 for natural light and texture; 0 for the even light under which colours match a legend.
uniform float natural;

in vec3 world;
in vec3 local;
in vec3 facing;
in float inset;
flat in vec3 paint;
flat in float wear;
flat in float cut;

out vec4 color;

float speck(vec3 cell) {
    cell = fract(cell * 0.1031);
    cell += dot(cell, cell.zyx + 31.32);
    return fract((cell.x + cell.y) * cell.z) - 0.5;
}

void main() {
    vec3 normal = normalize(facing);
    vec3 albedo = paint * paint;

    // Grain fades out before it gets smaller than a pixel and would shimmer.
    vec3 grain = local / chunkWidth * 16.0 + 0.37;
    float visible = 1.0 - smoothstep(0.7, 2.0, length(fwidth(grain)));
    albedo *= 1.0 + step(1.0, opacity) * natural * visible * speck(floor(grain)) * mix(0.1, 0.45, cut);
    albedo = mix(albedo, albedo * vec3(0.78, 0.66, 0.52) + 0.03, cut * natural);

    // A sound bond is a hairline; it opens into a crack as it wears.
    float pixel = fwidth(inset);
    float width = chunkWidth * mix(0.014, 0.036, max(wear, 0.0));
    float seam = clamp((width - inset) / pixel + 0.5, 0.0, min(1.0, 2.0 * width / pixel));
    albedo *= 1.0 - step(0.0, wear) * seam * mix(seams, 0.95, wear);

    float sun = max(dot(normal, toSun), 0.0) * sunlight(world, normal);
    vec3 sky = mix(vec3(0.15, 0.14, 0.13), vec3(0.34, 0.38, 0.46), normal.z * 0.5 + 0.5);
    vec3 toEye = normalize(eye - world);
    float low = mix(0.6, 1.0, smoothstep(0.0, chunkWidth * 2.0, world.z));
    vec3 ambient = (sky + 0.1 * max(dot(normal, toEye), 0.0)) * low;
    float shine = pow(max(dot(normal, normalize(toEye + toSun)), 0.0), 40.0) * sun * 0.12;

    vec3 lit = albedo * (ambient + vec3(1.0, 0.93, 0.82) * sun) + shine;
    vec3 even = albedo * (0.42 + 0.4 * abs(dot(normal, toEye)) + 0.28 * sun);
    color = vec4(sqrt(mix(even, lit, natural)), opacity);
}

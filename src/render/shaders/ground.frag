uniform vec3 disc;
uniform float gridStep;
uniform vec3 groundColor;
uniform vec3 gridColor;
uniform vec3 skyColor;

in vec3 world;

out vec4 color;

// Lines a pixel wide, which fade where they would crowd together.
float grid(vec2 place) {
    vec2 pixel = fwidth(place);
    vec2 line = 1.0 - min(abs(fract(place - 0.5) - 0.5) / pixel, 1.0);
    line *= 1.0 - smoothstep(0.05, 0.3, pixel);
    return max(line.x, line.y);
}

void main() {
    float lines = max(0.45 * grid(world.xy / gridStep), grid(world.xy / (5.0 * gridStep)));
    vec3 ground = mix(groundColor, gridColor, lines);
    ground *= mix(vec3(0.6, 0.62, 0.68), vec3(1.0), sunlight(world, vec3(0.0, 0.0, 1.0)));
    color = vec4(mix(ground, skyColor, smoothstep(0.15, 1.0, distance(world.xy, disc.xy) / disc.z)), 1.0);
}

// Draws the ground with its grid and shadows, and fades it into the sky. It follows light.glsl.

// XY is the centre of the visible ground, and Z its radius.
uniform vec3 disc;
// The spacing of the fine grid lines, in metres. Every fifth line is stronger.
uniform float gridStep;
uniform vec3 groundColor;
uniform vec3 gridColor;
uniform vec3 skyColor;

in vec3 worldPosition;

out vec4 color;

// The coverage of lines a pixel wide at whole coordinates. They fade where they would crowd together.
float gridLines(vec2 coordinates) {
    vec2 pixelSize = fwidth(coordinates);
    vec2 line = 1.0 - min(abs(fract(coordinates - 0.5) - 0.5) / pixelSize, 1.0);
    line *= 1.0 - smoothstep(0.05, 0.3, pixelSize);
    return max(line.x, line.y);
}

void main() {
    float lines = max(0.45 * gridLines(worldPosition.xy / gridStep), gridLines(worldPosition.xy / (5.0 * gridStep)));
    vec3 ground = mix(groundColor, gridColor, lines);
    ground *= mix(vec3(0.6, 0.62, 0.68), vec3(1.0), sunVisibility(worldPosition, vec3(0.0, 0.0, 1.0)));

    float fade = smoothstep(0.15, 1.0, distance(worldPosition.xy, disc.xy) / disc.z);
    color = vec4(mix(ground, skyColor, fade), 1.0);
}

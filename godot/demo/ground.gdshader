// A yard of packed earth in dry grass.
shader_type spatial;

const vec3 EARTH = vec3(0.47, 0.42, 0.35);
const vec3 GRASS = vec3(0.31, 0.35, 0.19);
const vec3 STRAW = vec3(0.45, 0.43, 0.26);
const float YARD_RADIUS = 15.0;

varying vec2 place;

float random(vec2 cell) {
	vec3 mixed = fract(cell.xyx * 0.1031);
	mixed += dot(mixed, mixed.yzx + 33.33);
	return fract((mixed.x + mixed.y) * mixed.z);
}

// Smooth noise from -0.5 to 0.5. It fades where its grain is smaller than a pixel.
float noise(vec2 point) {
	vec2 cell = floor(point);
	vec2 share = smoothstep(0.0, 1.0, fract(point));
	float below = mix(random(cell), random(cell + vec2(1.0, 0.0)), share.x);
	float above = mix(random(cell + vec2(0.0, 1.0)), random(cell + 1.0), share.x);
	return (mix(below, above, share.y) - 0.5) * (1.0 - smoothstep(0.5, 2.0, length(fwidth(point))));
}

void vertex() {
	place = VERTEX.xz;
}

void fragment() {
	vec2 turned = mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8)) * place;
	float patches = noise(turned * 0.15) + 0.5 * noise(place * 0.6);
	float grain = noise(turned * 3.0) + noise(place * 11.0) + noise(turned * 37.0);
	float grassy = smoothstep(-1.5, 1.5, length(place) - YARD_RADIUS + 7.0 * patches + 2.5 * grain);
	vec3 color = mix(EARTH * (1.0 + 0.15 * patches), mix(GRASS, STRAW, 0.5 + patches), grassy);
	color *= 1.0 + 0.13 * grain;
	ALBEDO = OUTPUT_IS_SRGB ? color : pow(color, vec3(2.2));
	ROUGHNESS = 1.0;
	SPECULAR = 0.1;
}

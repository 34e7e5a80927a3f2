// Puffs of dust. See DestructibleDust3D.Particles for what an instance carries.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, cull_disabled, specular_disabled, diffuse_lambert_wrap;

uniform float clock;
uniform float lifetime = 4.0;
uniform float opacity = 0.3;
uniform sampler2D billows : repeat_enable, filter_linear_mipmap;
uniform sampler2D scene_depth : hint_depth_texture;

// The air stops a puff at this rate, in 1/s. It then rises at this speed, in m/s.
const float DRAG = 2.2;
const float RISE = 0.12;

varying float progress;
varying float size;

void vertex() {
	float age = clock - (MODEL_MATRIX[0].x - 1.0);
	progress = clamp(age / lifetime, 0.0, 1.0);
	size = progress < 1.0 ? INSTANCE_CUSTOM.w * (0.3 + 0.6 * (1.0 - exp(-4.0 * age)) + 0.6 * progress) : 0.0;

	vec3 center = MODEL_MATRIX[3].xyz + INSTANCE_CUSTOM.xyz * (1.0 - exp(-DRAG * age)) / DRAG;
	center.y += RISE * age;
	float angle = TAU * COLOR.a + (COLOR.a - 0.5) * age * 0.6;
	vec2 corner = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle))) * VERTEX.xy;
	VERTEX = (VIEW_MATRIX * vec4(center, 1.0)).xyz + vec3(corner * size, 0.0);
	// It is lit as a ball that is brightest from above.
	NORMAL = normalize(vec3(1.5 * corner, 0.3) + 0.8 * VIEW_MATRIX[1].xyz);
}

void fragment() {
	float billow = texture(billows, 0.6 * UV + vec2(7.0, 13.0) * COLOR.a + 0.08 * progress).r;
	float body = 1.0 - smoothstep(0.0, 0.5, length(UV - 0.5));
	float density = smoothstep(0.05, 0.75, body * (0.25 + 1.1 * billow));

	// It thins out near whatever it cuts through, and near the camera.
	float depth = texture(scene_depth, SCREEN_UV).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = 2.0 * depth - 1.0;
#endif
	vec4 behind = INV_PROJECTION_MATRIX * vec4(2.0 * SCREEN_UV - 1.0, depth, 1.0);
	float room = smoothstep(0.0, 0.3 * size, VERTEX.z - behind.z / behind.w);
	float fade = (1.0 - progress) * (1.0 - progress) * smoothstep(0.3, 1.5, -VERTEX.z);

	vec3 color = COLOR.rgb * (0.8 + 0.3 * billow);
	ALBEDO = OUTPUT_IS_SRGB ? color : pow(color, vec3(2.2));
	ALPHA = min(1.0, 2.0 * opacity * density * room * fade);
}

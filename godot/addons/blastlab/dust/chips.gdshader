// Chips that fly, tumble and shrink. See DestructibleDust3D.Particles for what an instance carries.
shader_type spatial;
render_mode skip_vertex_transform;

uniform float clock;
uniform float lifetime = 1.2;

const vec3 GRAVITY = vec3(0.0, -9.8, 0.0);

vec3 turned(vec3 vector, vec3 axis, float angle) {
	return mix(dot(vector, axis) * axis, vector, cos(angle)) + cross(axis, vector) * sin(angle);
}

void vertex() {
	float age = clock - (MODEL_MATRIX[0].x - 1.0);
	float size = INSTANCE_CUSTOM.w * (1.0 - smoothstep(0.6 * lifetime, lifetime, age));
	vec3 center = MODEL_MATRIX[3].xyz + (INSTANCE_CUSTOM.xyz + 0.5 * GRAVITY * age) * age;
	vec3 axis = normalize(sin(COLOR.a * vec3(37.0, 59.0, 83.0) + 1.0));
	float angle = TAU * COLOR.a + 14.0 * age;
	VERTEX = (VIEW_MATRIX * vec4(center + size * turned(VERTEX, axis, angle), 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * turned(NORMAL, axis, angle);
}

void fragment() {
	ALBEDO = OUTPUT_IS_SRGB ? COLOR.rgb : pow(COLOR.rgb, vec3(2.2));
}

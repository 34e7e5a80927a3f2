// Written by Blastlab. Moves the chunks of a mesh by vertex animation textures.
// The script beside it defines the options below as each material needs them.
shader_type spatial;

#ifdef DOUBLE_SIDED
render_mode cull_disabled;
#endif
#ifdef CLAMPED
#define SAMPLING filter_linear_mipmap, repeat_disable
#else
#define SAMPLING filter_linear_mipmap, repeat_enable
#endif

// Each has one texel for each chunk at rest, and then one for each chunk in each frame.
// A position is the chunk's centre of mass. Its alpha is 1 while the chunk is visible, and else 0.
uniform highp sampler2D positions : filter_nearest;
// A rotation is a quaternion.
uniform highp sampler2D rotations : filter_nearest;
uniform int chunk_count = 1;
uniform int frame_count = 1;
// The moment to show. It may lie between two frames.
uniform float frame = 0.0;

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white, SAMPLING;
uniform float alpha_scissor_threshold = 0.5;
uniform float metallic = 0.0;
uniform float roughness = 1.0;
// As in glTF, green multiplies the roughness, and blue the metallic value.
uniform sampler2D roughness_texture : hint_default_white, SAMPLING;
uniform sampler2D normal_texture : hint_normal, SAMPLING;
uniform float normal_scale = 1.0;
uniform vec4 emission : source_color = vec4(0.0);
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLING;
uniform sampler2D ao_texture : hint_default_white, SAMPLING;

// The texel of a chunk in a frame. Frame -1 is the asset at rest.
ivec2 texel_of(int chunk, int in_frame) {
	int index = (in_frame + 1) * chunk_count + chunk;
	int width = textureSize(positions, 0).x;
	return ivec2(index % width, index / width);
}

vec3 rotated(vec3 vector, vec4 rotation) {
	return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// UV2 has the vertex's chunk, and the first frame in which it is seen. That is later than 0 for a
// cut in glass, which shows once its bond has broken.
void vertex() {
	int chunk = int(round(UV2.x));
	// The small addend keeps a time that is exactly on a frame from being rounded down.
	int earlier = clamp(int(frame + 0.001), 0, frame_count - 1);
	ivec2 from = texel_of(chunk, earlier);
	ivec2 to = texel_of(chunk, min(earlier + 1, frame_count - 1));
	float share = clamp(frame - float(earlier), 0.0, 1.0);

	vec3 rest_center = texelFetch(positions, texel_of(chunk, -1), 0).xyz;
	vec4 start = texelFetch(positions, from, 0);
	vec3 center = mix(start.xyz, texelFetch(positions, to, 0).xyz, share);
	vec4 rotation = normalize(mix(texelFetch(rotations, from, 0), texelFetch(rotations, to, 0), share));
	float size = earlier < int(round(UV2.y)) ? 0.0 : start.w;

	VERTEX = center + size * rotated(VERTEX - rest_center, rotation);
	NORMAL = rotated(NORMAL, rotation);
#ifdef NORMAL_MAPPED
	TANGENT = rotated(TANGENT, rotation);
	BINORMAL = rotated(BINORMAL, rotation);
#endif
}

void fragment() {
	vec4 albedo = albedo_color * COLOR * texture(albedo_texture, UV);
	vec4 surface = texture(roughness_texture, UV);
	ALBEDO = albedo.rgb;
	ROUGHNESS = roughness * surface.g;
	METALLIC = metallic * surface.b;
	AO = texture(ao_texture, UV).r;
#ifdef EMISSION_MULTIPLIED
	EMISSION = emission.rgb * texture(emission_texture, UV).rgb;
#else
	EMISSION = emission.rgb + texture(emission_texture, UV).rgb;
#endif
#ifdef NORMAL_MAPPED
	NORMAL_MAP = texture(normal_texture, UV).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#if defined(SEE_THROUGH) || defined(CUT_OUT)
	ALPHA = albedo.a;
#endif
#ifdef CUT_OUT
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
}

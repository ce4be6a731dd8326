// Poses one person of a crowd. Put GENTIO_VERTEX first in vertex(). It sets VERTEX and NORMAL, and sets COLOR to
// the person's own colour at that vertex, in sRGB. The CrowdManager sets every gentio_ uniform.
//
// An instance's COLOR:   outfit; head size + 8 * tint; build + 16 * face; dissolve, or 2 for a shadow.
// Its INSTANCE_CUSTOM:   two phases; one clip + 32 * the other; the other's share, negative for a straight blend.
// Its basis:             how the person moves on, and the seconds since then, in entries that are nearly 0.
// A vertex's CUSTOM0..3: bones; weights; swell and paint; colour and whether it is of the head.

// A row for each frame, and three texels for each bone: a dual quaternion and a scale.
uniform highp sampler2D gentio_poses : filter_linear, repeat_disable;
// By clip: its first row and its steps; its first picture and its pictures.
uniform vec4 gentio_clips[24];
uniform bool gentio_has_scales;
// A row for each outfit, and a column for each paint.
uniform sampler2D gentio_palette : filter_nearest;
uniform bool gentio_has_palette;
uniform sampler2D gentio_tints : filter_nearest;
uniform vec3 gentio_head;
uniform bool gentio_is_impostor;
// Half a picture's width and height, and the height of its middle, in heights.
uniform vec3 gentio_picture;

// Outfit, tint, face and dissolve.
varying flat vec4 gentio_person;
// For a mesh, the paint. For an impostor, the four pictures that it mixes.
varying flat vec4 gentio_source;
// The impostor's right, in view space, and the part by which its trunk is widened.
varying flat vec4 gentio_across;

const int GENTIO_FIRST_TINTED = 7;
const int GENTIO_LAST_TINTED = 10;
const float GENTIO_YAWS = 12.0;
const float GENTIO_PITCHES = 4.0;
const float GENTIO_PITCH_STEP = 0.49;
// Heights by which a reduced mesh may stand out of the one whose shadow it casts.
const float GENTIO_SHADOW_GAP = 0.045;

const float GENTIO_PER_PACKED_UNIT = 17592186044416.0;
const float GENTIO_PER_CLOCK_UNIT = 1048576.0;

// What has become of a person since their instance was made, in the figure's space.
struct GentioMotion {
	mat3 turn;
	vec3 shift;
	vec4 playback;
};

struct GentioVertex {
	vec3 position;
	vec3 normal;
	vec3 color;
	vec4 across;
	vec4 source;
};

// The three lowest fields of a packed number, each of which has `size` values.
vec3 gentio_fields(float entry, float size) {
	vec3 whole = floor(vec3(entry * GENTIO_PER_PACKED_UNIT) / vec3(1.0, size, size * size));
	return whole - size * floor(whole / size) - 0.5 * size;
}

GentioMotion gentio_motion(mat4 model, vec4 playback) {
	float height = max(model[1].y, 1e-6);
	float seconds = model[1].x / height * GENTIO_PER_CLOCK_UNIT;
	vec2 travel = gentio_fields(model[0].y, 4096.0).xy * (seconds / 64.0);
	vec2 phases = gentio_fields(model[2].y, 4096.0).xy * (seconds / 256.0);
	vec3 rest = gentio_fields(model[1].z, 256.0) * (seconds / vec3(32.0, 16.0, 32.0));
	vec2 way = vec2(sin(rest.y), cos(rest.y));
	float share = clamp(abs(playback.w) + rest.z, 0.0, 1.0) * (playback.w < 0.0 ? -1.0 : 1.0);
	return GentioMotion(
		mat3(vec3(way.y, 0.0, -way.x), vec3(0.0, 1.0, 0.0), vec3(way.x, 0.0, way.y)),
		vec3(travel.x, rest.x, travel.y) * mat3(model) / (height * height),
		vec4(fract(playback.xy + phases), playback.z, share));
}

// A paint of an outfit, in sRGB. Its alpha is 0 for a part that is not worn.
vec4 gentio_paint(int paint, vec4 person) {
	vec4 color = texelFetch(gentio_palette, ivec2(paint, int(person.x)), 0);
	if (person.y > 0.0 && paint >= GENTIO_FIRST_TINTED && paint <= GENTIO_LAST_TINTED) {
		color.rgb = texelFetch(gentio_tints, ivec2(int(person.y), 0), 0).rgb * (0.8 + 0.25 * color.g);
	}
	return color;
}

vec4 gentio_unpack(vec4 packed) {
	vec3 whole = round(packed.rgb);
	return vec4(whole.r, floor(whole.g / 8.0), floor(whole.b / 16.0), packed.a > 1.5 ? 0.0 : packed.a);
}

// From -0.5, which is thin, to 1, which is stout.
float gentio_build(vec4 packed) {
	return mod(round(packed.b), 16.0) / 10.0 - 0.5;
}

vec3 gentio_turn(vec4 turn, vec3 point) {
	return point + 2.0 * cross(turn.xyz, cross(turn.xyz, point) + turn.w * point);
}

vec4 gentio_pose_texel(float column, float row) {
	return textureLod(gentio_poses, (vec2(column, row) + 0.5) / vec2(textureSize(gentio_poses, 0)), 0.0);
}

// Where one bone carries a point, and its normal, along an arc between two rows.
mat3 gentio_carry(float bone, vec2 rows, float fade, vec3 point, vec3 normal) {
	float column = 3.0 * bone;
	vec4 real = gentio_pose_texel(column, rows.x);
	vec4 dual = gentio_pose_texel(column + 1.0, rows.x);
	if (fade > 0.0) {
		vec4 other = gentio_pose_texel(column, rows.y);
		float way = dot(real, other) < 0.0 ? -1.0 : 1.0;
		real = mix(real, way * other, fade);
		dual = mix(dual, way * gentio_pose_texel(column + 1.0, rows.y), fade);
	}
	vec3 scale = vec3(1.0);
	if (gentio_has_scales) {
		scale = mix(gentio_pose_texel(column + 2.0, rows.x), gentio_pose_texel(column + 2.0, rows.y), fade).xyz;
	}
	float size = length(real);
	real /= size;
	vec3 shift = 2.0 / size * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
	return mat3(gentio_turn(real, point * scale) + shift, gentio_turn(real, normal * sign(scale)), vec3(0.0));
}

GentioVertex gentio_mesh(vec3 point, vec3 normal, mat4 custom, vec4 packed, vec4 playback) {
	float paint = round(custom[2].w);
	float head = 0.84 + 0.04 * mod(round(packed.g), 8.0);
	vec3 rest = point + gentio_build(packed) * custom[2].xyz;
	rest = mix(rest, gentio_head + (rest - gentio_head) * head, custom[3].w);

	int clips = int(round(playback.z));
	vec2 first = gentio_clips[clips % 32].xy;
	vec2 second = gentio_clips[clips / 32].xy;
	vec2 rows = vec2(first.x + first.y * playback.x, second.x + second.y * playback.y);
	float straight = max(-playback.w, 0.0);
	mat3 posed = mat3(0.0);
	for (int tie = 0; tie < 4; tie++) {
		if (custom[1][tie] <= 0.0) {
			break;
		}
		posed += gentio_carry(custom[0][tie], rows, max(playback.w, 0.0), rest, normal) * (custom[1][tie] * (1.0 - straight));
		if (straight > 0.0) {
			posed += gentio_carry(custom[0][tie], rows.yx, 0.0, rest, normal) * (custom[1][tie] * straight);
		}
	}
	vec4 color = gentio_has_palette ? gentio_paint(int(paint), gentio_unpack(packed)) : vec4(1.0);
	return GentioVertex(posed[0] * color.a, normalize(posed[1]), color.rgb * custom[3].rgb, vec4(0.0), vec4(paint));
}

// In the figure's space. In a shadow pass the eye is the light.
vec3 gentio_to_eye(mat4 model, GentioMotion motion, mat4 eye, mat4 projection) {
	vec3 middle = (model * vec4(motion.shift + vec3(0.0, gentio_picture.z, 0.0), 1.0)).xyz;
	vec3 way = projection[2][3] == 0.0 ? eye[2].xyz : eye[3].xyz - middle;
	return normalize(way * mat3(model) * motion.turn + vec3(0.0, 0.0, 1e-5));
}

// Moved along the light, a stand-in casts the same shadow on the ground, and none on the person whom it stands for.
float gentio_shadow_gap(vec3 point, vec3 to_light) {
	float of_card = gentio_picture.z * min(abs(to_light.y) + 0.15, 0.8);
	return gentio_is_impostor ? of_card : clamp(0.5 * point.y, 0.0, GENTIO_SHADOW_GAP);
}

// A card that faces the eye. `corner` runs from 0 to 1.
GentioVertex gentio_card(vec2 corner, vec4 packed, vec4 playback, vec3 to_eye) {
	vec3 middle = vec3(0.0, gentio_picture.z, 0.0);
	vec3 right = normalize(vec3(to_eye.z, 0.0, -to_eye.x));
	vec2 reach = (2.0 * corner - 1.0) * gentio_picture.xy;
	vec3 point = middle + right * reach.x + cross(to_eye, right) * reach.y;

	// Each of four samples rounds view, phase and fade its own way, so one picture gives way to the next by steps.
	vec4 rounding = vec4(0.38, 0.5, 0.62, 0.46);
	vec4 yaw = mod(floor(atan(to_eye.x, to_eye.z) / TAU * GENTIO_YAWS + rounding) + 0.5, GENTIO_YAWS) - 0.5;
	vec4 pitch = floor(asin(clamp(to_eye.y, 0.0, 1.0)) / GENTIO_PITCH_STEP + rounding);
	int clips = int(round(playback.z));
	vec2 first = gentio_clips[clips % 32].zw;
	vec2 second = gentio_clips[clips / 32].zw;
	vec4 picture = mix(
		first.x + mod(floor(playback.x * first.y + rounding) + 0.5, first.y) - 0.5,
		second.x + mod(floor(playback.y * second.y + rounding) + 0.5, second.y) - 0.5,
		floor(abs(playback.w) + rounding));
	vec4 cells = (picture * GENTIO_PITCHES + min(pitch, GENTIO_PITCHES - 1.0)) * GENTIO_YAWS + yaw;
	float girth = gentio_build(packed) * mix(0.22, 0.36, abs(right.z));
	return GentioVertex(point, to_eye, vec3(1.0), vec4(right, girth), cells);
}

#define GENTIO_VERTEX \
	{ \
		GentioVertex posed; \
		GentioMotion motion = gentio_motion(MODEL_MATRIX, INSTANCE_CUSTOM); \
		vec3 to_eye = gentio_to_eye(MODEL_MATRIX, motion, INV_VIEW_MATRIX, PROJECTION_MATRIX); \
		if (gentio_is_impostor) { \
			posed = gentio_card(UV, COLOR, motion.playback, to_eye); \
		} else { \
			posed = gentio_mesh(VERTEX, NORMAL, mat4(CUSTOM0, CUSTOM1, CUSTOM2, CUSTOM3), COLOR, motion.playback); \
		} \
		if (COLOR.a > 1.5) { \
			posed.position -= to_eye * gentio_shadow_gap(posed.position, to_eye); \
		} \
		gentio_person = gentio_unpack(COLOR); \
		gentio_source = posed.source; \
		gentio_across = vec4(mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX) * motion.turn * posed.across.xyz, posed.across.w); \
		VERTEX = motion.turn * posed.position + motion.shift; \
		NORMAL = motion.turn * posed.normal; \
		COLOR = vec4(posed.color, 1.0); \
	}

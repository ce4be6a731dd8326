// Poses one person of a crowd. Put GENTIO_VERTEX first in vertex(). It sets VERTEX and NORMAL, and sets COLOR to
// the person's own colour at that vertex, in sRGB.
//
// A vertex's CUSTOM0..3: bones, with a half for those below the hips; weights; swell and paint; colour and whether it
// is of the head. Its UV2: its share of the head's turn, and of the lift of the first foot or, below 0, the second.

#include "res://addons/gentio/shaders/crowd_person.gdshaderinc"

// A row for each frame, and three texels for each bone: a dual quaternion and a scale. Its pages lie side by side.
uniform highp sampler2D gentio_poses : filter_linear, repeat_disable;
uniform float gentio_page_width;
// By clip: its first row, counted through the pages, and its steps; where its pictures start, and their phases,
// which are below 0 if it does not loop.
uniform vec4 gentio_clips[128];
uniform bool gentio_has_scales;
uniform vec3 gentio_head;
// Each a point, and its bone.
uniform vec4 gentio_neck;
uniform vec4 gentio_hips;
uniform bool gentio_is_impostor;
// The swell of a prop is its own shape, in metres.
uniform bool gentio_is_prop;
// Whether it is seen, and whether it casts a shadow.
uniform vec2 gentio_passes = vec2(1.0);
// By clip: the texels of a picture; the texels to the figure's height, and the height of the picture's middle.
uniform vec4 gentio_cards[128];
uniform float gentio_camera_fade;

// Outfit, tint, face and dissolve.
varying flat vec4 gentio_person;
// For a mesh, the paint. For an impostor, where the four pictures that it mixes start.
varying flat vec4 gentio_source;
// The impostor's right, in view space, and the part by which its trunk is widened.
varying flat vec4 gentio_across;
// The impostor's entry of gentio_cards.
varying flat vec4 gentio_picture;

const float GENTIO_PAGE_ROWS = 2048.0;
const float GENTIO_YAWS = 12.0;
const float GENTIO_PITCHES = 4.0;
const float GENTIO_PITCH_STEP = 0.49;
// Heights by which a reduced mesh may stand out of the one whose shadow it casts.
const float GENTIO_SHADOW_GAP = 0.045;

struct GentioVertex {
	vec3 position;
	vec3 normal;
	vec3 color;
	vec4 across;
	vec4 source;
};

vec3 gentio_turn(vec4 turn, vec3 point) {
	return point + 2.0 * cross(turn.xyz, cross(turn.xyz, point) + turn.w * point);
}

// The texel of the first bone in a clip at a phase.
vec2 gentio_frame(int clip, float phase) {
	phase = gentio_clips[clip].w < 0.0 ? clamp(phase, 0.0, 1.0) : fract(phase);
	float page = floor(gentio_clips[clip].x / GENTIO_PAGE_ROWS);
	return vec2(page * gentio_page_width, gentio_clips[clip].x - page * GENTIO_PAGE_ROWS + gentio_clips[clip].y * phase);
}

vec4 gentio_pose_texel(float column, vec2 frame) {
	return textureLod(gentio_poses, (frame + vec2(column + 0.5, 0.5)) / vec2(textureSize(gentio_poses, 0)), 0.0);
}

// Where one bone carries a point, and its normal, along an arc between two frames. The second is moved by `lift`.
mat3 gentio_carry(float bone, vec4 frames, float fade, vec3 lift, vec3 point, vec3 normal) {
	float column = 3.0 * floor(bone);
	vec4 real = gentio_pose_texel(column, frames.xy);
	vec4 dual = gentio_pose_texel(column + 1.0, frames.xy);
	if (fade > 0.0) {
		vec4 other = gentio_pose_texel(column, frames.zw);
		vec4 moved = 0.5 * vec4(other.w * lift + cross(lift, other.xyz), -dot(lift, other.xyz));
		float way = dot(real, other) < 0.0 ? -1.0 : 1.0;
		real = mix(real, way * other, fade);
		dual = mix(dual, way * (gentio_pose_texel(column + 1.0, frames.zw) + moved), fade);
	}
	vec3 scale = vec3(1.0);
	if (gentio_has_scales) {
		scale = mix(gentio_pose_texel(column + 2.0, frames.xy), gentio_pose_texel(column + 2.0, frames.zw), fade).xyz;
	}
	float size = length(real);
	real /= size;
	vec3 shift = 2.0 / size * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
	return mat3(gentio_turn(real, point * scale) + shift, gentio_turn(real, normal * sign(scale)), vec3(0.0));
}

// The same, blended as the person's clips are.
mat3 gentio_pose(float bone, GentioPerson person, vec4 frames, vec3 lift, vec3 point, vec3 normal) {
	bool stays = person.is_straight || (person.is_layered && fract(bone) > 0.25);
	mat3 posed = gentio_carry(bone, frames, stays ? 0.0 : person.share, lift, point, normal);
	if (person.is_straight && person.share != 0.0) {
		posed += (gentio_carry(bone, frames.zwxy, 0.0, lift, point, normal) - posed) * person.share;
	}
	return posed;
}

GentioVertex gentio_mesh(vec3 point, vec3 normal, mat4 custom, vec2 shares, GentioPerson person) {
	vec3 rest = point + (gentio_is_prop ? 1.0 / person.height : person.build) * custom[2].xyz;
	rest = mix(rest, gentio_head + (rest - gentio_head) * person.head, custom[3].w);

	vec4 frames = vec4(gentio_frame(person.clips.x, person.phases.x), gentio_frame(person.clips.y, person.phases.y));
	vec3 lift = vec3(0.0);
	if (person.is_layered) {
		lift = gentio_carry(gentio_hips.w, frames, 0.0, lift, gentio_hips.xyz, normal)[0]
			- gentio_carry(gentio_hips.w, frames.zwxy, 0.0, lift, gentio_hips.xyz, normal)[0];
	}
	mat3 posed = mat3(0.0);
	for (int tie = 0; tie < 4; tie++) {
		if (custom[1][tie] <= 0.0) {
			break;
		}
		posed += gentio_pose(custom[0][tie], person, frames, lift, rest, normal) * custom[1][tie];
	}
	vec2 gaze = person.gaze * shares.x;
	if (gaze != vec2(0.0)) {
		vec3 pivot = gentio_pose(gentio_neck.w, person, frames, lift, gentio_neck.xyz, normal)[0];
		vec2 sine = sin(0.5 * gaze);
		vec2 cosine = cos(0.5 * gaze);
		vec4 turn = vec4(-cosine.x * sine.y, sine.x * cosine.y, sine.x * sine.y, cosine.x * cosine.y);
		posed = mat3(pivot + gentio_turn(turn, posed[0] - pivot), gentio_turn(turn, posed[1]), vec3(0.0));
	}
	// A foot that is raised pushes its knee forward.
	float foot = shares.y > 0.0 ? person.feet.x : person.feet.y;
	float knee = 1.0 - abs(2.0 * abs(shares.y) - 1.0);
	vec3 position = posed[0] + vec3(0.0, foot * abs(shares.y), min(1.5 * max(foot, 0.0), 0.05 + 0.4 * abs(foot)) * knee);
	position.y += dot(person.slope, position.xz);

	float paint = round(custom[2].w);
	vec4 color = gentio_paint(int(paint), person.shown);
	float is_drawn = color.a * (person.is_shadow ? gentio_passes.y : gentio_passes.x);
	vec3 own = gentio_is_built_in ? color.rgb : vec3(1.0);
	return GentioVertex(position * is_drawn, normalize(posed[1] + vec3(0.0, 1e-9, 0.0)), own * custom[3].rgb, vec4(0.0), vec4(paint));
}

// In the figure's space. In a shadow pass the eye is the light.
vec3 gentio_to_eye(mat4 model, GentioPerson person, vec4 card, mat4 eye, mat4 projection) {
	vec3 middle = (model * vec4(person.shift + vec3(0.0, card.w, 0.0), 1.0)).xyz;
	vec3 way = projection[2][3] == 0.0 ? eye[2].xyz : eye[3].xyz - middle;
	return normalize(way * mat3(model) * person.turn + vec3(0.0, 0.0, 1e-5));
}

// From 0 to 1, as someone comes so near that they would fill a camera with perspective.
float gentio_faded(mat4 model, GentioPerson person, mat4 eye, mat4 projection) {
	vec3 way = eye[3].xyz - (model * vec4(person.shift, 1.0)).xyz;
	way.y -= clamp(way.y, 0.2 * person.height, 0.85 * person.height);
	float nearness = (length(way) - 0.12 * person.height) / max(gentio_camera_fade, 1e-6);
	bool fades = gentio_camera_fade > 0.0 && projection[2][3] != 0.0 && !person.is_shadow;
	return fades ? 1.0 - smoothstep(0.5, 1.0, nearness) : 0.0;
}

// Moved along the light, a stand-in casts the same shadow on the ground, and none on the person whom it stands for.
float gentio_shadow_gap(vec3 point, vec3 to_light, vec4 card) {
	float of_card = card.w * min(abs(to_light.y) + 0.15, 0.8);
	return gentio_is_impostor ? of_card : clamp(0.5 * point.y, 0.0, GENTIO_SHADOW_GAP);
}

// Which of a person's two clips an impostor shows.
int gentio_shown(GentioPerson person) {
	return int(!person.is_layered && person.share >= 0.5);
}

// A card that faces the eye. `corner` runs from 0 to 1.
GentioVertex gentio_card(vec2 corner, GentioPerson person, vec4 card, vec3 to_eye) {
	vec3 right = normalize(vec3(to_eye.z, 0.0, -to_eye.x));
	vec2 reach = (corner - 0.5) * card.xy / card.z;
	vec3 point = vec3(0.0, card.w, 0.0) + right * reach.x + cross(to_eye, right) * reach.y;
	// What would lie under the ground comes towards the eye, and so looks the same.
	point += to_eye * clamp((-0.1 - point.y) / max(to_eye.y, 0.05), 0.0, person.is_shadow ? 0.0 : abs(reach.x));

	// Each of four samples rounds view and phase its own way, so one picture gives way to the next by steps.
	vec4 rounding = vec4(0.38, 0.5, 0.62, 0.46);
	vec4 yaw = mod(floor(atan(to_eye.x, to_eye.z) / TAU * GENTIO_YAWS + rounding) + 0.5, GENTIO_YAWS) - 0.5;
	vec4 pitch = floor(asin(clamp(to_eye.y, 0.0, 1.0)) / GENTIO_PITCH_STEP + rounding);
	vec4 clip = gentio_clips[person.clips[gentio_shown(person)]];
	float phase = person.phases[gentio_shown(person)];
	vec4 looped = mod(floor(fract(phase) * clip.w + rounding) + 0.5, max(clip.w, 1.0)) - 0.5;
	vec4 picture = clip.w < 0.0 ? floor(clamp(phase, 0.0, 1.0) * (-clip.w - 1.0) + rounding) : looped;
	vec4 cells = round((picture * GENTIO_PITCHES + min(pitch, GENTIO_PITCHES - 1.0)) * GENTIO_YAWS + yaw);
	float girth = person.build * mix(0.22, 0.36, abs(right.z));
	return GentioVertex(point, to_eye, vec3(1.0), vec4(right, girth), clip.z + cells * card.x);
}

#define GENTIO_VERTEX \
	{ \
		GentioVertex posed; \
		GentioPerson person = gentio_read(MODEL_MATRIX, COLOR, INSTANCE_CUSTOM); \
		vec4 card = gentio_cards[person.clips[gentio_shown(person)]]; \
		vec3 to_eye = gentio_to_eye(MODEL_MATRIX, person, card, INV_VIEW_MATRIX, PROJECTION_MATRIX); \
		if (gentio_is_impostor) { \
			posed = gentio_card(UV, person, card, to_eye); \
		} else { \
			posed = gentio_mesh(VERTEX, NORMAL, mat4(CUSTOM0, CUSTOM1, CUSTOM2, CUSTOM3), UV2, person); \
		} \
		if (person.is_shadow) { \
			posed.position -= to_eye * gentio_shadow_gap(posed.position, to_eye, card); \
		} \
		float faded = gentio_faded(MODEL_MATRIX, person, INV_VIEW_MATRIX, PROJECTION_MATRIX); \
		gentio_person = vec4(person.shown.xyz, faded > 0.0 ? faded : person.shown.w); \
		gentio_source = posed.source; \
		gentio_picture = card; \
		gentio_across = vec4(mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX) * person.turn * posed.across.xyz, posed.across.w); \
		VERTEX = person.turn * posed.position + person.shift; \
		NORMAL = person.turn * posed.normal; \
		COLOR = vec4(posed.color, 1.0); \
	}

// Paints a built-in face. Lengths are in half heights of the head, from its centre. Colours are in sRGB.

const int GENTIO_FACE = 1;
const int GENTIO_IRIS = 2;
const int GENTIO_LIPS = 3;
const int GENTIO_BEARD = 4;
const int GENTIO_GLASSES = 5;
const int GENTIO_HAIR = 6;

// Roughly the distance to an ellipse; under 0 inside it.
float gentio_oval(vec2 at, vec2 radii) {
	return (length(at / radii) - 1.0) * min(radii.x, radii.y);
}

float gentio_inside(float distance_to, float blur) {
	return clamp(0.5 - distance_to / blur, 0.0, 1.0);
}

// The strength of a line or a dot. Thinner than a pixel it has to fade, or it would smudge the face.
float gentio_fine(float distance_to, float blur) {
	return gentio_inside(distance_to, blur) * min(0.07 / blur, 1.0);
}

// `mood` is 1 in one of calm, happy, annoyed and afraid. The two halves of the face are alike.
vec3 gentio_eye(vec3 under, vec2 at, vec4 mood, float shut, float blur, vec4 person) {
	vec2 eye = vec2(abs(at.x) - 0.32, at.y + 0.02);
	float tall = dot(mood, vec4(0.125, 0.125, 0.125, 0.165));
	float socket = gentio_oval(eye, vec2(0.15, tall));
	float lid = mix(dot(mood, vec4(0.1, 0.115, 0.045, 0.2)) + 0.38 * mood.z * eye.x, -0.05, shut);
	lid += mix(-1.6, 2.2, shut) * eye.x * eye.x;
	float cheek = mix(-0.3, -0.06 - 2.2 * eye.x * eye.x, mood.y);
	float opening = max(socket, max(eye.y - lid, cheek - eye.y));

	float pupil = length(eye + vec2(0.012, 0.0)) / mix(1.0, 0.72, mood.w);
	// Far off, white and pupil would mix to grey.
	vec3 white = mix(vec3(0.96, 0.95, 0.93), under, smoothstep(0.07, 0.17, blur));
	vec3 ball = mix(white, gentio_paint(GENTIO_IRIS, person).rgb, gentio_inside(pupil - 0.098, blur));
	ball = mix(ball, vec3(0.06, 0.05, 0.06), gentio_inside(pupil - 0.055, blur));
	ball = mix(ball, white, gentio_fine(length(eye - vec2(0.03 * sign(at.x) - 0.012, 0.035)) - 0.022, blur));
	vec3 color = mix(under, ball, gentio_inside(opening, blur) * step(shut, 0.9));
	float lash = max(abs(max(socket, eye.y - lid)) - 0.015, min(lid, 0.03) - 0.03 - eye.y);
	color = mix(color, vec3(0.14, 0.09, 0.08), gentio_fine(lash, blur));

	float arch = dot(mood, vec4(0.25, 0.28, 0.19, 0.3)) + dot(mood, vec4(0.0, -0.05, 0.42, -0.42)) * eye.x;
	arch -= dot(mood, vec4(1.3, 1.8, 0.3, 0.0)) * eye.x * eye.x;
	float brow = length(vec2(max(abs(eye.x) - 0.125, 0.0), eye.y - arch)) - 0.03 + 0.05 * eye.x;
	color = mix(color, 0.72 * gentio_paint(GENTIO_HAIR, person).rgb, gentio_inside(brow, blur) * min(0.12 / blur, 1.0));

	vec4 glasses = gentio_paint(GENTIO_GLASSES, person);
	float lens = gentio_oval(eye, vec2(0.24, 0.2));
	float rim = min(abs(lens) - 0.016, max(abs(eye.y - 0.05) - 0.016, -lens));
	return mix(color, glasses.rgb, glasses.a * gentio_fine(rim, blur));
}

vec3 gentio_mouth(vec3 under, vec2 at, vec4 mood, float speech, float blur, vec4 person) {
	float half_width = dot(mood, vec4(0.17, 0.26, 0.16, 0.15)) - 0.02 * speech;
	float across = min(abs(at.x) / half_width, 1.0);
	float line = dot(mood, vec4(-0.55, -0.51, -0.54, -0.53));
	line += dot(mood, vec4(0.035, 0.075, -0.06, -0.09)) * across * across;
	float gap = (dot(mood, vec4(0.0, 0.12, 0.0, 0.17)) + 0.09 * speech) * (1.0 - pow(across, 2.5));
	float slit = length(vec2(max(abs(at.x) - half_width, 0.0), max(max(at.y - line, line - gap - at.y), 0.0)));
	float lips = slit - 0.028 + 0.012 * across * across;
	vec3 color = mix(under, gentio_paint(GENTIO_LIPS, person).rgb, gentio_inside(lips, blur));
	vec3 inside = mix(vec3(0.27, 0.08, 0.09), vec3(0.96), gentio_inside(line - 0.045 - at.y, blur) * smoothstep(0.03, 0.07, gap) * (1.0 - mood.w));
	return mix(color, inside, gentio_inside(slit - 0.005, blur));
}

// `blur` is the size of a pixel.
vec3 gentio_face(vec3 skin, vec2 at, float blur, vec4 person) {
	int code = int(person.z);
	vec4 mood = vec4(equal(ivec4(code % 4), ivec4(0, 1, 2, 3)));
	float blush = 1.0 - smoothstep(0.0, 0.26, length(vec2(abs(at.x) - 0.47, at.y + 0.32)));
	vec3 color = skin * mix(vec3(1.0), vec3(1.0, 0.87, 0.87), blush * dot(mood, vec4(0.6, 1.0, 0.8, 0.0)));

	vec4 beard = gentio_paint(GENTIO_BEARD, person);
	float jaw = at.y + 0.38 + 0.1 * smoothstep(0.1, 0.35, abs(at.x)) - 0.5 * smoothstep(0.4, 0.85, abs(at.x));
	float whiskers = max(jaw, -gentio_oval(at + vec2(0.0, 0.58), vec2(0.22, 0.09)));
	color = mix(color, beard.rgb, 0.92 * beard.a * gentio_inside(whiskers, blur + 0.03));

	color = gentio_eye(color, at, mood, float(code / 4 % 4) / 3.0, blur, person);
	return gentio_mouth(color, at, mood, float(code / 16) / 3.0, blur, person);
}

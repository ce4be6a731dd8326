// Reads one person of a crowd from their instance. The CrowdManager sets every gentio_ uniform.
//
// Its basis holds how they move on, and the seconds since then, in entries that are nearly 0. Each number of its COLOR and
// its INSTANCE_CUSTOM holds 15 bits, from the lowest:
//
//   outfit 10, build 4, whether clips blend straight    first phase 11, second foot 4
//   tint: red 4, green 4, blue 4, strength 3            second phase 11, second foot 3, whether the feet count
//   face 6, head size 3, gaze up 6                      first clip 7, second clip 7, whether that is layered
//   dissolve 7, which is 127 for a shadow; gaze left 8  the second clip's share 8, first foot 7
//
// Unless the feet count, their bits hold the slope that they lie on.

// A row for each outfit, and a column for each paint. The last row has the model's colour that a paint replaces.
uniform sampler2D gentio_palette : filter_nearest;
uniform bool gentio_is_built_in;

const int GENTIO_OUTFITS = 1024;
const int GENTIO_FIRST_TINTED = 7;
const int GENTIO_LAST_TINTED = 10;
const float GENTIO_PER_PACKED_UNIT = 17592186044416.0;
const float GENTIO_PER_CLOCK_UNIT = 1048576.0;

struct GentioPerson {
	// Outfit, tint, face and dissolve.
	vec4 shown;
	// From -0.5, which is thin, to 1, which is stout; and a factor on the head.
	float build;
	float head;
	bool is_shadow;
	ivec2 clips;
	// They may have run past either end.
	vec2 phases;
	float share;
	bool is_straight;
	bool is_layered;
	// Radians, and heights by which each foot is raised.
	vec2 gaze;
	vec2 feet;
	// The rise for a metre to their left and ahead.
	vec2 slope;
	// Metres.
	float height;
	// What has become of them since their instance was made, in the figure's space.
	mat3 turn;
	vec3 shift;
};

ivec4 gentio_bits(vec4 slots) {
	uvec4 bits = floatBitsToUint(slots);
	return ivec4((((bits >> 13u) - uvec4(122880u)) & uvec4(16383u)) | ((bits >> 31u) << 14u));
}

// The three lowest fields of a packed number, each of which has `size` values.
vec3 gentio_fields(float entry, float size) {
	vec3 whole = floor(vec3(entry * GENTIO_PER_PACKED_UNIT) / vec3(1.0, size, size * size));
	return whole - size * floor(whole / size) - 0.5 * size;
}

GentioPerson gentio_read(mat4 model, vec4 color, vec4 custom) {
	ivec4 looks = gentio_bits(color);
	ivec4 clips = gentio_bits(custom);
	float height = max(model[1].y, 1e-6);
	float seconds = model[1].x / height * GENTIO_PER_CLOCK_UNIT;
	vec2 travel = gentio_fields(model[0].y, 4096.0).xy * (seconds / 64.0);
	vec2 loops = gentio_fields(model[2].y, 4096.0).xy * (seconds / 256.0);
	vec3 rest = gentio_fields(model[1].z, 256.0) * (seconds / vec3(32.0, 16.0, 32.0));
	vec2 way = vec2(sin(rest.y), cos(rest.y));
	vec3 shift = vec3(travel.x, rest.x, travel.y) * mat3(model) / (height * height);

	bool is_shadow = (looks.w & 127) == 127;
	bool is_straight = looks.x >= 16384;
	float dissolve = is_shadow ? 0.0 : float((looks.w & 127) - 63) / 63.0;
	ivec2 feet = ivec2(clips.w >> 8, (clips.x >> 11) | (((clips.y >> 11) & 7) << 4));
	float has_feet = float(clips.y >> 14);
	return GentioPerson(
		vec4(float(looks.x & 1023), float(looks.y), float(looks.z & 63), dissolve),
		float((looks.x >> 10) & 15) / 10.0 - 0.5,
		0.84 + 0.04 * float((looks.z >> 6) & 7),
		is_shadow,
		ivec2(clips.z, clips.z >> 7) & ivec2(127),
		vec2(clips.xy & ivec2(2047)) / 2048.0 + loops,
		clamp(float((clips.w & 255) - 50) / 200.0 + rest.z, is_straight ? -0.25 : 0.0, 1.0),
		is_straight,
		clips.z >= 16384,
		vec2(float((looks.w >> 7) - 128) / 80.0, float((looks.z >> 9) - 32) / 45.0),
		(vec2(feet) / 500.0 - 0.05 - shift.y) * has_feet,
		(vec2(feet ^ ivec2(64)) / 64.0 - 1.0) * (1.0 - has_feet),
		height,
		mat3(vec3(way.y, 0.0, -way.x), vec3(0.0, 1.0, 0.0), vec3(way.x, 0.0, way.y)),
		shift);
}

// In sRGB, with its strength as the alpha.
vec4 gentio_tint(vec4 person) {
	int bits = int(person.y);
	return vec4(ivec4(bits, bits >> 4, bits >> 8, bits >> 12) & ivec4(15)) / vec4(15.0, 15.0, 15.0, 7.0);
}

// A paint of an outfit, in sRGB. Its alpha is 0 for a part that is not worn.
vec4 gentio_paint(int paint, vec4 person) {
	vec4 color = texelFetch(gentio_palette, ivec2(paint, int(person.x)), 0);
	vec4 tint = gentio_tint(person);
	float is_tinted = float(gentio_is_built_in && paint >= GENTIO_FIRST_TINTED && paint <= GENTIO_LAST_TINTED);
	return vec4(mix(color.rgb, tint.rgb * (0.8 + 0.25 * color.g), tint.a * is_tinted), color.a);
}

// Colours one person of a crowd. Include it after crowd_vertex.gdshaderinc, and put GENTIO_FRAGMENT first in
// fragment(). It sets ALBEDO, NORMAL, ROUGHNESS, METALLIC, SPECULAR, AO and EMISSION, and cuts impostors out of their cards.

#include "res://addons/gentio/shaders/crowd_face.gdshaderinc"

// Colours are multiplied in sRGB, which every renderer then reads alike, so no texture is a source_color.
// An impostor's atlas takes the place of the first. `texel.rs` in the library's source explains its bits.
uniform highp sampler2D gentio_texture : hint_default_white, filter_linear_mipmap;
uniform sampler2D gentio_normal_map : hint_normal, filter_linear_mipmap;
uniform sampler2D gentio_emission_map : hint_default_black, filter_linear_mipmap;
uniform sampler2D gentio_finish_map : hint_default_white, filter_linear_mipmap;
// Whether it has each of the last three.
uniform bvec3 gentio_has_maps;
uniform float gentio_normal_scale = 1.0;
uniform bool gentio_is_pixelated;
uniform bool gentio_repeats = true;
// Whether one colour replaces all others.
uniform bool gentio_is_plain;
uniform vec3 gentio_albedo;
// With its energy.
uniform vec4 gentio_emission;
uniform bool gentio_multiplies_emission;
uniform bool gentio_is_unshaded;
// Roughness, metallic and specular.
uniform vec3 gentio_finish;
// The weights of the map's channels for occlusion, roughness and metallic.
uniform vec4 gentio_channels[3];
// A factor on the alpha, and the product under which nothing is drawn. That is below 0 for what is blended.
uniform vec2 gentio_alpha = vec2(1.0, 0.0);
// Texels of height in one of the atlas's rows of pictures.
uniform int gentio_shelf = 1;

const uint GENTIO_LIST = 127u;
const int GENTIO_MOST_LAYERS = 15;

struct GentioSurface {
	// In sRGB.
	vec4 color;
	vec3 normal;
	// The share of the colour that needs no light.
	float glow;
};

vec3 gentio_linear(vec3 color) {
	return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, vec3(lessThan(color, vec3(0.04045))));
}

// Gives a model's colour its paint, as far as it is like the one that the paint replaces, and keeps its shading.
vec3 gentio_recolor(vec3 color, int paint, vec4 person) {
	vec4 key = texelFetch(gentio_palette, ivec2(paint, GENTIO_OUTFITS), 0);
	vec3 own = color + 0.02;
	vec3 replaced = key.rgb + 0.02;
	vec2 sums = vec2(dot(own, vec3(1.0)), dot(replaced, vec3(1.0)));
	float likeness = key.a * (1.0 - smoothstep(0.07, 0.11, distance(own / sums.x, replaced / sums.y)));
	color = mix(color, min(gentio_paint(paint, person).rgb * sums.x / sums.y, 1.0), likeness);
	vec4 tint = gentio_tint(person);
	return mix(color, tint.rgb * (0.45 + dot(color, vec3(0.25))), gentio_is_prop ? 0.0 : 0.7 * tint.a);
}

uint gentio_texel(ivec2 at) {
	uvec4 bytes = uvec4(round(texelFetch(gentio_texture, at, 0) * 255.0));
	return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

// The foremost that the person wears.
uint gentio_worn_texel(ivec2 at, int width, vec4 person) {
	uint texel = gentio_texel(at);
	if ((texel >> 25u) == GENTIO_LIST) {
		int start = int(texel & 33554431u);
		for (int next = start; next <= start + GENTIO_MOST_LAYERS; next++) {
			texel = gentio_texel(ivec2(next % width, next / width));
			if (texel == 0u || texelFetch(gentio_palette, ivec2(int(texel >> 25u), int(person.x)), 0).a > 0.5) {
				break;
			}
		}
	}
	return texel;
}

// Four samples across the pixel, each from its own picture. The alpha is the part of it that they cover.
GentioSurface gentio_impostor(vec2 uv, vec2 pixel, vec4 starts, vec2 cell, vec3 to_eye, vec3 right, vec4 person) {
	int width = textureSize(gentio_texture, 0).x;
	vec2 spread = max(pixel * cell, vec2(1.0));
	vec2 offset = vec2(0.125, 0.375);
	vec4 color = vec4(0.0);
	vec2 votes = vec2(0.0);
	vec3 normal = vec3(0.0, 0.0, 1e-3);
	for (int tap = 0; tap < 4; tap++) {
		ivec2 within = ivec2(clamp(uv * cell + offset * spread, vec2(0.0), cell - 0.5));
		int along = int(round(starts[tap])) + within.x;
		uint texel = gentio_worn_texel(ivec2(along % width, along / width * gentio_shelf + within.y), width, person);
		float is_seen = float(texel != 0u);
		int paint = int(texel >> 25u);
		vec3 own = vec3(uvec3(texel, texel >> 5u, texel >> 10u) & uvec3(31u)) / 31.0;
		vec2 slant = vec2(float((texel >> 16u) & 31u) - 16.0, float((texel >> 21u) & 15u) - 8.0) / vec2(15.0, 7.0);
		// With a branch here, Mesa's software OpenGL loses the blue channel on some processors.
		own = mix(gentio_recolor(own, paint, person), own * gentio_paint(paint, person).rgb, float(gentio_is_built_in));
		color += vec4(own, 1.0) * is_seen;
		// One sample settles a tie, so that the figure is neither stouter nor thinner than its mesh.
		votes += vec2(tap == 1 ? 1.1 : 1.0, float((texel >> 15u) & 1u)) * is_seen;
		normal += vec3(slant, sqrt(max(1.0 - dot(slant, slant), 0.0))) * is_seen;
		offset = vec2(-offset.y, offset.x);
	}
	normal = normalize(normal.x * right + normal.y * cross(to_eye, right) + normal.z * to_eye);
	float taps = max(color.a, 1.0);
	return GentioSurface(vec4(color.rgb / taps, min(votes.x / 4.09, 1.0)), normal, votes.y / taps);
}

// Where the maps are read, for a material that does not filter or repeat them.
vec2 gentio_place(vec2 uv) {
	vec2 size = vec2(textureSize(gentio_texture, 0));
	uv = gentio_repeats ? uv : clamp(uv, 0.5 / size, 1.0 - 0.5 / size);
	return gentio_is_pixelated ? (floor(uv * size) + 0.5) / size : uv;
}

// The mesh has no tangents, so the map's frame comes from how position and UV change across the screen.
vec3 gentio_bumped(vec3 normal, vec2 slant, vec3 along_x, vec3 along_y, vec4 uv_slopes) {
	vec3 across_x = cross(along_y, normal);
	vec3 across_y = cross(normal, along_x);
	vec3 tangent = across_x * uv_slopes.x + across_y * uv_slopes.z;
	vec3 binormal = across_x * uv_slopes.y + across_y * uv_slopes.w;
	float scale = sign(dot(along_x, across_x)) * inversesqrt(max(max(dot(tangent, tangent), dot(binormal, binormal)), 1e-30));
	return normalize(scale * (slant.x * tangent - slant.y * binormal) + normal * sqrt(max(1.0 - dot(slant, slant), 0.01)));
}

GentioSurface gentio_surface(vec3 point, vec3 normal, vec2 uv, vec4 slopes, vec3 color, vec4 person, vec4 source, vec4 across, vec4 card) {
	vec2 pixel = vec2(length(slopes.xz), length(slopes.yw));
	GentioSurface surface = GentioSurface(vec4(color, gentio_alpha.x), normal, float(gentio_is_unshaded));
	if (gentio_is_impostor) {
		float up = (uv.y - 0.5) * card.y / card.z;
		float of_trunk = smoothstep(-0.45, -0.1, up) - smoothstep(0.22, 0.32, up);
		vec2 at = vec2(0.5 + (uv.x - 0.5) / (1.0 + across.w * of_trunk), uv.y);
		surface = gentio_impostor(at, pixel, source, card.xy, normal, normalize(across.xyz), person);
	} else if (!gentio_is_built_in) {
		vec2 at = gentio_place(uv);
		surface.color *= textureGrad(gentio_texture, at, slopes.xy, slopes.zw);
		surface.color.rgb = gentio_recolor(surface.color.rgb, int(round(source.x)), person);
		if (gentio_has_maps.x) {
			vec2 slant = (2.0 * textureGrad(gentio_normal_map, at, slopes.xy, slopes.zw).xy - 1.0) * gentio_normal_scale;
			surface.normal = gentio_bumped(normal, slant, dFdx(point), dFdy(point), slopes);
		}
	} else if (int(round(source.x)) == GENTIO_FACE) {
		surface.color.rgb = gentio_face(color, uv, 1.2 * max(max(pixel.x, pixel.y), 1e-4), person);
	}
	surface.color.rgb = gentio_is_plain ? gentio_albedo : surface.color.rgb;
	return surface;
}

vec3 gentio_output(vec3 color, bool is_srgb) {
	return is_srgb ? color : gentio_linear(color);
}

vec3 gentio_emitted(vec2 uv, vec4 slopes, bool is_srgb) {
	vec3 mapped = vec3(0.0);
	if (gentio_has_maps.y) {
		mapped = gentio_output(textureGrad(gentio_emission_map, gentio_place(uv), slopes.xy, slopes.zw).rgb, is_srgb);
	}
	vec3 own = gentio_output(gentio_emission.rgb, is_srgb);
	return (gentio_multiplies_emission ? own * mapped : own + mapped) * gentio_emission.a;
}

// Factors on occlusion, roughness and metallic.
vec3 gentio_mapped_finish(vec2 uv, vec4 slopes) {
	vec3 factors = vec3(1.0);
	if (gentio_has_maps.z) {
		vec4 lack = 1.0 - textureGrad(gentio_finish_map, gentio_place(uv), slopes.xy, slopes.zw);
		factors -= vec3(dot(lack, gentio_channels[0]), dot(lack, gentio_channels[1]), dot(lack, gentio_channels[2]));
	}
	return factors;
}

float gentio_noise(vec2 pixel) {
	return fract(52.9829189 * fract(dot(floor(pixel), vec2(0.06711056, 0.00583715))));
}

// While a mesh gives way to its impostor, each takes the pixels that the other leaves.
bool gentio_is_dissolved(float noise, float dissolve) {
	return dissolve < 0.0 ? noise >= -dissolve : noise < dissolve;
}

// A shader that does not blend leaves out a share of the pixels of what is clear.
#ifdef GENTIO_BLENDS
#define GENTIO_COVER if (surface.color.a < 0.004) { discard; } ALPHA = surface.color.a;
#else
#define GENTIO_COVER if (surface.color.a < (gentio_alpha.y < 0.0 ? noise : gentio_alpha.y)) { discard; }
#endif

#define GENTIO_FRAGMENT \
	{ \
		vec4 slopes = vec4(dFdx(UV), dFdy(UV)); \
		GentioSurface surface = gentio_surface(VERTEX, NORMAL, UV, slopes, COLOR.rgb, gentio_person, gentio_source, gentio_across, gentio_picture); \
		float noise = gentio_noise(FRAGCOORD.xy); \
		if (gentio_is_dissolved(noise, gentio_person.w)) { \
			discard; \
		} \
		GENTIO_COVER \
		vec3 factors = gentio_mapped_finish(UV, slopes); \
		vec3 albedo = gentio_output(surface.color.rgb, OUTPUT_IS_SRGB); \
		ALBEDO = albedo * (1.0 - surface.glow); \
		EMISSION = albedo * surface.glow + gentio_emitted(UV, slopes, OUTPUT_IS_SRGB); \
		NORMAL = surface.normal; \
		AO = factors.x; \
		ROUGHNESS = gentio_finish.x * factors.y; \
		METALLIC = gentio_finish.y * factors.z; \
		SPECULAR = gentio_finish.z * (1.0 - surface.glow); \
	}

// Colours one person of a crowd. Include it after crowd_vertex.gdshaderinc, and put GENTIO_FRAGMENT first in
// fragment(). It sets ALBEDO, NORMAL, ROUGHNESS, METALLIC, SPECULAR and EMISSION, and cuts impostors out of their cards.

#include "res://addons/gentio/shaders/crowd_face.gdshaderinc"

// Colours are multiplied in sRGB, which every renderer then reads alike, so no texture is a source_color.
uniform sampler2D gentio_texture : hint_default_white, filter_linear_mipmap;
uniform sampler2D gentio_normal_map : hint_normal, filter_linear_mipmap;
uniform bool gentio_has_normal_map;
// Whether one colour replaces all others.
uniform bool gentio_is_plain;
uniform vec3 gentio_albedo;
uniform vec3 gentio_emission;
// Roughness and metallic.
uniform vec2 gentio_finish;
// The alpha under which nothing is drawn.
uniform float gentio_cutoff;
uniform highp sampler2D gentio_atlas : filter_nearest;
// Texels of one picture.
uniform ivec2 gentio_cell = ivec2(1);

struct GentioSurface {
	// In sRGB. Nothing is drawn where its alpha is 0.
	vec4 color;
	vec3 normal;
};

vec3 gentio_linear(vec3 color) {
	return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, vec3(lessThan(color, vec3(0.04045))));
}

vec4 gentio_texel_color(ivec2 code, vec4 person) {
	if (gentio_has_palette) {
		vec4 over = gentio_paint(code.y, person);
		// With a branch here, Mesa's software OpenGL loses the blue channel on some processors.
		return mix(gentio_paint(code.x, person), over, step(0.5, over.a));
	}
	int bits = code.x * 256 + code.y;
	return vec4(vec3(ivec3(bits >> 11, (bits >> 5) & 63, bits & 31)) / vec3(31.0, 63.0, 31.0), float(bits > 0));
}

// Four samples across the pixel, each from its own picture.
GentioSurface gentio_impostor(vec2 uv, vec2 pixel, vec4 cells, vec3 to_eye, vec3 right, vec4 person) {
	int columns = textureSize(gentio_atlas, 0).x / gentio_cell.x;
	vec2 spread = max(pixel * vec2(gentio_cell), vec2(1.0));
	vec2 offset = vec2(0.125, 0.375);
	vec4 color = vec4(0.0);
	float votes = 0.0;
	vec3 normal = vec3(0.0, 0.0, 1e-3);
	for (int tap = 0; tap < 4; tap++) {
		int cell = int(round(cells[tap]));
		ivec2 within = clamp(ivec2(uv * vec2(gentio_cell) + offset * spread), ivec2(0), gentio_cell - 1);
		vec4 texel = texelFetch(gentio_atlas, ivec2(cell % columns, cell / columns) * gentio_cell + within, 0);
		vec4 seen = gentio_texel_color(ivec2(round(texel.xy * 255.0)), person);
		vec2 slant = (texel.zw * 255.0 - 127.5) / 127.0;
		color += vec4(seen.rgb, 1.0) * seen.a;
		// One sample settles a tie, so that the figure is neither stouter nor thinner than its mesh.
		votes += seen.a * (tap == 1 ? 1.5 : 1.0);
		normal += vec3(slant, sqrt(max(1.0 - dot(slant, slant), 0.0))) * seen.a;
		offset = vec2(-offset.y, offset.x);
	}
	normal = normalize(normal.x * right + normal.y * cross(to_eye, right) + normal.z * to_eye);
	return GentioSurface(vec4(color.rgb / max(color.a, 1.0), step(2.25, votes)), normal);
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

GentioSurface gentio_surface(vec3 point, vec3 normal, vec2 uv, vec3 color, vec4 person, vec4 source, vec4 across) {
	vec4 slopes = vec4(dFdx(uv), dFdy(uv));
	vec2 pixel = vec2(length(slopes.xz), length(slopes.yw));
	GentioSurface surface = GentioSurface(vec4(color, 1.0), normal);
	if (gentio_is_impostor) {
		float up = (2.0 * uv.y - 1.0) * gentio_picture.y;
		float of_trunk = smoothstep(-0.45, -0.1, up) - smoothstep(0.22, 0.32, up);
		vec2 at = vec2(0.5 + (uv.x - 0.5) / (1.0 + across.w * of_trunk), uv.y);
		surface = gentio_impostor(at, pixel, source, normal, normalize(across.xyz), person);
	} else if (!gentio_has_palette) {
		surface.color *= texture(gentio_texture, uv);
		surface.color.a = step(gentio_cutoff, surface.color.a);
		if (gentio_has_normal_map) {
			vec2 slant = 2.0 * texture(gentio_normal_map, uv).xy - 1.0;
			surface.normal = gentio_bumped(normal, slant, dFdx(point), dFdy(point), slopes);
		}
	} else if (int(round(source.x)) == GENTIO_FACE) {
		surface.color.rgb = gentio_face(color, uv, 1.2 * max(max(pixel.x, pixel.y), 1e-4), person);
	}
	if (!gentio_has_palette && person.y > 0.0) {
		vec3 tint = texelFetch(gentio_tints, ivec2(int(person.y), 0), 0).rgb;
		surface.color.rgb = mix(surface.color.rgb, tint * (0.45 + dot(surface.color.rgb, vec3(0.25))), 0.7);
	}
	surface.color.rgb = gentio_is_plain ? gentio_albedo : surface.color.rgb;
	return surface;
}

// While a mesh gives way to its impostor, each takes the pixels that the other leaves.
bool gentio_is_dissolved(vec2 pixel, float dissolve) {
	float noise = fract(52.9829189 * fract(dot(floor(pixel), vec2(0.06711056, 0.00583715))));
	return dissolve < 0.0 ? noise >= -dissolve : noise < dissolve;
}

#define GENTIO_FRAGMENT \
	{ \
		GentioSurface surface = gentio_surface(VERTEX, NORMAL, UV, COLOR.rgb, gentio_person, gentio_source, gentio_across); \
		if (surface.color.a < 0.5 || gentio_is_dissolved(FRAGCOORD.xy, gentio_person.w)) { \
			discard; \
		} \
		ALBEDO = OUTPUT_IS_SRGB ? surface.color.rgb : gentio_linear(surface.color.rgb); \
		EMISSION = OUTPUT_IS_SRGB ? gentio_emission : gentio_linear(gentio_emission); \
		NORMAL = surface.normal; \
		ROUGHNESS = gentio_finish.x; \
		METALLIC = gentio_finish.y; \
		SPECULAR = 0.25; \
	}

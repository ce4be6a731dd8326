// Plaster in the instance's colour, with rows of windows and a tiled roof inside a parapet.
shader_type spatial;

uniform vec3 glass : source_color = vec3(0.25, 0.34, 0.42);
uniform vec3 tiles : source_color = vec3(0.72, 0.42, 0.32);

// Metres from the middle of the foot, and the house's size.
varying vec3 point;
varying flat vec3 size;
varying flat vec3 side;

void vertex() {
	size = vec3(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz), length(MODEL_MATRIX[2].xyz));
	point = (VERTEX + vec3(0.0, 0.5, 0.0)) * size;
	side = abs(NORMAL);
}

// 1 within `reach` of 0, with an edge as soft as a pixel.
float inside(vec2 at, vec2 reach, vec2 pixel) {
	vec2 cover = clamp((reach - abs(at)) / pixel + 0.5, 0.0, 1.0);
	return cover.x * cover.y;
}

void fragment() {
	vec3 plaster = OUTPUT_IS_SRGB ? COLOR.rgb : pow(COLOR.rgb, vec3(2.2));
	vec2 wall = vec2(dot(point.xz + size.xz / 2.0, side.zx), point.y);
	vec2 bay = vec2(3.0, 3.2);
	vec2 in_bay = (fract(wall / bay) - vec2(0.5, 0.55)) * bay;
	vec2 pixel = fwidth(wall) + 1e-4;
	vec3 facade = mix(plaster, vec3(0.95), inside(in_bay, vec2(0.68, 0.88), pixel));
	facade = mix(facade, glass, inside(vec2(abs(in_bay.x) - 0.29, in_bay.y), vec2(0.26, 0.76), pixel));
	float is_tiled = inside(point.xz, size.xz / 2.0 - 0.4, fwidth(point.xz) + 1e-4);
	ALBEDO = mix(facade, mix(plaster, mix(tiles, plaster, 0.25), is_tiled), side.y);
	ROUGHNESS = 0.9;
}

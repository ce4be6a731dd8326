// Stones laid in courses on the world's ground plane. The pattern fades before it can shimmer.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.8);
uniform vec2 stone_size = vec2(1.2, 0.8);
uniform float variation : hint_range(0.0, 0.5) = 0.06;
uniform float joint_depth : hint_range(0.0, 1.0) = 0.12;

varying vec2 ground;

float scatter(vec2 cell) {
	return fract(sin(dot(mod(cell, 61.0), vec2(17.31, 43.17))) * 917.53) - 0.5;
}

void vertex() {
	ground = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 grid = ground / stone_size;
	vec2 pixel = fwidth(grid);
	float blur = max(pixel.x, pixel.y);
	grid.x += 0.5 * floor(grid.y) + 0.25;
	vec2 to_edge = 0.5 - abs(fract(grid) - 0.5);
	vec2 half_joint = 0.015 / stone_size;
	vec2 joint = (1.0 - smoothstep(half_joint, half_joint + pixel, to_edge))
			* half_joint / (half_joint + 0.25 * pixel);
	float pattern = variation * scatter(floor(grid)) - joint_depth * max(joint.x, joint.y);
	// Compatibility takes the albedo in sRGB, where a change shows about twice as much.
	pattern *= OUTPUT_IS_SRGB ? 1.0 : 2.2;
	ALBEDO = color * (1.0 + pattern * (1.0 - smoothstep(0.25, 0.8, blur)));
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}

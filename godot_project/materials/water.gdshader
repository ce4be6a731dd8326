// Calm water: slow swells of colour, with light ripples near the camera.
shader_type spatial;

uniform vec3 shallow : source_color;
uniform vec3 deep : source_color;
uniform float ripple_size = 3.0;
uniform sampler2D waves : repeat_enable, filter_linear_mipmap;

varying vec2 surface;

void vertex() {
	surface = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 uv = surface / ripple_size * vec2(0.012, 0.04);
	float drift = TIME / 300.0;
	float swell = texture(waves, uv * 0.3 + drift).r;
	float ripple = texture(waves, uv * 1.7 + vec2(drift, 0.0)).r + texture(waves, uv * 2.3 - drift * 2.0).r;
	float offshore = smoothstep(35.0, 110.0, surface.y);
	vec3 water = mix(shallow, deep, clamp(offshore + 0.35 * swell, 0.0, 1.0));
	ALBEDO = mix(water, vec3(1.0), smoothstep(1.36, 1.42, ripple) * (OUTPUT_IS_SRGB ? 0.18 : 0.1));
	ROUGHNESS = 0.6;
	SPECULAR = 0.1;
}

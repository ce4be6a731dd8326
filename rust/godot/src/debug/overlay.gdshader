// Paint on the ground. UV is the way out to the side of a line, and UV2 a pattern and its value.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never, fog_disabled, skip_vertex_transform;

// Paint shows through this many metres of floor above it, since a navigation mesh is only near the floor.
const float LIFT = 0.25;
const float MOST_PULL = 3.0;
// A line is at least this share of the view's height wide, on each side.
const float THINNEST = 0.0014;
const float HATCHED = 1.0;
const float DOTTED = 2.0;
const float HEAT = 3.0;

varying vec2 plan;

void vertex() {
	bool is_flat = PROJECTION_MATRIX[3][3] > 0.5;
	float depth = is_flat ? 1.0 : max(-(VIEW_MATRIX * vec4(VERTEX, 1.0)).z, 0.0);
	float thinnest = THINNEST * 2.0 * depth / abs(PROJECTION_MATRIX[1][1]);
	vec3 point = VERTEX;
	point.xz += UV * max(1.0, thinnest / max(length(UV), 1e-4));
	plan = point.xz;
	VERTEX = (VIEW_MATRIX * vec4(point, 1.0)).xyz;
	// Along the line of sight, so that only its depth changes.
	if (is_flat) {
		VERTEX.z += min(LIFT / max(abs(INV_VIEW_MATRIX[2].y), 1e-3), MOST_PULL);
	} else {
		float pull = LIFT / max(abs(INV_VIEW_MATRIX[3].y - point.y), 1e-3);
		VERTEX *= 1.0 - min(min(pull, MOST_PULL / length(VERTEX)), 0.5);
	}
}

// People a square metre.
vec4 heat(float density) {
	vec3 tint = mix(vec3(0.1, 0.35, 1.0), vec3(0.1, 0.85, 0.45), smoothstep(0.1, 0.5, density));
	tint = mix(tint, vec3(1.0, 0.9, 0.1), smoothstep(0.5, 1.0, density));
	tint = mix(tint, vec3(0.95, 0.1, 0.05), smoothstep(1.0, 2.0, density));
	return vec4(tint, 0.75 * smoothstep(0.02, 0.35, density));
}

void fragment() {
	float pattern = round(UV2.x);
	vec4 paint = pattern == HEAT ? heat(UV2.y) : COLOR;
	if (pattern == HATCHED) {
		paint.a *= 0.4 + 1.6 * step(0.5, fract((plan.x + plan.y) * 0.5));
	} else if (pattern == DOTTED) {
		paint.a *= 0.5 + 2.0 * step(length(fract(plan * 1.5) - 0.5), 0.25);
	}
	ALBEDO = OUTPUT_IS_SRGB ? paint.rgb : pow(paint.rgb, vec3(2.2));
	ALPHA = min(paint.a, 1.0);
}

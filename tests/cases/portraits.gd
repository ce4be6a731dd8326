extends "res://support/picture_case.gd"
## Needs a display: what the shader makes of a humanoid.

const Drawn := preload("res://support/drawn.gd")
const Puppet := preload("res://support/puppet.gd")

const MANNEQUIN := "characters/quaternius/AnimationLibrary_Godot_Standard.gltf"
## Shows only the ball of the left foot, as it is at rest.
const SOLE_SHADER := """
shader_type spatial;
render_mode unshaded, cull_disabled;
#include "res://addons/gentio/shaders/crowd_vertex.gdshaderinc"
uniform vec3 sole;
varying vec3 rest;
void vertex() {
	rest = VERTEX;
	GENTIO_VERTEX
}
void fragment() {
	if (rest.x < 0.0 || rest.y > sole.y + 0.01 || abs(rest.z - sole.z) > 0.015) {
		discard;
	}
}
"""


func test_a_planted_foot_does_not_slide() -> void:
	for row: Array in [
		[{name = "Child", age_min = 6, age_max = 6}, 1.15],
		[{name = "Adult"}, 1.8],
		[{name = "Puppet", characters = [Puppet.baked()] as Array[CrowdCharacter]}, 1.8],
	]:
		await check_slide(row[0], row[1])


func test_nor_does_that_of_an_imported_model() -> void:
	var path := OS.get_environment("GENTIO_DATA").path_join(MANNEQUIN)
	if not FileAccess.file_exists(path):
		return expect.skip("there is no " + MANNEQUIN)
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(path, state)
	var characters: Array[CrowdCharacter] = [Puppet.baked(document.generate_scene(state))]
	await check_slide({name = "Mannequin", characters = characters}, 1.8)


func test_an_impostor_has_the_shape_colours_and_light_of_its_mesh() -> void:
	var sun: DirectionalLight3D = add(DirectionalLight3D.new(), {light_energy = 0.7})
	var puppets: Array[CrowdCharacter] = [Puppet.baked()]
	for role: Dictionary in [{name = "Adult"}, {name = "Puppet", characters = puppets}]:
		var crowd := await standing(role)
		frame(Vector3(0, 0.9, 0), 2.0, Vector2i(48, 56))
		for yaw: float in [0.0, 1.2]:
			sun.rotation.y = yaw
			crowd.triangle_budget = 100_000
			await frames(20)
			var mesh := await picture()
			crowd.triangle_budget = 0
			var impostor := await picture()
			expect.equal(Drawn.count(crowd, "*Impostor"), 1, "impostors")
			for rows: Rect2i in [Rect2i(0, 12, 48, 14), Rect2i(0, 32, 48, 20)]:
				var both := [mean(mesh.get_region(rows)), mean(impostor.get_region(rows))]
				var what := "%s in %s, lit from %s" % [role.name, rows, yaw]
				expect.near(rgb(both[1]), rgb(both[0]), 0.07, "the colour of " + what)
				expect.between(both[1].a / both[0].a, 0.85, 1.15, "the area of " + what)
		crowd.free()


func test_a_shadow_falls_into_view_from_a_mesh_and_from_an_impostor() -> void:
	add(Build.mesh(AABB(Vector3(-9, -1, -9), Vector3(18, 1, 18))))
	add(DirectionalLight3D.new(), {rotation_degrees = Vector3(-20, -90, 0), shadow_enabled = true})
	var crowd := await standing({name = "Adult"})
	frame(Vector3.ZERO, 0.6, Vector2i(96, 96))
	camera.look_at_from_position(Vector3(3.2, 5, 0), Vector3(3.2, 0, 0), Vector3.FORWARD)
	var light := []
	for properties: Dictionary in [{}, {triangle_budget = 0}, {cast_shadow = 0}]:
		Build.made(crowd, properties)
		light.append([mean(await picture()).g, Drawn.names(crowd)])
	expect.that("Coarse" in light[0][1][0] and "Impostor" in light[1][1][0], "casters: %s" % [light])
	expect.between(light[0][0] / light[2][0], 0.2, 0.8, "the light left by a mesh")
	expect.between(light[1][0] / light[0][0], 0.85, 1.15, "by an impostor, over that")


func test_each_expression_is_another_face() -> void:
	add(DirectionalLight3D.new())
	var crowd := await standing({name = "Adult"})
	frame(Vector3(0, 1.62, 0), 0.3, Vector2i(128, 128))
	var faces: Array[Image] = []
	for expression in range(CrowdManager.EXPRESSION_CALM, CrowdManager.EXPRESSION_AFRAID + 1):
		crowd.set_expression(crowd.get_agent_ids(), expression)
		var face := await picture()
		for other in faces:
			expect.between(face.compute_image_metrics(other, true).root_mean_squared, 3, 40, "the change")
		faces.append(face)


func test_a_tint_and_a_standard_material_colour_the_clothes() -> void:
	add(DirectionalLight3D.new())
	var crowd := await standing({name = "Guard", color = Color.GREEN})
	frame(Vector3(0.12, 1.1, 0), 0.02, Vector2i(8, 8))
	var own := rgb(mean(await picture()))
	crowd.tint_by_role = true
	expect.near(rgb(mean(await picture())).normalized(), Vector3.UP, 0.3, "tinted")
	crowd.material_override = Build.made(StandardMaterial3D.new(), {albedo_color = Color.BLUE})
	expect.near(rgb(mean(await picture())).normalized(), Vector3.BACK, 0.3, "overridden")
	crowd.material_override.albedo_color = Color.RED
	expect.near(rgb(mean(await picture())).normalized(), Vector3.RIGHT, 0.3, "changed")
	Build.made(crowd, {material_override = null, tint_by_role = false})
	expect.near(rgb(mean(await picture())), own, 0.01, "as at first")


## Follows the ball of the left foot from the side, and measures its speed while it is lowest.
func check_slide(role: Dictionary, height: float) -> void:
	const SPEED := 1.3
	const PIXELS_PER_METRE := 800.0
	var crowd := await started_crowd({}, [role])
	var traits := {height = height, preferred_speed = SPEED}
	var ids := crowd.spawn(role.name, [Vector3(-9, 0, 0)], traits)
	crowd.send(ids, Vector3(15, 0, 0))
	crowd.advance(2.0)
	frame(where(crowd, ids[0]), 0.2, Vector2i(1600, 160))
	await frames(2)
	var material := ShaderMaterial.new()
	material.shader = Build.made(Shader.new(), {code = SOLE_SHADER})
	material.set_shader_parameter("sole", ball_of_foot(crowd))
	crowd.material_override = material
	var track: Array[Vector2] = []
	for tick in 60:
		crowd.advance(TICK)
		camera.position.x = where(crowd, ids[0]).x
		var at := centroid(await picture()) / PIXELS_PER_METRE
		track.append(Vector2(camera.position.x + at.x, -at.y if at.is_finite() else INF))
	var lowest: float = track.map(func(at: Vector2) -> float: return at.y).min()
	var moves := []
	for tick in track.size() - 1:
		if maxf(track[tick].y, track[tick + 1].y) < lowest + 0.003 * height:
			moves.append(absf(track[tick + 1].x - track[tick].x))
	expect.between(moves.size(), 12, 45, "ticks with the foot down, of the " + role.name)
	var slide: float = moves.reduce(func(sum: float, move: float) -> float: return sum + move, 0.0)
	slide /= moves.size() * TICK * SPEED
	print("note the %s slides at %.1f%% of its speed" % [role.name, 100 * slide])
	expect.between(slide, 0.0, 0.1, "the slide of the " + role.name)
	crowd.free()


func ball_of_foot(crowd: CrowdManager) -> Vector3:
	var corners := Array(Drawn.vertices(crowd)).filter(func(at: Vector3) -> bool: return at.x > 0)
	corners.sort_custom(func(a: Vector3, b: Vector3) -> bool: return a.y < b.y)
	var sole := AABB(corners[0], Vector3.ZERO)
	for corner: Vector3 in corners:
		sole = sole.expand(corner) if corner.y < corners[0].y + 0.005 else sole
	return sole.get_center() + Vector3.BACK * sole.size.z / 4


## The mean place of what is drawn, which the stray pixel of an edge-on triangle hardly moves.
func centroid(image: Image) -> Vector2:
	var used := image.get_used_rect()
	var sum := Vector3.ZERO
	for y in range(used.position.y, used.end.y):
		for x in range(used.position.x, used.end.x):
			sum += Vector3(x, y, 1) * image.get_pixel(x, y).a
	return Vector2(sum.x, sum.y) / sum.z

extends "res://support/case.gd"
## Needs a display: what a camera sees of one person.


func test_a_cube_shows_its_colour_and_its_front() -> void:
	add(Build.plaza())
	var cubes := {appearance = CrowdManager.APPEARANCE_CUBES}
	var crowd := await started_crowd(cubes, [{name = "Guard", color = Color.RED}])
	var ids := crowd.spawn(&"Guard", [Vector3.ZERO], {height = 2.0})
	crowd.hold(ids)
	var camera: Camera3D = add(Camera3D.new(), {position = Vector3(0, 1.5, 3)})
	add(DirectionalLight3D.new())
	var brightness := []
	for way: Vector3 in [Vector3.BACK, Vector3.FORWARD]:
		crowd.face(ids, way * 10)
		crowd.advance(3.0)
		await frames(3)
		await RenderingServer.frame_post_draw
		var picture := root.get_texture().get_image()
		var chest := picture.get_pixelv(camera.unproject_position(Vector3(0, 1.2, 0.15)))
		var eyes := picture.get_pixelv(camera.unproject_position(Vector3(0, 1.75, 0.15)))
		expect.that(chest.r > 0.6 and chest.g < 0.3, "the chest is red: %s" % chest)
		brightness.append(eyes.r / chest.r)
	expect.between(brightness[0], 0, 0.6, "the eyes over the chest, from the front")
	expect.between(brightness[1], 0.9, 1.1, "and from behind")


func test_a_humanoid_moves_evenly_between_ticks() -> void:
	add(Build.plaza())
	RenderingServer.set_default_clear_color(Color.BLACK)
	var above := {position = Vector3(0, 5, 0), rotation_degrees = Vector3.LEFT * 90, size = 4.0}
	above.projection = Camera3D.PROJECTION_ORTHOGONAL
	var camera: Camera3D = add(Camera3D.new(), above)
	add(DirectionalLight3D.new(), {rotation_degrees = Vector3.LEFT * 90})
	var crowd := await started_crowd({tick_rate = 5, playing = true})
	var ids := crowd.spawn(&"adult", [Vector3(-4, 0, 0)], {preferred_speed = 1.2})
	crowd.send(ids, Vector3(15, 0, 0))
	crowd.advance(3.0)
	await frames(14)
	var before := await middle_of_what_is_lit(camera)
	for third_of_a_tick in 6:
		await frames(4)
		var now := await middle_of_what_is_lit(camera)
		expect.between((now - before) * 15, 0.7, 1.7, "metres a second")
		before = now


## Its x in the level.
func middle_of_what_is_lit(camera: Camera3D) -> float:
	await RenderingServer.frame_post_draw
	var picture := root.get_texture().get_image()
	var lit := []
	for x in range(0, picture.get_width(), 2):
		for y in range(picture.get_height() / 2 - 6, picture.get_height() / 2 + 6):
			if picture.get_pixel(x, y).v > 0.02:
				lit.append(x)
	var middle: float = lit.reduce(func(sum, x): return sum + x, 0.0) / lit.size()
	return camera.project_position(Vector2(middle, 0), 1.0).x

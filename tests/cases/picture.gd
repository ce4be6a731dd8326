extends "res://support/case.gd"
## Needs a display: what a camera sees of a cube.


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

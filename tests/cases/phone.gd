extends "res://support/case.gd"
## The defaults of a game on a phone.
## Runs with the feature tag mobile


func test_a_phone_draws_less_unless_the_scene_says_otherwise() -> void:
	var usual := add_crowd()
	expect.equal([usual.triangle_budget, usual.shadow_distance], [150_000, 25.0], "the defaults")
	var scene := PackedScene.new()
	scene.pack(add_crowd({triangle_budget = 300_000}))
	expect.equal(add(scene.instantiate()).triangle_budget, 300_000, "the scene's own budget")


func test_a_phone_has_smaller_impostor_pictures() -> void:
	add(Build.plaza(100.0))
	add(Camera3D.new(), {position = Vector3(0, 5, 100)})
	var crowd := await started_crowd({population = 500})
	crowd.advance(TICK)
	var sizes := {}
	for layer: MultiMeshInstance3D in crowd.find_children("*", "MultiMeshInstance3D", true, false):
		var material: ShaderMaterial = layer.multimesh.mesh.surface_get_material(0)
		if material.get_shader_parameter("gentio_is_impostor"):
			var picture: Texture2D = material.get_shader_parameter("gentio_texture")
			sizes[picture] = picture.get_width() * picture.get_height() * 4e-6
	expect.equal(sizes.size(), 8, "the figures that have impostors")
	expect.between(sizes.values().max(), 1.0, 14.0, "megabytes of the largest, of 17 elsewhere")

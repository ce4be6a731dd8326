extends "res://support/picture_case.gd"
## Needs a display: people under a lightmap's probes.
## Draws with Forward+, which compiles its lightmap shaders late.


func test_probes_light_people_who_are_the_first_thing_that_a_lightmap_lights() -> void:
	camera.environment = Build.made(Environment.new(), {ambient_light_source = 1})
	frame(Vector3.UP, 2.2, Vector2i(64, 64))
	add(LightmapGI.new(), {light_data = red_probes()})
	var crowd := await standing({name = "Adult"})
	await frames(30)
	var color := mean(await picture())
	expect.between(color.r, 0.1, 1.0, "red")
	expect.between(color.b, 0.0, color.r / 2, "blue")
	expect.equal(crowd.find_children("", "SubViewport", false, false), [], "viewports left over")


## One tetrahedron round the origin, which is lit evenly.
func red_probes() -> LightmapGIData:
	var light := PackedColorArray()
	var corners := PackedVector3Array()
	for corner: Vector3 in [Vector3.ZERO, Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		corners.append(90 * corner - Vector3.ONE * 10)
		light.append(Color(3, 0, 0))
		light.resize(9 * corners.size())
	# A plane far below, with the first tetrahedron on both sides of it.
	var plane := PackedFloat32Array([0, 1, 0, -99]).to_byte_array().to_int32_array()
	var probes := {
		bounds = AABB().grow(10),
		points = corners,
		sh = light,
		tetrahedra = PackedInt32Array(range(4)),
		bsp = plane + PackedInt32Array([-1, -1]),
		interior = true,
		baked_exposure = 1.0,
		lightprobe_hash = 0,
	}
	return Build.made(LightmapGIData.new(), {probe_data = probes})

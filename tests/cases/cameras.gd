extends "res://support/life_case.gd"
## Which cameras see the crowd, and what the renderer is told of it.


## Its two eyes look left and right.
class Headset:
	extends XRInterfaceExtension

	func _get_name() -> StringName:
		return &"Headset"

	func _is_initialized() -> bool:
		return true

	func _get_view_count() -> int:
		return 2

	func _get_render_target_size() -> Vector2:
		return Vector2(1000, 1000)

	func _get_transform_for_view(view: int, origin: Transform3D) -> Transform3D:
		return origin * Transform3D(Basis(Vector3.UP, PI * (0.5 - view)), Vector3.UP)

	func _get_projection_for_view(_view, aspect, near, far) -> PackedFloat64Array:
		var matrix := Projection.create_perspective(60, aspect, near, far)
		return PackedFloat64Array(range(16).map(func(i): return matrix[i >> 2][i & 3]))


func set_up() -> void:
	super()
	add(Build.plaza(30))


func test_a_camera_sees_only_the_layers_of_its_mask() -> void:
	var camera := add(Camera3D.new(), {position = Vector3(0, 2, 15)})
	var crowd := await started_crowd({render_layers = 2})
	expect.that(await is_seen(crowd), "they are seen")
	camera.cull_mask = 1
	expect.that(not await is_seen(crowd), "not with their layer masked out")


func test_a_viewport_sees_only_while_it_is_updated() -> void:
	var monitor := add(SubViewport.new(), {render_target_update_mode = SubViewport.UPDATE_ALWAYS})
	monitor.add_child(Build.made(Camera3D.new(), {position = Vector3(0, 2, 15)}))
	var crowd := await started_crowd()
	expect.that(await is_seen(crowd), "they are seen")
	monitor.render_target_update_mode = SubViewport.UPDATE_DISABLED
	expect.that(not await is_seen(crowd), "not once it is disabled")


func test_a_headset_sees_with_each_eye() -> void:
	var headset := Headset.new()
	XRServer.add_interface(headset)
	XRServer.primary_interface = headset
	root.use_xr = true
	add(XROrigin3D.new()).add_child(XRCamera3D.new())
	var crowd := await started_crowd()
	for row: Array in [[Vector3.LEFT, true], [Vector3.RIGHT, true], [Vector3.FORWARD, false]]:
		expect.equal(await is_seen(crowd, row[0] * 20), row[1], "whether it sees %s" % row[0])
	root.use_xr = false
	XRServer.primary_interface = null
	XRServer.remove_interface(headset)


func test_people_are_not_static_to_global_illumination() -> void:
	var crowd := await started_crowd({population = 5, appearance = CrowdManager.APPEARANCE_CUBES})
	for node: GeometryInstance3D in crowd.find_children("", "GeometryInstance3D", true, false):
		expect.equal(node.gi_mode, GeometryInstance3D.GI_MODE_DYNAMIC, "the mode of " + node.name)


## Whether a source there, which lets people in only out of sight, lets in nobody.
func is_seen(crowd: CrowdManager, at := Vector3.ZERO) -> bool:
	await frames(3)
	var source := add(CrowdSource.new(), {position = at, only_out_of_sight = true, rate = 2.0})
	crowd.advance(5.0)
	source.free()
	var ids := crowd.get_agent_ids()
	crowd.despawn(ids)
	return ids.is_empty()

extends SceneTree
## Takes the frames of the README's moving picture in the demo project, which must run at 15 frames
## a second. After `--` come a folder for them and, if not all are wanted, the frames of each scene.

const FRAMES := 40
const SIZE := Vector2i(640, 360)
## A scene, its caption, the seconds to run ahead, and the camera's ends of a move and its target.
const SHOTS: Array[Array] = [
	[
		"city",
		"A town that lives, with no script",
		40.0,
		[Vector3(-9.5, 2.4, -7.5), Vector3(-8.6, 2.4, -9), Vector3(4, 1.2, -34)]
	],
	[
		"stadium/stadium",
		"A stadium of 20,000",
		3.0,
		[Vector3(14, 8, -24), Vector3(12, 8.5, -25), Vector3(-8, 3.5, -50)]
	],
	[
		"games/horde",
		"A horde of 10,000",
		19.0,
		[Vector3(0, 9, 19), Vector3(2, 10, 20), Vector3(0, 0, -3)]
	],
	["games/battle", "Two armies", 16.0, [Vector3(5, 7, 66), Vector3(3, 7, 65), Vector3(0, 0, 42)]],
]

var taken := 0


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	for shot in SHOTS:
		var scene: Node3D = load("res://%s.tscn" % shot[0]).instantiate()
		root.add_child(scene)
		await prepare(scene, shot[1], shot[2])
		await film(
			scene, shot[3], arguments[0], int(arguments[1]) if arguments.size() > 1 else FRAMES
		)
		scene.free()
	quit()


func prepare(scene: Node3D, title: String, seconds: float) -> void:
	RenderingServer.render_loop_enabled = false
	var crowd: CrowdManager = scene.find_child("CrowdManager")
	scene.get_node("Overlay").hide()
	var caption := Label.new()
	caption.text = title
	caption.position = Vector2(0.02, 0.88) * root.get_visible_rect().size
	caption.label_settings = LabelSettings.new()
	caption.label_settings.font_size = int(0.06 * root.get_visible_rect().size.y)
	caption.label_settings.outline_size = 12
	caption.label_settings.outline_color = Color(0, 0, 0, 0.7)
	scene.add_child(caption)
	if "health" in scene:
		scene.set("health", 1 << 30)
	await crowd.started
	crowd.playing = false
	await process_frame
	crowd.advance(seconds)
	RenderingServer.render_loop_enabled = true


func film(scene: Node3D, path: Array, folder: String, frames: int) -> void:
	var crowd: CrowdManager = scene.find_child("CrowdManager")
	var camera := Camera3D.new()
	camera.fov = 40.0
	camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	scene.add_child(camera)
	camera.make_current()
	for frame in range(-2, frames):
		camera.look_at_from_position(path[0].lerp(path[1], float(frame) / FRAMES), path[2])
		if frame == mini(10, frames - 1) and "health" in scene:
			var space := InputEventKey.new()
			space.physical_keycode = KEY_SPACE
			space.pressed = true
			root.push_input(space)
		crowd.advance(1.0 / 15)
		await RenderingServer.frame_post_draw
		if frame >= 0:
			var image := root.get_texture().get_image()
			image.resize(SIZE.x, SIZE.y, Image.INTERPOLATE_LANCZOS)
			image.save_png(folder.path_join("%03d.png" % taken))
			taken += 1

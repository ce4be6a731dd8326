extends Node3D
## Times the frame, the tick and the graphics card for a few crowds, beside Godot's own agents.
## After `--`, `--quit` ends the run with the table, and `--brief` only tries each scene.

const Blocks: GDScript = preload("res://metropolis/blocks.gd")
const HEADINGS: PackedStringArray = [
	"Scene", "Frame, ms", "99% within", "Tick, ms", "Card, ms", "Triangles", "Upload, kB", "Speed"
]
## People a square metre on a square.
const DENSITY: float = 0.5
const DAY: float = 2400.0

@export var house_material: Material
@export var lawn_material: Material

var _is_brief: bool = "--brief" in OS.get_cmdline_user_args()
var _seconds: float = 0.2 if _is_brief else 6.0
var _stage: Node3D
var _former: Array[int] = []

@onready var _camera: Camera3D = $Camera
@onready var _table: GridContainer = %Table
@onready var _status: Label = %Status


func _enter_tree() -> void:
	_former = [
		Engine.physics_ticks_per_second,
		OS.low_processor_usage_mode_sleep_usec,
		DisplayServer.window_get_vsync_mode()
	]
	_set_pacing(30, 0, DisplayServer.VSYNC_DISABLED)


func _exit_tree() -> void:
	_set_pacing(_former[0], _former[1], _former[2])


func _ready() -> void:
	RenderingServer.viewport_set_measure_render_time(get_viewport().get_viewport_rid(), true)
	var card: String = RenderingServer.get_video_adapter_name()
	var machine: String = (
		"%s, %d threads; %s"
		% [OS.get_processor_name(), OS.get_processor_count(), card if card else "no display"]
	)
	print(machine, "\n")
	_add_row(HEADINGS)
	print("|---".repeat(HEADINGS.size()), "|")
	var few: int = 500 if _is_brief else 10_000
	await _time_godot(few)
	await _time_crowd("Gentío, %s on a square", few, _square.bind(few))
	await _time_crowd("Gentío, %s on a square", 10 * few, _square.bind(10 * few))
	await _time_crowd("Gentío, %s in a city", 10 * few, _city)
	_status.text = machine
	if Headless.is_active() or "--quit" in OS.get_cmdline_user_args():
		get_tree().quit()


func _set_pacing(ticks: int, sleep: int, vsync: int) -> void:
	Engine.physics_ticks_per_second = ticks
	OS.low_processor_usage_mode_sleep_usec = sleep
	DisplayServer.window_set_vsync_mode(vsync as DisplayServer.VSyncMode)


func _time_godot(count: int) -> void:
	var title: String = "Godot's agents, %s on a square" % _spaced(count)
	var agents: GodotAgents = GodotAgents.new()
	_clear_stage(title)
	_stage.add_child(agents)
	agents.fill(count, _square(count))
	await _measure(_seconds / 4.0)
	var times: FrameTimes = await _measure(_seconds)
	var steps: int = maxi(times.physics_steps, 1)
	var speed: float = steps / (times.seconds * Engine.physics_ticks_per_second)
	_report(title, times, times.total() / steps, NAN, speed)


func _time_crowd(pattern: String, count: int, build: Callable) -> void:
	var title: String = pattern % _spaced(count)
	var crowd: CrowdManager = CrowdManager.new()
	_clear_stage(title)
	build.call()
	crowd.population = count
	crowd.start_failed.connect(Headless.fail)
	_stage.add_child(crowd)
	while not crowd.is_started():
		_status.text = "%s: starting, %d%%" % [title, 100 * crowd.get_start_progress()]
		await get_tree().process_frame
	_status.text = title
	crowd.advance(2.0 * _seconds)
	crowd.day_length = DAY
	await _measure(_seconds / 4.0)
	var uploaded: int = crowd.get_lod_stats().uploaded
	crowd.time_of_day = 0.0
	var times: FrameTimes = await _measure(_seconds)
	var speed: float = crowd.time_of_day / 24.0 * DAY / times.seconds
	var bytes: float = float(crowd.get_lod_stats().uploaded - uploaded) / times.frames.size()
	_report(title, times, crowd.get_tick_cost_ms(), bytes, speed)


func _measure(seconds: float) -> FrameTimes:
	var times: FrameTimes = FrameTimes.new()
	await times.measure(_camera, seconds)
	return times


func _clear_stage(title: String) -> void:
	if _stage:
		_stage.free()
	_stage = Node3D.new()
	add_child(_stage)
	_status.text = title


## Lays one out with all of it in view, and returns the metres from its middle to its sides.
func _square(count: int) -> float:
	var half: float = sqrt(count / DENSITY) / 2.0
	var region: NavigationRegion3D = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.vertices = [
		Vector3(-half, 0, -half),
		Vector3(half, 0, -half),
		Vector3(half, 0, half),
		Vector3(-half, 0, half)
	]
	region.navigation_mesh.add_polygon([0, 1, 2, 3])
	_stage.add_child(region)
	_camera.look_at_from_position(Vector3(0.0, 0.18, 1.34) * half, Vector3.BACK * 0.27 * half)
	return half


func _city() -> void:
	var blocks: Node3D = Blocks.new()
	blocks.set("house_material", house_material)
	blocks.set("lawn_material", lawn_material)
	_stage.add_child(blocks)
	_camera.look_at_from_position(Vector3(17.0, 5.0, 17.0), Vector3(100.0, 0.0, 17.0))


func _report(title: String, times: FrameTimes, tick: float, bytes: float, speed: float) -> void:
	var draws: bool = not Headless.is_active()
	_add_row(
		[
			title,
			"%.2f" % times.mean(),
			"%.2f" % times.slowest_percent(),
			"%.2f" % tick,
			"%.2f" % times.card_ms if draws else "",
			_spaced(roundi(times.triangles)) if draws else "",
			"" if is_nan(bytes) else _spaced(roundi(bytes / 1e3)),
			"%d%%" % roundi(100.0 * speed)
		]
	)


func _add_row(cells: PackedStringArray) -> void:
	print("| %s |" % " | ".join(cells))
	for i: int in cells.size():
		var label: Label = Label.new()
		label.text = cells[i]
		label.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT if i else HORIZONTAL_ALIGNMENT_LEFT
		if cells == HEADINGS:
			label.theme_type_variation = &"Note"
		_table.add_child(label)


func _spaced(number: int) -> String:
	if number < 1000:
		return str(number)
	return "%s,%03d" % [_spaced(floori(number / 1000.0)), number % 1000]

extends Node3D
## Two armies. The blue one is outnumbered, and has the player's catapult.

const ARMIES: Dictionary[StringName, int] = {&"Blue": 2400, &"Red": 3000}
const FILES: int = 120
## The odds that a blow kills.
const DEADLY: float = 0.14
## Metres that a stone throws people within, and kills within; and the seconds to load one.
const BLAST: float = 8.0
const CRATER: float = 4.0
const LOADING: float = 2.0

var alive: Dictionary[StringName, int] = ARMIES.duplicate()
var _loading: float = 0.0

@onready var _crowd: CrowdManager = $CrowdManager
@onready var _caption: Caption = $Overlay/Caption


func _ready() -> void:
	_crowd.agents_in_reach.connect(_on_reach)
	await _crowd.started
	for army: StringName in ARMIES:
		var side: float = 1.0 if army == &"Blue" else -1.0
		var places := PackedVector3Array()
		for i: int in ARMIES[army]:
			var rank: float = floorf(float(i) / FILES)
			places.append(Vector3(side * (12.0 + 1.1 * rank), 0.0, 0.9 * (i % FILES - FILES / 2.0)))
		var ids: PackedInt64Array = _crowd.spawn(army, places)
		_crowd.set_prop(ids, preload("res://games/staff.tres"))
		_crowd.hunt(ids, &"Red" if army == &"Blue" else &"Blue", 1.3)


func _process(delta: float) -> void:
	_loading -= delta
	var title: String = "Battle"
	if alive.values().min() == 0:
		title = "Victory" if alive[&"Red"] == 0 else "Defeat"
		_crowd.play_clip(_crowd.get_agent_ids(), &"cheer")
		set_process(false)
	var stone: String = "loading" if _loading > 0.0 else "a click throws a stone"
	_caption.say(title, "Blue %d · Red %d · %s" % [alive[&"Blue"], alive[&"Red"], stone])


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	if click != null and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		var camera: Camera3D = get_viewport().get_camera_3d()
		var way: Vector3 = camera.project_ray_normal(click.position)
		var point: Variant = Plane(Vector3.UP).intersects_ray(camera.position, way)
		if point != null and _loading <= 0.0:
			_throw_stone(point)
	elif event is InputEventKey and (event as InputEventKey).physical_keycode == KEY_R:
		get_tree().reload_current_scene()


func _throw_stone(point: Vector3) -> void:
	_loading = LOADING
	var crushed: PackedInt64Array = _crowd.get_agents_in_radius(point, CRATER)
	_crowd.explode(point, BLAST, 700.0)
	_kill(crushed)
	add_child(Blast.new(point, BLAST))


func _on_reach(ids: PackedInt64Array, targets: PackedInt64Array) -> void:
	var dead: Dictionary[int, bool] = {}
	for id: int in targets:
		if randf() < DEADLY:
			dead[id] = true
	_crowd.play_once(ids, &"attack")
	_kill(PackedInt64Array(dead.keys()))


func _kill(ids: PackedInt64Array) -> void:
	for army: String in _crowd.get_roles(ids):
		alive[StringName(army)] -= 1
	_crowd.kill(ids)

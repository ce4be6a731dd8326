extends Control
## Floats each place's name over it, while the camera is too far off to read the signs.

const LIFT: Vector3 = Vector3(0.0, 8.0, 0.0)
## Metres from the camera between which a tag fades in.
const FADE: Vector2 = Vector2(45.0, 65.0)

## The parent of the zones.
@export var places: Node

var _tags: Dictionary[LcpZone, Label] = {}


func _ready() -> void:
	for zone: LcpZone in places.find_children("*", "LcpZone", false, false):
		var tag: Label = Label.new()
		tag.text = zone.name.capitalize()
		tag.theme_type_variation = &"Tag"
		add_child(tag)
		_tags[zone] = tag


func _process(_delta: float) -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	for zone: LcpZone in _tags:
		var tag: Label = _tags[zone]
		var point: Vector3 = zone.global_position + LIFT
		tag.visible = camera.is_position_in_frustum(point)
		if tag.visible:
			tag.position = camera.unproject_position(point) - tag.size / 2.0
			tag.modulate.a = smoothstep(FADE.x, FADE.y, camera.global_position.distance_to(point))

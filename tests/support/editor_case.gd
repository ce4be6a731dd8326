@tool
extends Node
## The base of the cases that drive the editor. Each test gets a copy of the sample scene.

const Build := preload("res://support/build.gd")
const Judge := preload("res://support/judge.gd")

const SAMPLE := "res://samples/market.tscn"
## The editor opens only scenes of the project, and git ignores this folder.
const COPY := "res://.godot/market_%d.tscn"
## Only a change that never shows takes this long.
const PATIENCE_MS := 20_000

var expect := Judge.new()
var scene: Node
var crowd: CrowdManager
## The addon's panels and buttons.
var tools: Node
var camera: Camera3D
var _path := ""


func set_up() -> void:
	EditorInterface.set_main_screen_editor("3D")
	tools = get_tree().root.find_child("GentioTools", true, false)
	camera = EditorInterface.get_editor_viewport_3d().get_camera_3d()
	_path = COPY % Time.get_ticks_usec()
	DirAccess.copy_absolute(SAMPLE, _path)
	await open(_path)


func tear_down() -> void:
	await close()
	DirAccess.remove_absolute(_path)


func open(path: String) -> void:
	EditorInterface.open_scene_from_path(path)
	var is_open := func() -> bool:
		scene = EditorInterface.get_edited_scene_root()
		return scene != null and scene.scene_file_path == path
	await until(is_open)
	crowd = scene.get_node_or_null("Crowd")
	await frames(1)


func close() -> void:
	EditorInterface.close_scene()
	await frames(1)


func save_and_reopen() -> void:
	EditorInterface.save_scene_as(_path, false)
	await close()
	await open(_path)


## The file as it would be saved now.
func saved_text() -> String:
	EditorInterface.save_scene_as(_path, false)
	return FileAccess.get_file_as_string(_path)


func history() -> UndoRedo:
	var all := EditorInterface.get_editor_undo_redo()
	return all.get_history_undo_redo(all.get_object_history_id(scene))


## Each presses the editor's own shortcut.
func undo() -> void:
	await _press(KEY_Z, false)


func redo() -> void:
	await _press(KEY_Z, true)


func duplicate_selected() -> void:
	await _press(KEY_D, false)


## What the editor knows of the crowd's ground, once it has read it.
func ground() -> Dictionary:
	tools.context.levels.doubt_grounds()
	await until(func(): return not tools.context.levels.ground_of(crowd).has("progress"))
	return tools.context.levels.ground_of(crowd)


## Selects `node`, and returns the panel of its inspector that the addon's `script` makes.
func inspect(node: Node, script := "") -> Control:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await frames(2)
	for part in EditorInterface.get_inspector().find_children("", "Control", true, false):
		if part.get_script() and part.get_script().resource_path.get_file() == script:
			return part
	return null


## The editor's own button with this icon, in its part of this class.
func button_of(part: String, icon: String) -> Button:
	var picture := EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons")
	var holder := EditorInterface.get_base_control().find_children("", part, true, false)[0]
	var buttons := holder.find_children("", "Button", true, false)
	return buttons.filter(func(button: Button): return button.icon == picture)[0]


## Looks straight down on the sample's square.
func look_down(height := 22.0, at := Vector3.ZERO) -> void:
	camera.look_at_from_position(at + Vector3.UP * height, at, Vector3.FORWARD)


func colour_at(point: Vector3) -> Color:
	var picture := EditorInterface.get_editor_viewport_3d().get_texture().get_image()
	return picture.get_pixelv(camera.unproject_position(point))


## Presses the left button over a point of the level, and lets it go over another or the same.
func drag(from: Vector3, to := from) -> void:
	var corner: Vector2 = camera.get_viewport().get_parent().global_position
	var start := corner + camera.unproject_position(from)
	var end := corner + camera.unproject_position(to)
	await _send(InputEventMouseMotion.new(), {position = start})
	var button := {
		button_index = MOUSE_BUTTON_LEFT, position = start, pressed = true, button_mask = 1
	}
	await _send(InputEventMouseButton.new(), button)
	if end != start:
		await _send(
			InputEventMouseMotion.new(), {position = end, relative = end - start, button_mask = 1}
		)
	await _send(InputEventMouseButton.new(), {button_index = MOUSE_BUTTON_LEFT, position = end})


## The text behind the warning signs in the Scene dock.
func warnings() -> String:
	var dock := (
		EditorInterface.get_base_control().find_children("", "SceneTreeDock", true, false)[0]
	)
	var sign := EditorInterface.get_editor_theme().get_icon("NodeWarning", "EditorIcons")
	var text := ""
	for tree: Tree in dock.find_children("", "Tree", true, false):
		var item := tree.get_root() if tree.is_visible_in_tree() else null
		while item:
			for button in item.get_button_count(0):
				var tip := item.get_button_tooltip_text(0, button)
				if item.get_button(0, button) == sign or "warning" in tip:
					text += tip
			item = item.get_next_in_tree()
	return RegEx.create_from_string("\\s+").sub(text, " ", true)


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


func until(holds: Callable) -> bool:
	var deadline := Time.get_ticks_msec() + PATIENCE_MS
	while Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
		if holds.call():
			return true
	return false


func _press(key: Key, with_shift: bool) -> void:
	get_viewport().gui_release_focus()
	var keys := {keycode = key, shift_pressed = with_shift, command_or_control_autoremap = true}
	for is_pressed: bool in [true, false]:
		await _send(InputEventKey.new(), keys.merged({pressed = is_pressed}))


func _send(event: InputEvent, properties: Dictionary) -> void:
	get_viewport().push_input(Build.made(event, properties))
	await frames(1)

@tool
extends EditorPlugin
# Adds the panels and buttons to the editor. The library loads it, so it is not to be enabled.

const CharacterInspector := preload("character_inspector.gd")
const Context := preload("context.gd")
const Inspector := preload("inspector.gd")
const Renames := preload("renames.gd")
const Toolbar := preload("toolbar.gd")

var context: Context
var toolbar: Toolbar
var _inspector: Inspector
var _character_inspector: CharacterInspector


func _init(levels: Node = null, tables: RefCounted = null, characters: RefCounted = null) -> void:
	name = "GentioTools"
	context = Context.new(levels, tables)
	_character_inspector = CharacterInspector.new(characters)
	add_child(context)
	add_child(Renames.new(context))


func _enter_tree() -> void:
	toolbar = Toolbar.new(context)
	toolbar.placer.moved.connect(update_overlays)
	toolbar.director.moved.connect(update_overlays)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, toolbar)
	_inspector = Inspector.new(context)
	add_inspector_plugin(_inspector)
	add_inspector_plugin(_character_inspector)
	set_input_event_forwarding_always_enabled()
	set_force_draw_over_forwarding_enabled()


func _exit_tree() -> void:
	remove_inspector_plugin(_inspector)
	remove_inspector_plugin(_character_inspector)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, toolbar)
	toolbar.free()


func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	var is_used := (
		toolbar.placer.take(camera, event)
		or toolbar.director.take(camera, event)
		or toolbar.preview.take(camera, event)
	)
	return AFTER_GUI_INPUT_STOP if is_used else AFTER_GUI_INPUT_PASS


func _forward_3d_force_draw_over_viewport(overlay: Control) -> void:
	toolbar.placer.draw_over(overlay)
	toolbar.director.draw_over(overlay)

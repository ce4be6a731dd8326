@tool
extends Node
## Runs the case that `--case=` names inside the editor, then closes the editor.

const OPTION := "--case="
## Frames that the editor gets to restore its layout.
const SETTLING_FRAMES := 10


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		if Engine.is_editor_hint() and argument.begins_with(OPTION):
			_run(argument.trim_prefix(OPTION))


func _run(path: String) -> void:
	var files: Object = Engine.get_singleton("EditorInterface").get_resource_filesystem()
	var calm_frames := 0
	while calm_frames < SETTLING_FRAMES:
		await get_tree().process_frame
		calm_frames = 0 if files.is_scanning() else calm_frames + 1
	var case: Node = load(path).new()
	add_child(case)
	await case.expect.run(case)
	case.free()
	get_tree().quit()

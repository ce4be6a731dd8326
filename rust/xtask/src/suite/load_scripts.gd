extends SceneTree
## Loads the project's own scripts and Gentío's, so that Godot reports those that do not parse.


func _initialize() -> void:
	_load_scripts("res://")
	_load_scripts("res://addons/gentio")
	quit()


func _load_scripts(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			load(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		if child != "addons" and not child.begins_with("."):
			_load_scripts(folder.path_join(child))

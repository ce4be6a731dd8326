@tool
extends MenuButton
# Takes the role table to and from a CSV file.

enum Item { IMPORT, EXPORT }

const Context := preload("context.gd")
const Look := preload("look.gd")
const RoleEdits := preload("role_edits.gd")

var _context: Context
var _manager: CrowdManager


func _init(context: Context = null, manager: CrowdManager = null) -> void:
	_context = context
	_manager = manager
	text = "CSV"
	tooltip_text = "Take the table to or from a spreadsheet"
	flat = false
	get_popup().add_item("Import...", Item.IMPORT)
	get_popup().add_item("Export...", Item.EXPORT)
	get_popup().id_pressed.connect(_ask)


# Each returns what went wrong, or nothing.
func import_from(path: String) -> String:
	var table: Variant = _context.tables.read_roles(_manager, path)
	var problem: String = table if table is String else RoleEdits.replace(_manager, table.rows)
	if not problem.is_empty():
		return 'Nothing is imported from "%s".\n\n%s' % [path.get_file(), problem]
	if not table.omissions.is_empty():
		Look.warn("The import has left out %s." % table.omissions)
	return ""


func export_to(path: String) -> String:
	var problem: String = _context.tables.write_roles(_manager, path)
	if not problem.is_empty():
		return 'Nothing is exported to "%s".\n\n%s' % [path.get_file(), problem]
	# Godot takes any CSV file in a project for translations, unless it is told to keep it as it is.
	var settings := ProjectSettings.localize_path(path) + ".import"
	if settings.begins_with("res://") and not FileAccess.file_exists(settings):
		var config := ConfigFile.new()
		config.set_value("remap", "importer", "keep")
		config.save(settings)
	return ""


func _ask(item: Item) -> void:
	var dialog := EditorFileDialog.new()
	dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	dialog.add_filter("*.csv, *.tsv, *.txt" if item == Item.IMPORT else "*.csv", "Tables")
	if item == Item.IMPORT:
		dialog.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	else:
		dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
		dialog.current_file = "roles.csv"
	dialog.title = "Import Roles" if item == Item.IMPORT else "Export Roles"
	dialog.file_selected.connect(_on_chosen.bind(item), CONNECT_DEFERRED)
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	add_child(dialog)
	dialog.popup_file_dialog()


func _on_chosen(path: String, item: Item) -> void:
	var problem := import_from(path) if item == Item.IMPORT else export_to(path)
	if not problem.is_empty():
		var dialog := AcceptDialog.new()
		dialog.title = "Roles"
		dialog.dialog_text = problem
		dialog.dialog_autowrap = true
		dialog.confirmed.connect(dialog.queue_free)
		dialog.canceled.connect(dialog.queue_free)
		EditorInterface.popup_dialog_centered(dialog, Vector2i(int(Look.px(460)), 0))

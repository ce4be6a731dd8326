@tool
# Controls in the editor's own theme and scale.

const Self := preload("look.gd")

# Of the icons of 3D nodes.
const RED_ON_DARK := "#fc7f7f"
const RED_ON_LIGHT := "#cd3838"


static func px(length: float) -> float:
	return roundf(length * EditorInterface.get_editor_scale())


static func color(title: StringName) -> Color:
	return EditorInterface.get_editor_theme().get_color(title, &"Editor")


static func font() -> Font:
	return EditorInterface.get_editor_theme().get_font(&"main", &"EditorFonts")


# That of the tables.
static func small_font_size() -> int:
	return roundi(
		EditorInterface.get_editor_theme().get_font_size(&"main_size", &"EditorFonts") * 0.86
	)


# One of the editor's icons or, for a file's name, one of the addon's.
static func icon(title: String) -> Texture2D:
	if not title.ends_with(".svg"):
		return EditorInterface.get_editor_theme().get_icon(title, &"EditorIcons")
	# Drawn here, as the file is not yet imported when the addon is new.
	var folder := (Self as Script).resource_path.get_base_dir().path_join("../icons")
	var drawing := FileAccess.get_file_as_string(folder.path_join(title))
	if color(&"font_color").get_luminance() < 0.5:
		drawing = drawing.replace(RED_ON_DARK, RED_ON_LIGHT)
	var image := Image.new()
	image.load_svg_from_string(drawing, EditorInterface.get_editor_scale())
	return ImageTexture.create_from_image(image)


# Gives `control` an icon that follows the theme.
static func wear(control: Button, title: String) -> void:
	var has_one := control.has_meta(&"icon")
	if control.get_meta(&"icon", "") != title:
		control.set_meta(&"icon", title)
		control.icon = icon(title)
	if not has_one:
		control.theme_changed.connect(
			func() -> void: control.icon = icon(control.get_meta(&"icon"))
		)


static func button(text: String, picture: String, tip: String, action: Callable) -> Button:
	var made := Button.new()
	made.text = text
	made.tooltip_text = tip
	if text.is_empty():
		made.theme_type_variation = &"FlatButton"
	wear(made, picture)
	made.pressed.connect(action)
	return made


static func menu(text: String, picture: String, tip: String) -> MenuButton:
	var made := MenuButton.new()
	made.text = text
	made.tooltip_text = tip
	made.flat = false
	made.theme_type_variation = &"FlatMenuButton"
	wear(made, picture)
	return made


# It shows the user's words as they are, and never widens its panel.
static func label(text: String, wraps := false) -> Label:
	var made := Label.new()
	made.text = text
	made.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.mouse_filter = Control.MOUSE_FILTER_PASS
	if wraps:
		made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		made.custom_minimum_size.x = px(200)
	else:
		made.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	return made


static func slider(low: float, high: float, step: float) -> EditorSpinSlider:
	var made := EditorSpinSlider.new()
	made.min_value = low
	made.max_value = high
	made.step = step
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	return made


static func fill(parent: Node, children: Array) -> Node:
	for child: Node in children:
		parent.add_child(child)
	return parent


static func warn(message: String) -> void:
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)

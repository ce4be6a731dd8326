@tool
extends EditorProperty
# A zone's interests, as a slider for each tag and each role.

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const InterestSlider := preload("interest_slider.gd")
const Interests := preload("interests.gd")
const Look := preload("look.gd")

# By the word that each is for, in lower case.
var sliders: Dictionary[String, InterestSlider] = {}
var _context: Context
var _list := VBoxContainer.new()
var _summary := Look.label("")
var _new_word := LineEdit.new()
# The groups as they were last built.
var _built := {}


func _init(context: Context = null) -> void:
	_context = context
	_list.add_theme_constant_override(&"separation", int(Look.px(1)))
	_new_word.placeholder_text = "Add a role's name or tag"
	_new_word.text_submitted.connect(_on_new_word)
	var bottom: Control = Look.fill(VBoxContainer.new(), [_list, _new_word])
	Look.fill(self, [_summary, bottom])
	set_bottom_editor(bottom)
	context.changed.connect(_update_property)


func _update_property() -> void:
	if not Edits.is_live(get_edited_object()):
		return
	var zone: LcpZone = get_edited_object()
	var roles: Array = _context.tables.roles_of(zone)
	var applied: PackedFloat32Array = _context.tables.interests_of(zone, zone)
	# With no manager the zone may come under any role table, so its names are taken on trust.
	_new_word.visible = _context.tables.manager_of(zone) == null
	var names := roles.map(func(role: Dictionary) -> String: return role.name)
	var groups := {"Tags": Interests.tags_of(roles), "Roles": names}
	var written := zone.interests.keys().map(str)
	groups["Former names"] = written.filter(func(it: String) -> bool: return _bearer(roles, it) >= 0)
	groups["Others" if _new_word.visible else "Matching no role"] = written
	if groups != _built:
		_build(groups)
	for word in sliders:
		var slider := sliders[word]
		var role := names.find_custom(Interests.is_alike.bind(word))
		var own: Variant = Interests.own(zone.interests, word)
		var color: Color = Color.TRANSPARENT if role < 0 else roles[role].color
		slider.slider.read_only = read_only
		slider.show_interest(slider.word, color, own, 0.0 if role < 0 else applied[role])
		if role < 0 and _bearer(roles, word) >= 0:
			slider.label.tooltip_text = "%s, now %s" % [slider.word, names[_bearer(roles, word)]]
		slider.offer_clearing(zone.interests.keys().any(Interests.is_alike.bind(word)))
	var attracted := Array(applied).filter(func(value: float) -> bool: return value > 0)
	_summary.text = "%d of %d roles" % [attracted.size(), roles.size()]


# The index of the first role that once had this name, or -1.
func _bearer(roles: Array, word: String) -> int:
	return roles.find_custom(
		func(role: Dictionary) -> bool: return Array(role.former_names).any(Interests.is_alike.bind(word))
	)


# A slider that is being dragged is kept.
func _build(groups: Dictionary) -> void:
	_built = groups
	var former := sliders
	var rows: Array[Control] = []
	sliders = {}
	for title: String in groups:
		var first := rows.size()
		for word: String in groups[title]:
			var key := word.strip_edges().to_lower()
			if key not in sliders:
				sliders[key] = former[key] if key in former else _slider()
				sliders[key].word = word
				rows.append(sliders[key])
		if rows.size() > first:
			rows.insert(first, _heading(title))
	for row in _list.get_children():
		if row not in rows:
			_list.remove_child(row)
			row.queue_free()
	for index in rows.size():
		if not rows[index].get_parent():
			_list.add_child(rows[index])
		_list.move_child(rows[index], index)


func _slider() -> InterestSlider:
	var made := InterestSlider.new()
	made.chosen.connect(_on_chosen)
	return made


func _heading(title: String) -> Label:
	var made := Look.label(title)
	var tint := &"warning_color" if title.begins_with("Matching") else &"font_readonly_color"
	made.add_theme_color_override(&"font_color", Look.color(tint))
	made.add_theme_font_size_override(&"font_size", Look.small_font_size())
	return made


func _on_chosen(word: String, value: Variant) -> void:
	emit_changed(get_edited_property(), Interests.with(get_edited_object().interests, word, value))


func _on_new_word(word: String) -> void:
	_new_word.clear()
	if not word.strip_edges().is_empty():
		_on_chosen(word.strip_edges(), 1.0)

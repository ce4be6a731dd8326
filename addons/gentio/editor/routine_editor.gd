@tool
extends VBoxContainer
# A role's schedule and needs, each entry as a slider and a word from those that the zones have.

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")

const FREE := "(free)"
const FIRST_HOUR := 8.0
const USUAL_SECONDS := 1200.0

var add_hour := Look.button("Add Hour", "Add", "Where they go at an hour", _on_add_hour)
var add_need := Look.button("Add Need", "Add", "Something that grows in them", _on_add_need)
var hours := VBoxContainer.new()
var needs := VBoxContainer.new()
var _context: Context
var _role: AgentRole
# The two dictionaries as the rows show them.
var _shown: Array[Dictionary] = []


func _init(context: Context = null, role: AgentRole = null) -> void:
	_context = context
	_role = role
	custom_minimum_size.x = Look.px(240)
	Look.fill(self, [Look.label("Schedule"), hours, add_hour, Look.label("Needs"), needs, add_need])


func _process(_delta: float) -> void:
	if not Edits.is_live(_role) or _shown == [_role.schedule, _role.needs]:
		return
	_shown = [_role.schedule.duplicate(), _role.needs.duplicate()]
	for row: Node in hours.get_children() + needs.get_children():
		row.get_parent().remove_child(row)
		row.queue_free()
	for hour: Variant in _role.schedule:
		var slider := Look.slider(0, 23.75, 0.25)
		slider.suffix = "h"
		_add_row(hours, slider, type_convert(hour, TYPE_FLOAT), str(_role.schedule[hour]), _tags())
	for need: Variant in _role.needs:
		var slider := Look.slider(10, 7200, 10)
		slider.allow_greater = true
		slider.suffix = "s"
		_add_row(needs, slider, type_convert(_role.needs[need], TYPE_FLOAT), str(need), _needs())


func _add_row(
	rows: Node, slider: EditorSpinSlider, number: float, word: String, offered: Array[String]
) -> void:
	var choice := OptionButton.new()
	var words := offered + ([] if word in offered else [word])
	for each: String in words:
		choice.add_item(each if each else FREE)
		choice.set_item_metadata(-1, each)
	choice.select(words.find(word))
	choice.size_flags_horizontal = SIZE_EXPAND_FILL
	choice.item_selected.connect(_store.bind(null).unbind(1))
	slider.set_value_no_signal(number)
	slider.value_changed.connect(_store.bind(null).unbind(1))
	var row := HBoxContainer.new()
	var remove := Look.button("", "Remove", "Remove this entry", _store.bind(row))
	rows.add_child(Look.fill(row, [slider, choice, remove]))


func _tags() -> Array[String]:
	return _words(["home", "office", ""], func(zone: LcpZone) -> Array: return Array(zone.tags))


func _needs() -> Array[String]:
	return _words(["hunger"], func(zone: LcpZone) -> Array: return zone.satisfies.keys())


func _words(words: Array[String], of_zone: Callable) -> Array[String]:
	var manager: CrowdManager = _context.tables.manager_of(_role)
	for zone: LcpZone in _context.tables.zones_of(manager) if manager else []:
		for word: Variant in of_zone.call(zone):
			if str(word) not in words:
				words.append(str(word))
	return words


# Gives the role what the rows show, but for `left_out`. Two with one key wait until they differ.
func _store(left_out: Node) -> void:
	var tables: Array[Dictionary] = [{}, {}]
	for row: Node in hours.get_children() + needs.get_children():
		var number: float = row.get_child(0).value
		var word := StringName(row.get_child(1).get_selected_metadata())
		var is_need := row.get_parent() == needs
		if row == left_out:
			continue
		if tables[int(is_need)].has(word if is_need else number):
			return
		tables[int(is_need)].merge({word: number} if is_need else {number: word})
	if left_out == null:
		_shown = tables.duplicate(true)
	_change({schedule = tables[0], needs = tables[1]}, left_out == null)


func _on_add_hour() -> void:
	var taken := hours.get_children().map(func(row: Node) -> float: return row.get_child(0).value)
	for step in 96:
		var hour := fmod(FIRST_HOUR + 9.25 * step, 24.0)
		if hour not in taken:
			var tag := &"home" if taken.size() % 2 else &"office"
			_change({schedule = _role.schedule.merged({hour: tag})}, false)
			return


func _on_add_need() -> void:
	for need in _needs():
		if not _role.needs.has(need):
			_change({needs = _role.needs.merged({StringName(need): USUAL_SECONDS})}, false)
			return
	Look.warn("%s has every need that a zone satisfies. Add one to a zone first." % _role.name)


func _change(values: Dictionary, merges: bool) -> void:
	Edits.change("Edit the Day of " + _role.name, _role, values, merges)

@tool
extends "character_property.gd"
# A character's clips: for each state, a menu of the model's animations.

const GUESS := "(Guess)"
const BORROW := "(None)"

var _model_path := "?"
var _model := {}


func outline() -> Array:
	var character: CrowdCharacter = get_edited_object()
	if character.model_path != _model_path:
		_model_path = character.model_path
		_model = characters.animations_of(character)
	return [character.clips, _model]


func build() -> void:
	var animations := Array(_model.animations)
	summary.text = "%d animations" % animations.size() if animations else "Choose a model"
	if animations.is_empty():
		return
	var chosen := _chosen()
	for state: String in _model.guesses.merged(chosen):
		var is_standard: bool = state in _model.guesses
		var ticked: Array = chosen.get(state, [GUESS])
		var text := ", ".join(ticked) if ticked else "None"
		if state not in chosen:
			text = "%s (guessed)" % _model.guesses[state] if _model.guesses[state] else "None found"
		var names := ([GUESS, BORROW] if is_standard else []) + animations
		var menu := picker(text, names, ticked if ticked else [BORROW], _on_chosen.bind(state))
		menu.size_flags_stretch_ratio = 3.5
		menu.modulate.a = 1.0 if state in chosen else 0.65
		var row := Look.fill(HBoxContainer.new(), [Look.label(state), menu])
		if not is_standard:
			row.add_child(remover("Remove this clip", _on_chosen.bind(GUESS, state)))
		rows.add_child(row)
	rows.add_child(picker("Add a clip for scripts", animations, [], _on_added))


# By state, in lower case.
func _chosen() -> Dictionary:
	var chosen := {}
	var clips: Dictionary = value()
	for state: Variant in clips:
		var names := listed(clips[state]).map(str).filter(func(it: String) -> bool: return it != "")
		chosen[str(state).strip_edges().to_lower()] = names
	return chosen


func _on_chosen(animation: String, state: String) -> void:
	var chosen := _chosen()
	chosen[state] = [] if animation == BORROW else toggled(chosen.get(state, []), animation)
	if animation == GUESS or chosen[state].is_empty() and animation != BORROW:
		chosen.erase(state)
	commit(chosen)


# It is named as the built-in people's clip, if it is named like one.
func _on_added(animation: String) -> void:
	var state := animation.get_file().to_snake_case().trim_suffix("_loop")
	for known: String in _model.further:
		state = known if state.begins_with(known) else state
	_on_chosen(animation, state)

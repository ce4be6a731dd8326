@tool
extends HBoxContainer
# One role's or tag's interest in one zone.

# Null takes the entry away.
signal chosen(word: String, value: Variant)

const Look := preload("look.gd")

var word := ""
var slider := Look.slider(-1, 1, 0.01)
var clear := Look.button("", "ReloadSmall", "Remove this entry", _on_clear)
var label := Look.label("")
var _swatch := ColorRect.new()


func _init() -> void:
	_swatch.custom_minimum_size = Vector2(Look.px(4), Look.px(16))
	_swatch.size_flags_vertical = SIZE_SHRINK_CENTER
	slider.tooltip_text = "From -1 (keeps away) to 1 (always comes)"
	slider.size_flags_stretch_ratio = 0.65
	slider.value_changed.connect(func(value: float) -> void: chosen.emit(word, value))
	clear.focus_mode = FOCUS_NONE
	Look.fill(self, [_swatch, label, clear, slider])


# `own` is null where `applied` comes from a former name, from a tag or from nothing.
func show_interest(its_word: String, color: Color, own: Variant, applied: float) -> void:
	word = its_word
	label.text = word
	label.tooltip_text = word
	_swatch.color = color
	slider.set_value_no_signal(applied if own == null else own)
	slider.queue_redraw()
	slider.modulate.a = 0.55 if own == null else 1.0
	offer_clearing(own != null)


# The button keeps its room, so that the slider stays put during a drag.
func offer_clearing(is_written: bool) -> void:
	clear.disabled = slider.read_only or not is_written
	clear.modulate.a = 0.0 if clear.disabled else 1.0


func _on_clear() -> void:
	chosen.emit(word, null)

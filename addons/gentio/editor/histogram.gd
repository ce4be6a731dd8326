@tool
extends Control
# The speeds that a role's bodies come to: their mean, and how they spread.

const Look := preload("look.gd")

const BINS := 12

var mean := 0.0
var _bins: Array[int] = []
var _color: Color


func _draw() -> void:
	var font_size := Look.small_font_size()
	var baseline := size.y / 2 + Look.font().get_ascent(font_size) / 3
	var text := "%.2f" % mean
	var left := HORIZONTAL_ALIGNMENT_LEFT
	var ink := Look.color(&"font_color")
	draw_string(Look.font(), Vector2(Look.px(2), baseline), text, left, -1, font_size, ink)
	var start := Look.font().get_string_size("0.00", left, -1, font_size).x + Look.px(5)
	var width := (size.x - start - Look.px(2)) / BINS
	var floor_y := size.y - Look.px(3)
	draw_rect(Rect2(start, floor_y, width * BINS, 1), Color(ink, 0.3))
	for bin in _bins.size():
		var height := ceilf((floor_y - Look.px(2)) * _bins[bin] / _bins.max())
		draw_rect(Rect2(start + bin * width, floor_y - height, width, height), _color)


# `speeds` are in order. `ends` are those of the axis.
func show_speeds(speeds: PackedFloat32Array, ends: Vector2, color: Color) -> void:
	_color = color
	_bins.resize(BINS)
	_bins.fill(0)
	mean = 0.0
	for speed in speeds:
		mean += speed / speeds.size()
		_bins[clampi(int(BINS * (speed - ends.x) / maxf(ends.y - ends.x, 0.01)), 0, BINS - 1)] += 1
	var figures := [speeds[0], speeds[-1], mean, ends.x, ends.y]
	tooltip_text = (
		"Speeds from %.2f to %.2f m/s, %.2f on average.\nThe axis runs from %.2f to %.2f." % figures
	)
	queue_redraw()

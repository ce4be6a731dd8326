class_name VisitorTable
extends Control
## Draws a [Census]: a row for each place, and a column in each role's colour.

const CELL: Vector2 = Vector2(28.0, 24.0)
const NAME_WIDTH: float = 94.0
const TOTAL_WIDTH: float = 38.0
const HEADER_HEIGHT: float = 80.0
const HEADER_SLANT: float = -PI / 3.0
const SWATCH_HEIGHT: float = 6.0
const BASELINE: float = 17.0
const FONT_SIZE: int = 14
const HEADER_FONT_SIZE: int = 12
## The count at which a cell's tint is strongest.
const FULL_COUNT: float = 40.0

var _census: Census
var _colors: PackedColorArray


func _draw() -> void:
	if _census == null:
		return
	for column: int in _census.roles.size():
		_draw_header(column)
	var top: float = HEADER_HEIGHT
	for place: String in _census.visitors:
		_draw_row(place, top)
		top += CELL.y


## [param colors] has one colour for each of the census's roles.
func display(census: Census, colors: PackedColorArray) -> void:
	_census = census
	_colors = colors
	var cells: Vector2 = CELL * Vector2(census.roles.size(), census.visitors.size())
	custom_minimum_size = cells + Vector2(NAME_WIDTH + TOTAL_WIDTH, HEADER_HEIGHT)
	queue_redraw()


func _draw_header(column: int) -> void:
	var corner: Vector2 = Vector2(_left_of(column), HEADER_HEIGHT - SWATCH_HEIGHT)
	draw_rect(Rect2(corner, Vector2(CELL.x, SWATCH_HEIGHT)).grow(-1.0), _colors[column])
	draw_set_transform(corner + Vector2(CELL.x / 2.0, -3.0), HEADER_SLANT)
	var title: String = _census.roles[column].capitalize()
	var ink: Color = get_theme_color(&"font_color", &"Note")
	var font: Font = get_theme_default_font()
	draw_string(font, Vector2.ZERO, title, HORIZONTAL_ALIGNMENT_LEFT, -1.0, HEADER_FONT_SIZE, ink)
	draw_set_transform(Vector2.ZERO)


func _draw_row(place: String, top: float) -> void:
	_write(place, Vector2(0.0, top), NAME_WIDTH, HORIZONTAL_ALIGNMENT_LEFT)
	var counts: PackedInt32Array = _census.visitors[place]
	for column: int in counts.size():
		var corner: Vector2 = Vector2(_left_of(column), top)
		var strength: float = lerpf(0.05, 0.7, sqrt(minf(counts[column] / FULL_COUNT, 1.0)))
		draw_rect(Rect2(corner, CELL).grow(-1.0), Color(_colors[column], strength))
		if counts[column] > 0:
			_write(str(counts[column]), corner, CELL.x, HORIZONTAL_ALIGNMENT_CENTER)
	var end: Vector2 = Vector2(_left_of(counts.size()), top)
	_write(str(_census.total(place)), end, TOTAL_WIDTH, HORIZONTAL_ALIGNMENT_RIGHT)


func _write(text: String, corner: Vector2, width: float, alignment: HorizontalAlignment) -> void:
	var ink: Color = get_theme_color(&"font_color", &"Label")
	var start: Vector2 = corner + Vector2.DOWN * BASELINE
	draw_string(get_theme_default_font(), start, text, alignment, width, FONT_SIZE, ink)


func _left_of(column: int) -> float:
	return NAME_WIDTH + column * CELL.x

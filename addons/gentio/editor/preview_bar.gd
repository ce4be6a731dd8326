@tool
extends HBoxContainer
# Plays, pauses, steps and resets the crowd inside the editor, and picks a person of it.

# The library has the same numbers.
enum State { STOPPED, PAUSED, PLAYING }

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")

var play := Look.button("", "Play", "Play or pause the crowd in the editor", _on_play)
var step := Look.button("", "NextFrame", "Step one tick", _on_step)
var reset := Look.button("", "Reload", "Begin the preview again", _on_reset)
var stop := Look.button("", "Stop", "End the preview", _on_stop)
var pick := Look.button("", "ColorPick", "Click on people to see what they are doing", _on_pick)
var clock := Label.new()
var _context: Context


func _init(context: Context = null) -> void:
	_context = context
	pick.toggle_mode = true
	Look.fill(self, [play, step, reset, stop, pick, clock])


func refresh() -> void:
	var state: State = _context.levels.preview_of(_context.manager)
	Look.wear(play, "Pause" if state == State.PLAYING else "Play")
	for button: Button in [reset, stop, pick]:
		button.disabled = state == State.STOPPED
	var minutes := floori(60 * _context.levels.hour_of(_context.manager))
	clock.visible = minutes >= 0
	clock.text = "%02d:%02d" % [floori(minutes / 60.0), minutes % 60]
	if pick.disabled:
		pick.button_pressed = false


# Returns whether the event is used up.
func take(camera: Camera3D, event: InputEvent) -> bool:
	var click := event as InputEventMouseButton
	if not (click and pick.button_pressed and Edits.is_live(_context.manager)):
		return false
	if click.button_index != MOUSE_BUTTON_LEFT or click.alt_pressed:
		return false
	if click.pressed:
		_context.levels.pick(_context.manager, camera, click.position)
	return true


func _on_play() -> void:
	var is_playing: bool = _context.levels.preview_of(_context.manager) == State.PLAYING
	_context.levels.set_preview(_context.manager, State.PAUSED if is_playing else State.PLAYING)


func _on_step() -> void:
	_context.levels.step_preview(_context.manager)


func _on_reset() -> void:
	_context.levels.reset_preview(_context.manager)


func _on_stop() -> void:
	_context.levels.set_preview(_context.manager, State.STOPPED)


func _on_pick() -> void:
	_context.manager.debug_agent = -1

class_name Headless
extends RefCounted
## What the scenes share when they run with no display.


static func is_active() -> bool:
	return DisplayServer.get_name() == "headless"


## Prints [param reason] as an error, and ends the run with status 1.
static func fail(reason: String) -> void:
	push_error(reason)
	(Engine.get_main_loop() as SceneTree).quit(1)

class_name FrameTimes
extends RefCounted
## What the frames of a few seconds cost. They are paced at 60 a second, and the wait is left out.

const PACE_USEC: int = 16_667

## Milliseconds, the shortest first.
var frames: Array[float] = []
## Means for a frame.
var card_ms: float = 0.0
var triangles: float = 0.0
var seconds: float = 0.0
var physics_steps: int = 0


## [param camera] sways meanwhile. It ends early if that leaves the tree.
func measure(camera: Camera3D, duration: float) -> void:
	var tree: SceneTree = camera.get_tree()
	var viewport: RID = camera.get_viewport().get_viewport_rid()
	await tree.process_frame
	var first_step: int = Engine.get_physics_frames()
	var first: int = Time.get_ticks_usec()
	while seconds < duration and is_instance_valid(camera):
		var began: int = Time.get_ticks_usec()
		camera.rotate_y(0.002 * sin(frames.size() / 30.0))
		await tree.process_frame
		var cost: int = Time.get_ticks_usec() - began
		frames.append(cost / 1e3)
		card_ms += RenderingServer.viewport_get_measured_render_time_gpu(viewport)
		triangles += Performance.get_monitor(Performance.RENDER_TOTAL_PRIMITIVES_IN_FRAME)
		OS.delay_usec(maxi(0, PACE_USEC - cost))
		seconds = (Time.get_ticks_usec() - first) / 1e6
	physics_steps = Engine.get_physics_frames() - first_step
	card_ms /= frames.size()
	triangles /= frames.size()
	frames.sort()


func total() -> float:
	return frames.reduce(func(sum: float, cost: float) -> float: return sum + cost, 0.0)


func mean() -> float:
	return total() / frames.size()


func slowest_percent() -> float:
	return frames[int(0.99 * (frames.size() - 1))]

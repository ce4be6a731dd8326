extends "res://support/case.gd"
## The base of the cases that look at one person, or at a few, in a viewport of their own.

var view: SubViewport
var camera: Camera3D


func set_up() -> void:
	super()
	add(Build.plaza())
	var always := SubViewport.UPDATE_ALWAYS
	view = add(SubViewport.new(), {transparent_bg = true, render_target_update_mode = always})
	var off := Node.PHYSICS_INTERPOLATION_MODE_OFF
	camera = Build.made(Camera3D.new(), {physics_interpolation_mode = off, far = 12.0})
	view.add_child(camera)


## One person at the origin, who faces +Z.
func standing(role: Dictionary, height := 1.8) -> CrowdManager:
	var crowd := await started_crowd({}, [role])
	var ids := crowd.spawn(role.name, [Vector3.ZERO], {height = height})
	crowd.hold(ids)
	crowd.face(ids, Vector3.BACK * 10)
	crowd.advance(3.0)
	return crowd


## Looks along -Z at `centre`, with no perspective and `metres` from top to bottom.
func frame(centre: Vector3, metres: float, size: Vector2i) -> void:
	view.size = size
	camera.set_orthogonal(metres, 0.1, camera.far)
	camera.position = centre + Vector3.BACK * 5


func picture() -> Image:
	await process_frame
	await RenderingServer.frame_post_draw
	return view.get_texture().get_image()


## The mean colour of what is drawn, with the part of the picture that it covers as the alpha.
func mean(image: Image) -> Color:
	var sum := Color(0, 0, 0, 0)
	for y in image.get_height():
		for x in image.get_width():
			sum += image.get_pixel(x, y) * image.get_pixel(x, y).a
	return Color(sum / sum.a, sum.a / (image.get_width() * image.get_height()))


func rgb(color: Color) -> Vector3:
	return Vector3(color.r, color.g, color.b)

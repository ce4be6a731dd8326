extends DirectionalLight3D
## Keeps the town equally bright in every renderer.
##
## Compatibility adds a light that casts shadows in sRGB, which makes it far stronger. The scene's
## energy is set for that renderer.

## The energy in Forward+ and Mobile.
@export_range(0.0, 4.0, 0.01) var linear_energy: float = 1.0


func _ready() -> void:
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		light_energy = linear_energy

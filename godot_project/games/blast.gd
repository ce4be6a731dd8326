class_name Blast
extends MeshInstance3D
## The flash of an explosion. It frees itself.


func _init(at: Vector3, radius: float) -> void:
	var fire := StandardMaterial3D.new()
	fire.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	fire.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	fire.albedo_color = Color(1.0, 0.8, 0.4, 0.7)
	mesh = SphereMesh.new()
	material_override = fire
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	position = at
	var tween: Tween = create_tween().set_parallel().set_ease(Tween.EASE_OUT)
	tween.tween_property(self, "scale", Vector3(2.0, 0.8, 2.0) * radius, 0.3)
	tween.tween_property(fire, "albedo_color", Color(1.0, 0.4, 0.1, 0.0), 0.3)
	tween.chain().tween_callback(queue_free)

@tool
class_name Produce
extends Piece
## A sloping row of crates along x, full of fruit and vegetables.

const CROPS: PackedColorArray = [
	Color("e89a3c"), Color("9db354"), Color("cf6248"), Color("ecd05e"), Color("7a5873")
]

@export_range(1, 12) var crates: int = 4:
	set(value):
		crates = value
		_queue_rebuild()


func _build(builder: MeshBuilder) -> void:
	var first: int = builder.random.randi() % CROPS.size()
	for i: int in crates:
		var center: Vector3 = Vector3.RIGHT * (i - (crates - 1) / 2.0) * 0.85
		builder.transform = Transform3D(Basis(Vector3.RIGHT, 0.25), center)
		builder.box(Vector3.ZERO, Vector3(0.78, 0.26, 1.0), Color("c9a877"))
		var crop: Color = CROPS[(first + i) % CROPS.size()]
		builder.box(Vector3.UP * 0.1, Vector3(0.68, 0.1, 0.9), crop.darkened(0.2))
		for x: float in [-0.17, 0.17]:
			for z: float in [-0.3, 0.0, 0.3]:
				builder.blob(Vector3(x, 0.22, z), Vector3.ONE * 0.17, 5, builder.vary(crop, 0.08))

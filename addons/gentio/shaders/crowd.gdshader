// The crowd's own material. Copy it to start one of yours, for CrowdManager.material_override.
shader_type spatial;

#include "res://addons/gentio/shaders/crowd_vertex.gdshaderinc"
#include "res://addons/gentio/shaders/crowd_fragment.gdshaderinc"

void vertex() {
	GENTIO_VERTEX
}

void fragment() {
	GENTIO_FRAGMENT
}

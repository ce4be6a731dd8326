@tool
extends "res://support/editor_case.gd"
## Runs in the editor: a character is set up from its inspector's menus.
## Needs a display: it looks at the preview.

const Puppet := preload("res://support/puppet.gd")


func test_clips_palettes_and_parts_are_picked_and_the_preview_follows() -> void:
	var model := Puppet.of_nodes()
	var packed := PackedScene.new()
	packed.pack(model)
	ResourceSaver.save(packed, "user://picked.tscn")
	var character := Puppet.baked(model)
	character.model_path = "user://picked.tscn"
	EditorInterface.edit_resource(character)
	await frames(3)
	await pick("Walk (guessed)", "Spin")
	await pick("Spin", "Walk")
	await pick("Add a clip for scripts", "Spin")
	expect.equal(character.clips, {"walk": ["Spin", "Walk"], "spin": ["Spin"]}, "the clips")
	await pick("Add a group", "Nose")
	expect.equal(character.optional_parts, [PackedStringArray(["Nose"])], "the parts")
	expect.that(await until(func(): return hues() >= 2), "the preview shows the model")
	var before := hues()
	await pick("Add a mesh", "Trunk")
	await pick("Trunk", "Box")
	expect.equal(character.palettes.keys(), ["Trunk,Box"], "the palettes")
	expect.that(await until(func(): return hues() > before + 1), "and then its colours")
	var shown := parts("EditorProperty").map(func(it): return it.get_edited_property())
	expect.equal(shown.filter(func(it): return "baked" in it), [], "baked data that is shown")


func parts(type: String) -> Array[Node]:
	return EditorInterface.get_inspector().find_children("", type, true, false)


func pick(menu: String, item: String) -> void:
	var popup: PopupMenu = parts("MenuButton").filter(func(it): return it.text == menu)[0].get_popup()
	for index in popup.item_count:
		if popup.get_item_text(index) == item:
			popup.index_pressed.emit(index)
			break
	await frames(3)


## How many twelfths of the colour wheel the preview has.
func hues() -> int:
	var image: Image = parts("SubViewport")[0].get_texture().get_image()
	var found := {}
	for y in range(0, image.get_height(), 3):
		for x in range(0, image.get_width(), 3):
			var color := image.get_pixel(x, y)
			if color.a == 1.0 and color.s > 0.3:
				found[roundi(color.h * 12) % 12] = found.get(roundi(color.h * 12) % 12, 0) + 1
	return found.values().filter(func(count: int) -> bool: return count > 8).size()

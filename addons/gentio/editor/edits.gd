@tool
# Changes to the edited scene that can be undone.


static func begin(action: String, merges := false) -> EditorUndoRedoManager:
	var history := EditorInterface.get_editor_undo_redo()
	var mode := UndoRedo.MERGE_ENDS if merges else UndoRedo.MERGE_DISABLE
	history.create_action(action, mode, EditorInterface.get_edited_scene_root())
	return history


# A whole action, unless it would change nothing. With `merges`, those of one drag are one.
static func change(action: String, node: Node, values: Dictionary, merges := false) -> void:
	if values.keys().any(func(key: StringName) -> bool: return node.get(key) != values[key]):
		var history := begin(action, merges)
		put(node, values)
		history.commit_action()


# This and the next two are steps of an action that has begun.
static func put(node: Node, values: Dictionary) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	for property: StringName in values:
		history.add_do_property(node, property, values[property])
		history.add_undo_property(node, property, node.get(property))


# `owned` are the nodes under it that are to be saved with the scene too.
static func add(parent: Node, node: Node, index := -1, owned: Array[Node] = []) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.add_do_method(parent, "add_child", node, true)
	history.add_do_method(parent, "move_child", node, index)
	for member: Node in [node] + owned:
		history.add_do_method(member, "set_owner", EditorInterface.get_edited_scene_root())
	history.add_do_reference(node)
	history.add_undo_method(parent, "remove_child", node)


# Remove siblings in their order, so that undoing puts each back in its place.
static func remove(node: Node) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.add_do_method(node.get_parent(), "remove_child", node)
	history.add_undo_method(node.get_parent(), "add_child", node, true)
	history.add_undo_method(node.get_parent(), "move_child", node, node.get_index())
	for member: Node in [node] + owned_under(node):
		history.add_undo_method(member, "set_owner", node.owner)
	history.add_undo_reference(node)


static func owned_under(node: Node) -> Array[Node]:
	var owned := node.find_children("*", "", true, false)
	return owned.filter(func(member: Node) -> bool: return member.owner == node.owner)


static func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)


# Whether `node` is still there, and in the scene that is being edited.
static func is_live(node: Variant) -> bool:
	return is_instance_valid(node) and node.is_inside_tree()


# Whether a change to `node` is saved with the scene. It is not within an instance of another.
static func is_editable(node: Node) -> bool:
	var scene := EditorInterface.get_edited_scene_root()
	return (
		node == scene
		or node.owner == scene
		or node.owner and scene.is_editable_instance(node.owner)
	)


# Whether `node` may be renamed or removed. It may not if another scene brings it.
static func is_own(node: Node) -> bool:
	var scene := EditorInterface.get_edited_scene_root()
	if node.owner != scene:
		return false
	var path := str(scene.get_path_to(node))
	var base: PackedScene
	if ResourceLoader.exists(scene.scene_file_path):
		base = load(scene.scene_file_path).get_state().get_node_instance(0)
	while base:
		var state := base.get_state()
		for index in state.get_node_count():
			if str(state.get_node_path(index)).trim_prefix("./") == path:
				return false
		base = state.get_node_instance(0)
	return true

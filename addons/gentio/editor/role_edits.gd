@tool
# The changes that the role table makes. Each is one step of the history.

const Edits := preload("edits.gd")
const Interests := preload("interests.gd")
const Look := preload("look.gd")

# Turns of hue from one new role to the next. The golden ratio keeps any few of them far apart.
const HUE_STEP := 0.618034


static func roles_under(manager: CrowdManager) -> Array[Node]:
	return manager.get_children().filter(func(child: Node) -> bool: return child is AgentRole)


# With `adds_one`, a new role follows the others. The default ones become nodes first, as its node
# would else replace them.
static func extend(manager: CrowdManager, tables: RefCounted, adds_one: bool) -> void:
	var count := roles_under(manager).size()
	var added := [] if count > 0 else Array(tables.default_roles()).duplicate()
	if adds_one:
		var role := AgentRole.new()
		role.name = "Role"
		role.color = Color.from_hsv(
			fposmod(0.12 + HUE_STEP * (count + added.size()), 1), 0.75, 0.95
		)
		added.append(role)
	var history := Edits.begin("Add Role" if adds_one else "Make Roles Editable")
	for role: AgentRole in added:
		Edits.add(manager, role)
	history.commit_action()


# The copy has the interests of its original. `roles` is the table.
static func copy(role: AgentRole, zones: Array, roles: Array) -> void:
	var twin: AgentRole = role.duplicate()
	twin.former_names = []
	var number := 2
	while _is_taken(role.get_parent(), "%s%d" % [role.name, number]):
		number += 1
	twin.name = "%s%d" % [role.name, number]
	var owned: Array[Node] = []
	for member in Edits.owned_under(role):
		owned.append(twin.get_node(role.get_path_to(member)))
	var history := Edits.begin("Duplicate Role")
	Edits.add(role.get_parent(), twin, role.get_index() + 1, owned)
	for zone: LcpZone in zones.filter(Edits.is_editable):
		var interest: Variant = Interests.of_role(zone.interests, _row_of(role, roles))
		if interest != null:
			Edits.put(zone, {interests = Interests.with(zone.interests, twin.name, interest)})
	history.commit_action()


# The interests that name it alone go with it. `roles` is the table.
static func remove(role: AgentRole, zones: Array, roles: Array) -> void:
	var kept := Array(Interests.tags_of(roles)).duplicate()
	for other: Dictionary in roles:
		kept.append_array([] if other.node == role else Interests.names_of(other))
	var words := Interests.names_of(_row_of(role, roles)).filter(
		func(word: String) -> bool: return not kept.any(Interests.is_alike.bind(word))
	)
	var history := Edits.begin("Remove Role")
	Edits.remove(role)
	if roles.size() > 1:
		for zone: LcpZone in zones.filter(Edits.is_editable):
			var interests := zone.interests
			for word: String in words:
				interests = Interests.with(interests, word, null)
			if interests.size() < zone.interests.size():
				Edits.put(zone, {interests = interests})
	history.commit_action()


static func rename(role: AgentRole, text: String) -> void:
	var title := text.strip_edges()
	if title.is_empty() or title != title.validate_node_name():
		Look.warn('A role cannot be named "%s". Give it a name without . : @ / " or %%.' % title)
	elif not Interests.is_alike(role.name, title) and _is_taken(role.get_parent(), title):
		Look.warn('"%s" is taken. Choose another name.' % title)
	else:
		Edits.change("Rename Role", role, {name = StringName(title)})


# Sets the population and the role's share, so that the others keep their numbers.
static func set_head_count(role: AgentRole, former: int, count: int) -> void:
	var manager: CrowdManager = role.get_parent()
	var others := manager.population - former
	var their_share := 0.0
	for other: AgentRole in roles_under(manager):
		their_share += 0.0 if other == role else maxf(other.share, 0)
	var history := Edits.begin("Set Head Count of " + role.name)
	if others > 0 and their_share > 0:
		Edits.put(role, {share = count * their_share / others})
	else:
		others = 0
		for other: AgentRole in roles_under(manager):
			Edits.put(other, {share = 1.0 if other == role else 0.0})
	Edits.put(manager, {population = others + count})
	history.commit_action()


# Makes the table hold `rows`, in their order. A role that keeps its name keeps its node. Returns
# why it cannot, or nothing.
static func replace(manager: CrowdManager, rows: Array) -> String:
	var present := roles_under(manager)
	var nodes: Array[Node] = []
	for row: Dictionary in rows:
		var at := present.find_custom(
			func(it: Node) -> bool: return Interests.is_alike(it.name, row.name)
		)
		nodes.append(present[at] if at >= 0 else null)
		if at < 0 and manager.has_node(NodePath(row.name)):
			return 'The manager has a child "%s" that is no role. Rename one of them.' % row.name
	for role in present:
		if not (Edits.is_editable(role) if role in nodes else Edits.is_own(role)):
			return 'The role "%s" belongs to another scene. Import the table there.' % role.name
	var history := Edits.begin("Import Roles")
	for role in present:
		if role not in nodes:
			Edits.remove(role)
	for index in rows.size():
		if nodes[index] == null:
			nodes[index] = AgentRole.new()
			for property: String in rows[index]:
				nodes[index].set(property, rows[index][property])
			Edits.add(manager, nodes[index])
		else:
			Edits.put(nodes[index], rows[index])
		history.add_do_method(manager, "move_child", nodes[index], -1)
	for child in manager.get_children():
		history.add_undo_method(manager, "move_child", child, -1)
	history.commit_action()
	return ""


static func _row_of(role: AgentRole, roles: Array) -> Dictionary:
	return roles[roles.find_custom(func(row: Dictionary) -> bool: return row.node == role)]


static func _is_taken(parent: Node, title: String) -> bool:
	return parent.get_children().any(
		func(it: Node) -> bool: return Interests.is_alike(it.name, title)
	)

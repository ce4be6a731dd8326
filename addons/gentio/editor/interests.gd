@tool
# Reads and rewrites a zone's interests, whose names count in any letter case.


static func is_alike(key: Variant, word: String) -> bool:
	return str(key).strip_edges().to_lower() == word.strip_edges().to_lower()


# The number that is written for `word` itself, or null.
static func own(interests: Dictionary, word: String) -> Variant:
	var found: Variant = null
	for key: Variant in interests:
		if is_alike(key, word) and (interests[key] is float or interests[key] is int):
			found = interests[key] if found == null else maxf(found, interests[key])
	return found


# The number that is written for `role`, a row of the table, by its name or a former one; or null.
static func of_role(interests: Dictionary, role: Dictionary) -> Variant:
	var found: Variant = null
	for word: String in names_of(role):
		var value: Variant = own(interests, word)
		found = found if value == null else value
	return found


# Its former names, the latest last, and then its name.
static func names_of(role: Dictionary) -> Array:
	return Array(role.former_names) + [role.name]


# A copy in which `word` has `value`, or with null has none.
static func with(interests: Dictionary, word: String, value: Variant) -> Dictionary:
	var copy := {}
	for key: Variant in interests:
		if not is_alike(key, word):
			copy[key] = interests[key]
		elif value != null:
			copy[word] = value
	if value != null:
		copy[word] = value
	return copy


# The tags of `roles`, each once.
static func tags_of(roles: Array) -> Array[String]:
	var tags := {}
	var place := 0
	# Each role's first tag comes before any role's second, which keeps tags of one kind together.
	while roles.any(func(role: Dictionary) -> bool: return role.tags.size() > place):
		for role: Dictionary in roles:
			if role.tags.size() > place and not role.tags[place].strip_edges().is_empty():
				tags.get_or_add(role.tags[place].strip_edges().to_lower(), role.tags[place])
		place += 1
	return Array(tags.values(), TYPE_STRING, &"", null)

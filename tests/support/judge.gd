@tool
extends Logger
## Runs a case's `test_` methods and prints a verdict on each, as `cargo xtask test` reads them.
##
## A test fails if it checks nothing, or if it does not expect an error or warning that comes.

var _failures: Array[String] = []
var _messages: Array[String] = []
var _checks := 0
var _skipped_because := ""
var _mutex := Mutex.new()


## `case` has `set_up` and `tear_down`, which come before and after each test.
func run(case: Object) -> void:
	OS.add_logger(self)
	var filter := OS.get_environment("GENTIO_TEST_FILTER")
	var subject: String = case.get_script().resource_path.get_file().get_basename()
	for method in case.get_method_list():
		var test := "%s::%s" % [subject, method.name.trim_prefix("test_")]
		if method.name.begins_with("test_") and (filter.is_empty() or filter in test):
			await case.set_up()
			await case.call(method.name)
			await case.tear_down()
			print(_verdict(test))
	OS.remove_logger(self)
	print("done")


func that(holds: bool, what: String) -> bool:
	_checks += 1
	if not holds:
		_failures.append(what)
	return holds


func equal(found: Variant, wanted: Variant, what: String) -> bool:
	var shown := [what, str(found).left(200), str(wanted).left(200)]
	return that(found == wanted, "%s: found %s, wanted %s" % shown)


func between(found: float, low: float, high: float, what: String) -> bool:
	var shown := [what, found, low, high]
	return that(found >= low and found <= high, "%s: found %s, wanted %s to %s" % shown)


func near(found: Vector3, wanted: Vector3, reach: float, what: String) -> bool:
	var shown := [what, found, reach, wanted]
	return that(found.distance_to(wanted) <= reach, "%s: found %s, wanted within %s of %s" % shown)


## Exactly one error has been printed since the last look, and it holds all of `words`.
func error(words: Array) -> void:
	var found := take_messages()
	if equal(found.size(), 1, "messages about %s in %s" % [words, found]):
		that(_holds_all(found[0], words + ["error: "]), "%s lacks one of %s" % [found[0], words])


## Exactly one of the warnings that were printed holds all of `words`.
func warning(words: Array) -> void:
	var found := _messages.filter(_holds_all.bind(words + ["warning: "]))
	equal(found.size(), 1, "warnings about %s" % [words])
	for message: String in found:
		_messages.erase(message)


## Whatever has been printed since the last look, none of it is a panic.
func no_panic(what := "panics") -> void:
	var panics := take_messages().filter(func(message: String) -> bool: return "panic" in message)
	equal(panics.slice(0, 2), [], what)


func take_messages() -> Array[String]:
	_mutex.lock()
	var taken := _messages
	_messages = []
	_mutex.unlock()
	return taken


func skip(because: String) -> void:
	_skipped_because = because


func _verdict(test: String) -> String:
	for message in take_messages():
		_failures.append("unexpected " + message)
	var verdict := "ok " + test
	if not _failures.is_empty():
		verdict = "FAIL %s: %s" % [test, "; ".join(_failures.slice(0, 5)).replace("\n", " ")]
	elif not _skipped_because.is_empty():
		verdict = "skip %s: %s" % [test, _skipped_because]
	elif _checks == 0:
		verdict = "FAIL %s: it checked nothing" % test
	_failures.clear()
	_checks = 0
	_skipped_because = ""
	return verdict


func _holds_all(message: String, words: Array) -> bool:
	return words.all(func(word: String) -> bool: return word in message)


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var kind := "warning" if error_type == ERROR_TYPE_WARNING else "error"
	_mutex.lock()
	_messages.append("%s: %s %s" % [kind, code, rationale])
	_mutex.unlock()

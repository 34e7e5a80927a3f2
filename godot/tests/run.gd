extends SceneTree
## Runs the suites that are named after "--". A name such as "saves:damaged" picks some of a suite's tests.


func _initialize() -> void:
	var errors: ErrorLog = ErrorLog.new()
	OS.add_logger(errors)
	await process_frame

	var failed: int = 0
	var passed: int = 0
	for argument: String in OS.get_cmdline_user_args():
		var script: GDScript = load("res://suites/%s.gd" % argument.get_slice(":", 0))
		var filter: String = argument.get_slice(":", 1) if ":" in argument else "test_"
		for method: Dictionary in script.get_script_method_list():
			var test: String = method.name
			if test.begins_with("test_") and filter in test:
				if await _run_test(script, test, errors):
					passed += 1
				else:
					failed += 1

	print("%d passed, %d failed" % [passed, failed])
	OS.remove_logger(errors)
	quit(0 if failed == 0 and passed > 0 else 1)


func _run_test(script: GDScript, test: String, errors: ErrorLog) -> bool:
	var suite: Suite = script.new()
	suite.errors = errors
	root.add_child(suite)
	await suite.call(test)
	var failures: PackedStringArray = suite.failures
	if suite.check_count == 0:
		failures.append("it checked nothing")
	suite.free()
	await process_frame

	for error: String in errors.take():
		failures.append("unexpected error: " + error)
	print("%s: %s" % ["ok" if failures.is_empty() else "FAILED", test.trim_prefix("test_").replace("_", " ")])
	for failure: String in failures:
		print("    ", failure)
	return failures.is_empty()

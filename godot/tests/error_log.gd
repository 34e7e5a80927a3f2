class_name ErrorLog
extends Logger
## Collects the errors and warnings of the engine, the add-on and the scripts.

## Jolt warns of this when frames run without a pause on a busy machine. It then waits, and goes on.
const STARVED_THREADS: String = "job system exceeded the maximum number of jobs"

var _messages: PackedStringArray = []
var _lock: Mutex = Mutex.new()


## The messages since the last call.
func take() -> PackedStringArray:
	_lock.lock()
	var messages: PackedStringArray = _messages
	_messages = []
	_lock.unlock()
	return messages


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if STARVED_THREADS in code:
		return
	_lock.lock()
	_messages.append(code + " " + rationale)
	_lock.unlock()

class_name Suite
extends Stage
## Each method whose name starts with "test_" gets a new stage. Any error that it does not expect fails it.

## A spot on the front of the sample wall, which is 6 m wide, 3 m high and 0.25 m thick.
const ON_WALL: Vector3 = Vector3(0.4, 1.5, 0.125)
## A placement far from the origin, and turned.
const ELSEWHERE: Transform3D = Transform3D(Basis(Vector3.UP, 2.1), Vector3(37.0, 0.0, -52.0))

var errors: ErrorLog
var failures: PackedStringArray = []
var check_count: int = 0


func check(holds: bool, what: String) -> void:
	check_count += 1
	if not holds:
		failures.append("not true: " + what)


func check_equal(found: Variant, wanted: Variant, what: String) -> void:
	check_count += 1
	if found != wanted:
		failures.append("%s is %s, not %s" % [what, str(found).left(200), str(wanted).left(200)])


func check_between(found: float, least: float, most: float, what: String) -> void:
	check_count += 1
	if not (least <= found and found <= most):
		failures.append("%s is %s, not from %s to %s" % [what, found, least, most])


## Checks that an error with [param words] in it has been printed since the last check.
func check_error(words: String) -> void:
	var printed: String = "\n".join(errors.take())
	check(words in printed and "panic" not in printed, 'an error says "%s", among: %s' % [words, printed])


## A second world beside this one.
func add_stage() -> Stage:
	var stage: Stage = Stage.new()
	add_child(stage)
	return stage

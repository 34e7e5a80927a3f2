extends SceneTree
## Times the add-on on the sample wall, and compares seven balls with the editor. See docs/guides/godot.md.

const ON_WALL: Vector3 = Vector3(0.4, 1.5, 0.125)

## The microseconds that the levels took at the start of each physics frame.
var _ticks: Array[float] = []
var _tick_start: int = 0


func _initialize() -> void:
	await process_frame
	# A signal calls in the order of connection, so these two stand round the level's own call.
	physics_frame.connect(func() -> void: _tick_start = Time.get_ticks_usec())
	var stage: Stage = Stage.new()
	root.add_child(stage)
	stage.level()
	physics_frame.connect(func() -> void: _ticks.append(Time.get_ticks_usec() - _tick_start))

	await _time_hits(stage)
	for sample: Dictionary in Stage.expected("samples"):
		if sample.name in ["wall", "house"]:
			await _time_collapse(stage, sample)
	await _time_idle_level(stage)
	await _compare_balls()
	quit()


func _time_hits(stage: Stage) -> void:
	var wall: Destructible3D = stage.place("wall")
	var whole: PackedByteArray = wall.save()
	var hits: Dictionary[String, Callable] = {
		"a rifle's hit, which breaks nothing": wall.fire.bind("Rifle", ON_WALL, Vector3.FORWARD),
		"a grenade, which breaks nothing": wall.fire.bind("Grenade", ON_WALL, Vector3.FORWARD),
		"a bullet that frees one chunk": wall.hit_bullet.bind(ON_WALL + Vector3.BACK, Vector3.FORWARD, 1e4),
		"a rocket": wall.fire.bind("Rocket", ON_WALL, Vector3.FORWARD),
	}
	for title: String in hits:
		var times: Array[float] = []
		for _try: int in 21:
			wall.restore(whole)
			await stage.steps(1)
			var start: int = Time.get_ticks_usec()
			hits[title].call()
			times.append(Time.get_ticks_usec() - start)
		print("%s: %.0f µs, %d pieces" % [title, Stage.median_of(times), wall.get_loose_bodies().size()])
	wall.free()


func _time_collapse(stage: Stage, sample: Dictionary) -> void:
	var destructible: Destructible3D = stage.place(sample.name)
	_ticks.clear()
	await stage.play(destructible, sample.forces, sample.duration)
	var busy: Array[float] = _ticks.slice(roundi(sample.forces[0].time / Stage.STEP))
	var mean: float = busy.reduce(func(sum: float, time: float) -> float: return sum + time) / busy.size()
	print(
		"a tick of the %s sample: mean %.2f ms, worst %.2f ms" % [sample.name, mean / 1e3, busy.max() / 1e3]
	)
	destructible.free()
	for body: Node in stage.find_children("", "RigidBody3D", false, false):
		body.free()


func _time_idle_level(stage: Stage) -> void:
	var scene: PackedScene = load("res://destructibles/wall.tscn")
	var empty_frame: float = await _time_frames(stage)
	var times: Array[float] = []
	for number: int in 1000:
		var start: int = Time.get_ticks_usec()
		var wall: Destructible3D = scene.instantiate()
		wall.position = Vector3(number % 32 * 8.0, 0.0, number / 32 * 8.0)
		stage.add_child(wall)
		times.append(Time.get_ticks_usec() - start)
	print("a new instance: %.2f ms" % (Stage.median_of(times) / 1e3))
	var frame: float = await _time_frames(stage)
	print("a headless frame: %.0f µs with no wall, %.0f µs with 1000" % [empty_frame, frame])
	print("the add-on's part of it: %.0f µs" % Stage.median_of(_ticks))
	stage.free()


## The median, in microseconds.
func _time_frames(stage: Stage) -> float:
	await stage.steps(10)
	_ticks.clear()
	var times: Array[float] = []
	for _frame: int in 300:
		var start: int = Time.get_ticks_usec()
		await process_frame
		times.append(Time.get_ticks_usec() - start)
	return Stage.median_of(times)


func _compare_balls() -> void:
	print("the median loose mass after a ball, over five seeds:")
	for ball: Dictionary in Stage.expected("balls"):
		var shares: Array[float] = []
		for file: String in Stage.expected("ball_walls"):
			var stage: Stage = Stage.new()
			root.add_child(stage)
			var wall: Destructible3D = stage.place(file)
			await stage.play(wall, [ball.force], 3.0)
			shares.append(wall.get_mass_loose())
			stage.free()
		var percents: Array[float] = [
			100.0 * Stage.median_of(shares), 100.0 * Stage.median_of(ball.mass_loose)
		]
		print(
			(
				"    %d kg at %d m/s: %.1f %%, and %.1f %% in the editor"
				% ([ball.force.mass, ball.force.speed] + percents)
			)
		)

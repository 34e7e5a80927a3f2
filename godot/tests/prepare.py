#!/usr/bin/env python3
"""Exports what the tests break, and writes the editor's own results to expected.json.

Usage: prepare.py PATH_TO_BLASTLAB GODOT_PROJECT [--balls]

With --balls it also runs the balls that benchmark.gd compares.
"""

import json
import math
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SAMPLES = ["wall", "cover", "house", "tower", "bridge"]
TABLE_ASSETS = ["cover", "wall", "tower"]
# Each is a mass in kg, a speed in m/s and a radius in metres.
BALLS = [
    (10, 100, 0.07),
    (10, 300, 0.07),
    (100, 30, 0.15),
    (100, 100, 0.15),
    (1200, 10, 0.3),
    (1200, 20, 0.3),
    (1200, 45, 0.3),
]
BARE_LIBRARY = "bare-library.ron"
YARD = """(kind: "scenario", version: 3, duration: 1, seed: 1, objects: [
    (name: "North", family: (
        asset: BuiltIn(shape: Wall, size: (3, 0.25, 2), pattern: Voronoi, chunks: 24),
        parts: [(name: "Wall", material: (name: "Concrete"), density: 2400)])),
    (name: "East", position: (6, 2, 0), turn: 30, copy_of: "North"),
    (name: "Rock", position: (0, 8, 0), fixed: true, copy_of: "North"),
    (name: "Drum", position: (-4, 0, 0), turn: 90, family: (
        asset: Mesh(file: "../far-drum.obj", fracture: (chunks: 8)),
        parts: [(name: "far-drum", material: (name: "Steel"), density: 7850)])),
])"""
BALL_SEEDS = range(1, 6)
FORCE = re.compile(r'time: ([\d.]+),\s+(?:name: "(.*?)",\s+)?action: (\w+)\((.*?)\n {12}\)', re.DOTALL)
FIELD = re.compile(r"(\w+): \(?([-\d., ]+?)\)?,\n")

blastlab = Path(sys.argv[1]).resolve()
project = Path(sys.argv[2]).resolve()
scratch = tempfile.TemporaryDirectory()
source = Path(scratch.name)


def run(*arguments: str | Path) -> str:
    result = subprocess.run([blastlab, *arguments], cwd=source, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"blastlab {' '.join(map(str, arguments))} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def text_of(sample: str) -> str:
    return (source / "scenarios" / f"{sample}.ron").read_text()


def write_scenario(name: str, text: str) -> Path:
    file = source / "scenarios" / f"{name}.ron"
    file.write_text(text)
    return file


def with_forces(sample: str, forces: str) -> str:
    """A sample with other forces, and no expectations."""
    return text_of(sample).split("    forces: [")[0] + f"    forces: [{forces}],\n)\n"


def forces_of(text: str) -> list[Json]:
    """The forces of a scenario as Blastlab writes it. Vectors are turned to Godot's frame."""
    forces = []
    for time, name, kind, fields in FORCE.findall(text):
        force: Json = {"time": float(time), "name": name, "kind": kind}
        for key, value in FIELD.findall(fields + "\n"):
            match [float(number) for number in value.split(",")]:
                case [x, y, z]:
                    force[key] = [x, z, -y]
                case [number]:
                    force[key] = number
        forces.append(force)
    assert len(forces) == text.count("action:") > 0
    return forces


def export_bare(scenario: Path, name: str, *options: str) -> str:
    """Exports a .blastlab without a model, and returns its path in the project."""
    file = source / f"{name}.blastlab"
    run("export", scenario, "--output", file, "--library", BARE_LIBRARY, *options)
    (project / "bare" / file.name).write_bytes(file.read_bytes())
    return f"res://bare/{file.name}"


def prepare_sample(name: str) -> Json:
    run("export", f"scenarios/{name}.ron", "--godot", project)
    result = json.loads(run("run", f"scenarios/{name}.ron", "--json"))
    figures = {key: result[key] for key in ("duration", "mass_loose")}
    return {"name": name, "forces": forces_of(text_of(name)), **figures}


def prepare_table(asset: str) -> list[Json]:
    """The rows of an asset's table, each with the asset exported in the row's material."""
    cells = json.loads(run("balance", f"scenarios/{asset}.ron", "--json"))["cells"]
    weighed = Path(f"scenarios/{asset}.ron")
    weightless = source / "scenarios" / f"{asset}-weightless.ron"
    rows = []
    for number, material in enumerate(dict.fromkeys(cell["material"] for cell in cells)):
        own = [cell for cell in cells if cell["material"] == material]
        scenario = weightless if own[0]["weightless"] else weighed
        # The table remakes an asset only in a material that the asset lacks.
        is_its_own = f'name: "{material}"' in text_of(asset)
        options = [] if is_its_own else ["--material", material]
        file = export_bare(scenario, f"{asset}-{number}", *options)
        hits = {cell["weapon"]: cell["hits"] for cell in own}
        rows.append({"asset": asset, "material": material, "file": file, "hits": hits})
    return rows


def prepare_ball(ball: tuple[int, int, float]) -> Json:
    mass, speed, radius = ball
    force = {"target": [-1.5, 1.7, 0.125], "direction": [0.0, 0.0, -1.0], "time": 0.5}
    action = f"target: (-1.5, -0.125, 1.7), direction: (0, 1, 0), speed: {speed}, mass: {mass}, radius: {radius}"
    text = with_forces("wall", f"(time: 0.5, action: Projectile({action}))")
    scenario = write_scenario(f"ball-{mass}-{speed}", text)
    runs = [run("run", scenario, "--json", "--set", f"seed={seed}", "--set", "duration=3") for seed in BALL_SEEDS]
    return {
        "force": {**force, "kind": "Projectile", "mass": mass, "speed": speed, "radius": radius},
        "mass_loose": [json.loads(result)["mass_loose"] for result in runs],
    }


def drum_as_obj(x: float = 0.0) -> str:
    """An open drum of 1 m with ribs, and a wall of 1 cm. Each of its thin, curved chunks has many hulls."""
    sides, ribs = 32, 12
    outside = [(0.33 + 0.02 * (rib % 2), rib / ribs) for rib in range(ribs + 1)]
    profile = outside + [(radius - 0.01, height) for radius, height in reversed(outside)]
    lines = []
    for side in range(sides):
        angle = math.tau * side / sides
        cosine, sine = math.cos(angle), math.sin(angle)
        lines += [f"v {x + radius * cosine} {height} {radius * sine}" for radius, height in profile]
    for side in range(sides):
        for point in range(len(profile)):
            corners = [(side, point), (side, point + 1), (side + 1, point + 1), (side + 1, point)]
            numbers = [1 + around % sides * len(profile) + along % len(profile) for around, along in corners]
            lines.append("f " + " ".join(map(str, numbers)))
    return "\n".join(lines)


def export_special_cases() -> None:
    wall = Path("scenarios/wall.ron")
    export_bare(wall, "wall-seed-2", "--set", "seed=2")
    export_bare(wall, "wall-of-steel", "--set", "min_damage_threshold=1e6", "--set", "max_damage_threshold=2e6")
    unanchored = text_of("cover").replace("parts: [", "anchors: (plane: None), parts: [")
    export_bare(write_scenario("crate", unanchored), "crate", "--material", "Brick")

    glass = write_scenario("glass", text_of("cover-weightless"))
    run("export", glass, "--material", "Glass", "--godot", project)
    two_levels = text_of("wall").replace("chunks: 400,", "chunks: 40, levels: 2,")
    run("export", write_scenario("crumbling", two_levels), "--godot", project)

    (source / "drum.obj").write_text(drum_as_obj())
    run("fracture", "drum.obj", "--chunks", "20", "--levels", "2", "--output", "drum.ron")
    export_bare(Path("drum.ron"), "drum", "--material", "Wood")

    (source / "far-drum.obj").write_text(drum_as_obj(x=5.0))
    run("export", write_scenario("yard", YARD), "--godot", project)

    # The weapons are the project's, so this comes last.
    configuration = source / "blastlab.ron"
    cannon = '(name: "Cannon", force: Projectile(speed: 45, mass: 1200, radius: 0.3))'
    configuration.write_text(configuration.read_text().replace("weapons: [", f"weapons: [{cannon},"))
    export_bare(wall, "wall-with-cannon")


def simplify_looks() -> None:
    """Painting textures would take most of the time. The plain look is quick, and that of glass has none."""
    [library] = [file for file in source.rglob("*.ron") if 'kind: "library"' in file.read_text()]
    text = library.read_text()
    (source / BARE_LIBRARY).write_text(re.sub(r' name: ".*",', r"\g<0> interior: (look: Glass),", text))
    library.write_text(re.sub(r' name: "(?!Glass).*",', r"\g<0> interior: (look: Plain),", text))


def main() -> None:
    run("new", ".")
    (project / "bare").mkdir(exist_ok=True)
    simplify_looks()
    for asset in TABLE_ASSETS:
        write_scenario(f"{asset}-weightless", text_of(asset).replace("self_weight: true", "self_weight: false"))

    expected: Json = {}
    with ThreadPoolExecutor(max_workers=2) as pool:
        tables = pool.map(prepare_table, TABLE_ASSETS)
        expected["samples"] = [prepare_sample(name) for name in SAMPLES]
        expected["table"] = [row for table in tables for row in table]
        if "--balls" in sys.argv:
            expected["balls"] = list(pool.map(prepare_ball, BALLS))
            expected["ball_walls"] = [
                export_bare(Path("scenarios/wall.ron"), f"ball-wall-{seed}", "--set", f"seed={seed}")
                for seed in BALL_SEEDS
            ]
    export_special_cases()
    (project / "expected.json").write_text(json.dumps(expected, indent=1))


main()

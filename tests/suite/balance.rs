//! `balance`, on weapons whose counts can be worked out.

use serde_json::json;

use super::*;

/// A project with three weapons, two materials and a weightless wall. Each weapon deals the whole of
/// its damage to every bond.
fn shooting_range(rules: &str) -> Project {
    let project = Project(tempfile::tempdir().unwrap());
    let weapon = |name: &str, damage: u32| {
        format!(
            r#"(name: "{name}", force: ShockWave(damage: {damage}, inner_radius: 20, outer_radius: 21))"#
        )
    };
    let weapons = [weapon("Dart", 10), weapon("Club", 30), weapon("Bomb", 500)].join(", ");
    let configuration = format!(
        r#"(kind: "configuration", version: 2, library: "library.ron", rules: {rules}, weapons: [{weapons}])"#
    );
    project.write("blastlab.ron", configuration);
    project.write(
        "library.ron",
        r#"(kind: "library", version: 1, materials: [
        (name: "Clay", health: 100, min_damage_threshold: 10, max_damage_threshold: 60),
        (name: "Grès", health: 95, min_damage_threshold: 0, max_damage_threshold: 1000)])"#,
    );
    project.write(
        "wall.ron",
        r#"(kind: "scenario", version: 1, duration: 1, self_weight: false, family: (
        asset: BuiltIn(shape: Wall, size: (2, 0.2, 1), pattern: Voronoi, chunks: 12),
        parts: [(name: "Wall", material: (name: "Clay"), density: 1000)]))"#,
    );
    project
}

/// The value of `key` in each cell of the table: Clay against Dart, Club and Bomb, and then Grès.
fn cell_values(output: &Output, key: &str) -> Value {
    output.json()["cells"].as_array().unwrap().iter().map(|cell| cell[key].clone()).collect()
}

#[test]
fn the_counts_follow_from_health_and_the_thresholds() {
    for rules in ["documented", "o3de"] {
        let table = shooting_range(rules).command("balance wall.ron --json");
        // 100 / 30, 100 / 60, 95 / 10, 95 / 30 and 95 / 500, each rounded up.
        for key in ["hits", "low", "high"] {
            assert_eq!(cell_values(&table, key), json!([null, 4, 2, 10, 4, 1]), "{rules}");
        }
        assert_eq!(table.status, 0);
    }
}

#[test]
fn missed_targets_fail_and_the_solved_library_meets_them() {
    for rules in ["documented", "o3de"] {
        let project = shooting_range(rules);
        project.write("wanted.csv", "material,Dart,Club,Bomb\nClay,,7,3\nGrès,never,4,\n");
        let missed = project.command("balance wall.ron --targets wanted.csv --json");
        assert_eq!(missed.status, 1);
        assert_eq!(cell_values(&missed, "target"), json!([null, 7, 3, "never", 4, null]));

        project.command("balance wall.ron --targets wanted.csv -o solved.ron").assert_ends(0, "");
        let met = project.command("balance wall.ron --library solved.ron --json");
        assert_eq!(cell_values(&met, "hits"), json!([null, 7, 3, null, 4, 1]), "{rules}");
    }
}

#[test]
fn contradicting_targets_are_named_and_the_others_are_met() {
    let project = shooting_range("documented");
    project.write("wanted.csv", "material,Dart,Club,Bomb\nClay,2,5,\nGrès,3,,never\n");
    let output = project.command("balance wall.ron --targets wanted.csv -o nearest.ron");
    assert_eq!(output.status, 1);
    for cause in ["Club hits harder", "shuts out Bomb shuts out Dart", "Targets met: 2 of 4"] {
        assert!(output.stdout.contains(cause), "{}", output.stdout);
    }
    project.command("check nearest.ron").assert_ends(0, "");
}

#[test]
fn the_counts_that_are_written_guard_the_balance() {
    let project = shooting_range("documented");
    project.command("balance wall.ron --csv now.csv").assert_ends(0, "");
    project.command("balance wall.ron --targets now.csv").assert_ends(0, "");
    project.edit("library.ron", "health: 100", "health: 130");
    let output = project.command("balance wall.ron --targets now.csv");
    assert!(output.status == 1 && output.stdout.contains("Clay against Club on wall: 5, not 4"));
}

#[test]
fn targets_are_read_as_spreadsheets_save_them_or_refused_by_their_place() {
    let project = shooting_range("documented");
    let run = |text: &str| {
        project.write("t.csv", text);
        project.command("balance wall.ron --targets t.csv --json")
    };
    for text in [
        "\u{feff}Material;club;Dart;Notes\r\nclay; 4,0 ;Never;cover\r\n;;;\r\n",
        "Targets for the demo\n\nDart\tmaterial\tClub\nnever\t\"Clay\"\t4\n",
    ] {
        assert_eq!(cell_values(&run(text), "target"), json!(["never", 4, null, null, null, null]));
    }
    for range in ["3 to 5", "3-5", "3 – 5", "3..5", "3 TO 5"] {
        assert_eq!(
            cell_values(&run(&format!("material,Club\nClay,{range}\n")), "target")[1],
            json!([3, 5])
        );
    }
    for (text, complaint) in [
        ("material,Clubb\nClay,4\n", "t.csv:1: Column B"),
        ("material,Club\nClay,4\nGres,2\n", "t.csv:3: Cell A3"),
        ("material,Club\nClay,2.5\n", "t.csv:2: Cell B2"),
        ("material,Club\nClay,5 to 3\n", "t.csv:2: Cell B2"),
        ("material,Club\nClay,05-Mar\n", "t.csv:2: Cell B2"),
        ("material,Club\nClay,0\n", "t.csv:2: Cell B2"),
        ("material,Club\nClay,4,2\n", "t.csv:2: Cell C2"),
        ("material,Club\nClay,4\nClay,5\n", "on line 2 already"),
        ("material,Club,club\nClay,4,5\n", "twice"),
        ("material,Club\nClay,\n", "nothing to check"),
    ] {
        run(text).assert_ends(2, complaint);
    }
}

#[test]
fn a_target_that_must_be_missed_changes_nothing() {
    let project = shooting_range("documented");
    // One bomb of 500, which holds today, leaves room for at most 17 clubs of 30.
    project.write("wanted.csv", "material,Club,Bomb\nGrès,19,1\n");
    let solved = project.command("balance wall.ron --targets wanted.csv -o o.ron --json");
    assert_eq!(cell_values(&solved, "hits"), json!([null, 4, 2, 10, 4, 1]));
    assert_eq!(solved.json()["materials"], json!([]));
    assert!(solved.json()["conflicts"].to_string().contains("at most 17 hits"));
}

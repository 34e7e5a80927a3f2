//! `fit` and `refit`, judged by `run` on seeds that they have not tried.

use super::*;

/// A brick pillar, with a blast near its top.
fn pillar(height: f64, chunks: u32) -> String {
    let center = height - 0.3;
    format!(
        r#"(kind: "scenario", version: 1, duration: 1.5, seed: 1, family: (
        asset: BuiltIn(shape: Wall, size: (1.5, 1.5, {height}), pattern: Voronoi, chunks: {chunks}),
        parts: [(name: "Wall", material: (name: "Brick"), density: 1900)]),
        forces: [(time: 0.5, action: ShockWave(center: (0, 0, {center}), damage: 9000, outer_radius: 2.5))],
        expectations: [StandsUntil(time: 0.4)])"#
    )
}

/// A project with two pillars. Brick carries `fine`, but not `coarse`, which has fewer bonds.
fn with_pillars() -> Project {
    let project = Project::new();
    fs::remove_dir_all(project.path("scenarios")).unwrap();
    project.write("scenarios/fine.ron", pillar(6.0, 150));
    project.write("scenarios/coarse.ron", pillar(6.0, 24));
    project
}

/// What becomes of a scenario on five seeds that no fit has tried.
struct Outcome {
    /// On how many of the seeds the asset stands.
    stood: usize,
    /// The median share of the mass that comes loose.
    loose: f64,
}

fn outcome(project: &Project, arguments: &str) -> Outcome {
    let run = |seed| project.command(&format!("run {arguments} --json --set seed={seed}")).json();
    let runs = Vec::from_iter((101..106).map(run));
    let mut loose = Vec::from_iter(runs.iter().map(|run| run["mass_loose"].as_f64().unwrap()));
    loose.sort_by(f64::total_cmp);
    let stood = runs.iter().filter(|run| run["stand"]["stands"] == true).count();
    Outcome { stood, loose: loose[2] }
}

fn materials(project: &Project, file: &str) -> Vec<Value> {
    project.run(&["info", file, "--json"]).json()["materials"].as_array().unwrap().clone()
}

#[test]
fn a_fitted_library_stands_and_breaks_like_the_reference_and_keeps_its_ids() {
    let project = with_pillars();
    let Outcome { stood, loose: wanted } = outcome(&project, "scenarios/fine.ron");
    assert_eq!((stood, outcome(&project, "scenarios/coarse.ron").stood), (5, 0));

    let before = project.read(STARTER);
    let fit = project
        .command("fit scenarios/coarse.ron --like scenarios/fine.ron -o fitted.ron --json")
        .json();
    assert_eq!((&fit["before"]["stood"], &fit["matched"]), (&0.into(), &true.into()), "{fit}");
    let Outcome { stood, loose } = outcome(&project, "scenarios/coarse.ron --library fitted.ron");
    assert!(stood == 5 && loose > 0.0 && (loose - wanted).abs() <= 0.1, "{loose} for {wanted}");

    assert_eq!(project.read(STARTER), before);
    for (old, new) in materials(&project, STARTER).iter().zip(materials(&project, "fitted.ron")) {
        assert_eq!((&old["id"], &old["name"]), (&new["id"], &new["name"]));
        assert_eq!(*old == new, old["name"] != "Brick");
    }
}

/// An OBJ object that is a box. `earlier` is the number of boxes before it in the file.
fn obj_box(name: &str, min: [f64; 3], max: [f64; 3], earlier: usize) -> String {
    let mut text = format!("o {name}\n");
    for corner in 0..8 {
        let [x, y, z] =
            [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { min[axis] } else { max[axis] });
        text += &format!("v {x} {y} {z}\n");
    }
    for face in [[1, 3, 4, 2], [5, 6, 8, 7], [1, 2, 6, 5], [3, 7, 8, 4], [1, 5, 7, 3], [2, 4, 8, 6]]
    {
        let [a, b, c, d] = face.map(|corner| corner + 8 * earlier);
        text += &format!("f {a} {b} {c} {d}\n");
    }
    text
}

#[test]
fn a_pane_on_a_thick_wall_still_breaks_once_it_is_fitted() {
    let project = Project::new();
    let wall = obj_box("Wall", [-3.0, 0.0, -0.5], [3.0, 2.0, 0.5], 0);
    project.write("window.obj", wall + &obj_box("Pane", [-0.5, 2.0, -0.005], [0.5, 3.0, 0.005], 1));
    project.command("fracture window.obj --chunks 60 -o window.ron --json").json();
    let with_forces = |forces: &str| {
        format!(
            r#"(kind: "scenario", version: 3, duration: 0.6, seed: 1, family: (asset: File(file: "window.ron"),
            parts: [(name: "Wall", material: (name: "Concrete"), density: 2400),
            (name: "Pane", material: (name: "Glass"), density: 2500)]), forces: [{forces}])"#
        )
    };
    project.write("still.ron", with_forces(""));
    let stone = "Projectile(target: (0, -0.005, 2.5), direction: (0, 1, 0), speed: 10, mass: 1, radius: 0.05)";
    project.write("stoned.ron", with_forces(&format!("(time: 0.3, action: {stone})")));

    project.command("fit still.ron -o fitted.ron --json").json();
    let run = project.command("run stoned.ron --library fitted.ron --json").json();
    assert!(run["bonds_broken"].as_u64().unwrap() > 0, "{run}");
}

#[test]
fn where_standing_shuts_out_the_blast_it_stands_and_says_what_it_lost() {
    let project = with_pillars();
    project.write("tall.ron", pillar(12.0, 30));
    let fit = project.command("fit tall.ron --like scenarios/fine.ron --json").json();
    assert_eq!((&fit["after"]["stood"], &fit["matched"]), (&6.into(), &false.into()), "{fit}");
    for loss in ["on the reference", "Grenade 1 → never", "above its Health"] {
        assert!(fit["shortfalls"].to_string().contains(loss), "{fit}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn fitted_for_the_engine_it_stands_for_a_minute_and_the_blast_still_opens_it() {
    let project = with_pillars();
    assert_eq!(outcome(&project, "scenarios/fine.ron --set rules=o3de").stood, 0);
    project
        .command("fit scenarios/fine.ron --like scenarios/fine.ron --rules o3de -o engine.ron")
        .assert_ends(0, "");
    let Outcome { stood, loose } =
        outcome(&project, "scenarios/fine.ron --set rules=o3de --library engine.ron");
    assert!(stood == 5 && (0.05..0.6).contains(&loose), "{stood}, {loose}");

    let at_rest = pillar(6.0, 150).replace("time: 0.5", "time: 61").replace("0.4)", "60)");
    project.write("at-rest.ron", at_rest.replace("duration: 1.5", "duration: 61"));
    project
        .command("run at-rest.ron --set rules=o3de --set seed=77 --library engine.ron")
        .assert_ends(0, "");
}

#[test]
fn a_variant_leaves_its_parent_alone_and_is_refitted_when_what_it_remembers_changes() {
    let project = with_pillars();
    let starter = materials(&project, STARTER);
    let fine = project.read("scenarios/fine.ron");
    let fit = project.command("fit scenarios/coarse.ron --like scenarios/fine.ron --apply --json");
    assert_eq!(fit.json()["variants"], serde_json::json!(["Brick (coarse)"]));
    let mut now = materials(&project, STARTER);
    now.retain(|material| material["name"] != "Brick (coarse)");
    assert_eq!((now, project.read("scenarios/fine.ron")), (starter, fine));

    let complaints = || project.command("check .").stderr;
    let refit = || {
        assert!(project.command("refit").stdout.contains("Fitted again: Brick (coarse)"));
        assert!(!complaints().contains("out of date"));
    };
    project.edit("scenarios/coarse.ron", "seed: 1", "seed: 9");
    assert!(!complaints().contains("out of date"));
    project.command("run scenarios/coarse.ron").assert_ends(0, "");

    project.edit("scenarios/coarse.ron", "chunks: 24", "chunks: 14");
    assert!(complaints().contains("another cut"));
    refit();
    project.command("run scenarios/coarse.ron").assert_ends(0, "");
    project.edit(STARTER, "stress_angular_factor: 0.15", "stress_angular_factor: 0.2");
    assert!(!complaints().contains("out of date"));
    project.edit("blastlab.ron", "documented", "o3de");
    assert!(complaints().contains("fitted for the documented rules"));

    project.run(&["convert", STARTER, "engine.blastmaterial"]).assert_ends(0, "");
    let engine = project.read("engine.blastmaterial");
    assert!(engine.contains("Brick (coarse)") && !engine.contains("scenarios/fine"));
}

#[test]
fn a_fit_never_writes_over_its_inputs() {
    let project = with_pillars();
    for file in [STARTER, "scenarios/fine.ron", "scenarios/coarse.ron", "blastlab.ron"] {
        let before = project.read(file);
        let line = format!("fit scenarios/coarse.ron --like scenarios/fine.ron -o {file}");
        project.command(&line).assert_ends(2, file);
        assert_eq!(project.read(file), before);
    }
}

#[test]
fn a_reference_that_falls_leaves_the_divider_alone() {
    let project = with_pillars();
    project.write("falls.ron", pillar(40.0, 12));
    project.write("short.ron", pillar(2.0, 60));
    let fit = project.command("fit short.ron --like falls.ron --json").json();
    assert!(fit["shortfalls"].to_string().contains("reference does not stand"), "{fit}");
    let material = &fit["materials"][0];
    assert_eq!(material["old"]["force_divider"], material["new"]["force_divider"]);
}

//! No command loses or replaces a file that it was not told to, through any link or spelling of a path.

use std::os::unix::fs::{MetadataExt, symlink};

use super::*;

/// The arguments of a run that takes almost no time.
const QUICK_RUN: [&str; 4] = ["run", "scenarios/cover.ron", "--set", "duration=0.1"];

fn run_quickly(project: &Project, more: &[&str]) -> Output {
    project.run(&[&QUICK_RUN, more].concat())
}

#[test]
fn an_output_never_lands_on_an_input_another_kind_of_file_or_another_output() {
    let project = Project::new();
    run_quickly(&project, &["--save-baseline", "baseline.json"]);
    project.run(&["convert", "libraries/starter.ron", "M"]).assert_ends(0, "");
    project.edit("scenarios/wall.ron", "duration", "duratoin");
    project.write("budget.csv", "item,cost\nsand,4\n");
    symlink("scenarios/tower.ron", project.path("link.xml")).unwrap();
    fs::hard_link(project.path("scenarios/cover.ron"), project.path("hard.csv")).unwrap();

    let run_with = |more: &[&'static str]| [&QUICK_RUN, more].concat();
    for (arguments, kept) in [
        (vec!["convert", "M", "M/Glass.blastmaterial"], "M/Glass.blastmaterial"),
        (
            vec!["convert", "libraries/starter.ron", "M/Glass.blastmaterial"],
            "M/Glass.blastmaterial",
        ),
        (vec!["convert", "libraries/starter.ron", "scenarios/wall.ron"], "scenarios/wall.ron"),
        (vec!["convert", "libraries/starter.ron", "budget.csv"], "budget.csv"),
        (run_with(&["--junit", "baseline.json"]), "baseline.json"),
        (run_with(&["--junit", "link.xml"]), "scenarios/tower.ron"),
        (run_with(&["--csv", "hard.csv"]), "hard.csv"),
        (run_with(&["--csv", "budget.csv", "--junit", "./M/../budget.csv"]), "budget.csv"),
    ] {
        let before = project.read(kept);
        project.run(&arguments).assert_ends(2, "error");
        assert_eq!(project.read(kept), before, "{arguments:?}");
    }
}

#[test]
fn a_report_is_always_written_and_says_what_kept_the_runs_from_starting() {
    let project = Project::new();
    let inode_after_a_run = || {
        run_quickly(&project, &["--junit", "out.xml"]);
        fs::metadata(project.path("out.xml")).unwrap().ino()
    };
    assert_ne!(inode_after_a_run(), inode_after_a_run());

    for (flag, bad_path) in [("--baseline", "gone.json"), ("--csv", "nodir/a.csv")] {
        let output = run_quickly(&project, &["--junit", "out.xml", flag, bad_path]);
        assert_eq!((output.status, output.stdout.as_str()), (2, ""));
        assert!(project.read("out.xml").contains(bad_path));
    }
}

#[test]
fn a_baseline_keeps_the_runs_that_were_not_made() {
    let project = Project::new();
    run_quickly(&project, &["scenarios/tower.ron", "--save-baseline", "b.json"]);
    run_quickly(&project, &["--set", "seed=9", "--save-baseline", "b.json"]);
    let saved: Value = serde_json::from_str(&project.read("b.json")).unwrap();
    assert_eq!(
        (&saved["runs"][0]["seed"], &saved["runs"][1]["scenario"]),
        (&9.into(), &"tower".into())
    );
}

#[test]
fn a_scenario_has_the_same_name_alone_as_among_its_namesakes() {
    let project = Project::new();
    project.write("scenarios/old/cover.ron", project.read("scenarios/cover.ron"));
    let run = project.run(&["run", "scenarios/old/cover.ron", "--set", "duration=0.1", "--json"]);
    assert_eq!(run.json()["scenario"], "old/cover");
}

#[test]
fn a_link_that_leads_nowhere_is_not_passed_over() {
    let project = Project::new();
    symlink("gone", project.path("scenarios/share")).unwrap();
    project.run(&["check", "."]).assert_ends(2, "leads nowhere");
    fs::remove_file(project.path("blastlab.ron")).unwrap();
    symlink("gone.ron", project.path("blastlab.ron")).unwrap();
    run_quickly(&project, &[]).assert_ends(2, "blastlab.ron");
}

#[test]
fn standard_output_is_appended_to() {
    let project = Project::new();
    project.write("log", "before\n");
    let script = format!("\"$0\" {} --csv /dev/stdout >> log", QUICK_RUN.join(" "));
    Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_blastlab")])
        .current_dir(&project.0)
        .status()
        .unwrap();
    assert!(
        project.read("log").starts_with("before\ntime,") && project.read("log").contains("\ncover")
    );
}

#[test]
fn a_link_belongs_to_the_project_in_which_it_is_named() {
    let project = Project::new();
    let elsewhere = Project::new();
    project.edit("blastlab.ron", "180", "77");
    fs::remove_dir_all(project.path("scenarios")).unwrap();
    symlink(elsewhere.path("scenarios"), project.path("scenarios")).unwrap();
    symlink(elsewhere.path("scenarios/cover.ron"), project.path("one.ron")).unwrap();
    symlink(elsewhere.path("scenarios"), elsewhere.path("scenarios/loop")).unwrap();
    for name in ["scenarios/cover.ron", "one.ron"] {
        let run = project.run(&["run", name, "--set", "duration=0.1", "--json"]).json();
        assert_eq!(run["stress_solver_iterations"], 77);
    }

    elsewhere.edit("scenarios/tower.ron", "duration", "duratoin");
    let checked = project.run(&["check", "."]);
    assert!(
        checked.status == 2 && checked.stdout.contains("16 files: 1 problem"),
        "{}",
        checked.stdout
    );
}

#[test]
fn a_save_through_a_dangling_link_makes_its_target_which_opens_under_both_names() {
    let project = Project::new();
    project.write("art/a.obj", fs::read(cases::case("files/obj-loose-edge.obj")).unwrap());
    symlink("art/real.ron", project.path("link.ron")).unwrap();
    project.run(&["fracture", "art/a.obj", "--chunks", "2", "-o", "link.ron"]).assert_ends(0, "");
    assert!(project.path("link.ron").is_symlink());
    for name in ["link.ron", "art/real.ron"] {
        assert_eq!(project.run(&["info", name, "--json"]).json()["chunks"], 2);
    }
}

#[test]
fn a_project_that_cannot_be_finished_leaves_nothing_behind() {
    let project = Project::new();
    project.write("u/scenarios", "a file");
    project.run(&["new", "u"]).assert_ends(2, "scenarios");
    assert_eq!(fs::read_dir(project.path("u")).unwrap().count(), 1);
}

#[test]
fn check_names_an_interior_image_that_is_missing() {
    let project = Project::new();
    let with_image = r#"name: "Stone", interior: (image: "gone.png"),"#;
    project.edit("libraries/starter.ron", r#"name: "Stone","#, with_image);
    project.run(&["check", "libraries/starter.ron"]).assert_ends(0, "gone.png: Cannot be read");
}

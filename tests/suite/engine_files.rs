//! O3DE's files: what `check` fails, and what a conversion keeps.

use super::{cases::case, *};

/// The XML of a single material with this Health, whose id is `id` or else nil.
fn single(project: &Project, health: u32, id: Option<&str>) -> String {
    const ID: &str = "0A1B2C3D-0000-4000-8000-00000000000F";
    project.write("one.csv", format!("id,name,health\n{ID},One,{health}\n"));
    project.run(&["convert", "one.csv", "one"]).assert_ends(0, "");
    project
        .read("one/One.blastmaterial")
        .replace(ID, id.unwrap_or("00000000-0000-0000-0000-000000000000"))
}

#[test]
fn materials_with_a_missing_or_a_copied_id_come_back_to_their_own_files() {
    for id in [None, Some("11111111-2222-4333-8444-555555555555")] {
        for way in ["m.csv", "m.ron", "m.blastmaterial"] {
            let project = Project::new();
            let files = [("Cave/Stone", 10), ("City/Stone", 20), ("Wood", 30), ("Yard/Stone", 40)]
                .map(|(name, health)| {
                    (format!("Assets/{name}.blastmaterial"), single(&project, health, id))
                });
            for (name, text) in &files {
                project.write(name, text);
            }
            project.run(&["convert", "Assets", way]).assert_ends(0, "");
            project.run(&["convert", way, "Assets"]).assert_ends(0, "");
            assert!(files.iter().all(|(name, text)| project.read(name) == *text), "{way}");
            assert_eq!(fs::read_dir(project.path("Assets")).unwrap().count(), 4);
        }
    }
}

#[test]
fn a_table_of_one_subfolder_goes_back_to_that_subfolder() {
    let project = Project::new();
    let outside = tempfile::tempdir().unwrap();
    let at = |name: &str| outside.path().join(name).display().to_string();
    let files = [("Stone", 1), ("Old/Stone", 2), ("City/Stone", 3), ("City/Old/Stone", 4)].map(
        |(name, health)| (at(&format!("{name}.blastmaterial")), single(&project, health, None)),
    );
    for (name, text) in &files {
        project.write(name, text);
    }
    project.run(&["convert", &at("City"), "k.csv"]).assert_ends(0, "");
    project.run(&["convert", "k.csv", &at("")]).assert_ends(0, "");
    assert!(files.iter().all(|(name, text)| project.read(name) == *text));
}

#[test]
fn rows_that_could_be_either_of_two_files_are_refused() {
    let project = Project::new();
    let id = "11111111-2222-4333-8444-555555555555";
    for folder in ["Cave", "City"] {
        project.write(&format!("A/{folder}/Stone.blastmaterial"), single(&project, 1, Some(id)));
    }
    project.write("m.csv", format!("id,name,health\n{id},Stone,5\n{id},Stone,6\n"));
    project.run(&["convert", "m.csv", "A"]).assert_ends(2, "not known which");
}

#[test]
fn a_target_keeps_its_form_and_new_files_go_where_they_were_asked_for() {
    let project = Project::new();
    let hard = single(&project, 9, None);
    project.write("A/Old/Hard.blastmaterial", &hard);
    project.run(&["convert", "A/Old/Hard.blastmaterial", "h.csv"]).assert_ends(0, "");
    project.run(&["convert", "h.csv", "A/Old/Hard.blastmaterial"]).assert_ends(0, "");
    assert_eq!(project.read("A/Old/Hard.blastmaterial"), hard);

    project.run(&["convert", &case("files/reserved-names.ron"), "A/"]).assert_ends(0, "");
    let mut names: Vec<_> = fs::read_dir(project.path("A"))
        .unwrap()
        .map(|entry| entry.unwrap().path().file_stem().unwrap().to_owned())
        .collect();
    names.sort();
    assert_eq!(
        names,
        [
            ".blastlab-outputs",
            "Aux_material. wall",
            "Con_material",
            "Nul 2",
            "Old",
            "con1_material",
            "con_material.old"
        ]
    );
}

/// A project of the earlier generation in `game`, whose library is in this folder.
fn game(library: &str) -> Project {
    let project = Project::new();
    fs::create_dir_all(project.path(&format!("game/{library}"))).unwrap();
    let library = format!("{library}/m.blastmaterial");
    project
        .run(&["convert", "libraries/starter.ron", &format!("game/{library}")])
        .assert_ends(0, "");
    project.write(
        "c.ron",
        format!("(kind: \"configuration\", version: 1, library: {library:?}, rules: o3de)"),
    );
    project.run(&["convert", "c.ron", CONFIGURATION]).assert_ends(0, "");
    project
}

const CONFIGURATION: &str = "game/default.blastconfiguration";
const LIBRARY: &str = "game/assets/m.blastmaterial";

#[test]
fn check_fails_what_the_engine_would_not_load() {
    game("assets").run(&["check", "game"]).assert_ends(0, "");
    game("user").run(&["check", "game"]).assert_ends(1, "a folder that O3DE ignores");
    for (file, old, new, cause) in [
        (CONFIGURATION, "}:0,", "}:1,", "is not 0"),
        (
            CONFIGURATION,
            "id={",
            "id={11111111-2222-4333-8444-555555555555}:0,was={",
            "only its hint",
        ),
        (CONFIGURATION, "\"180\"", "\"-1\"", "reads as 4294967295"),
        (
            CONFIGURATION,
            "\"BlastMaterialLibrary\"",
            "\"Lib\"",
            "did you mean `BlastMaterialLibrary`",
        ),
        (
            CONFIGURATION,
            "id={",
            "id={00000000-0000-0000-0000-000000000000}:0,was={",
            "GUID is all zeros",
        ),
        (LIBRARY, "field=\"Configuration\"", "field=\"Values\"", "did you mean `Configuration`"),
        (LIBRARY, "\"Health\" value", "\"Health\" amount", "Health has no value"),
        (LIBRARY, "field=\"element\"", "field=\"item\"", "skips this entry"),
        (LIBRARY, "version=\"3\"", "version=\"2\"", "specializationTypeId"),
        (LIBRARY, "<ObjectStream", "\u{feff}<ObjectStream", "byte-order mark"),
    ] {
        let project = game("assets");
        project.edit(file, old, new);
        project.run(&["check", "game"]).assert_ends(1, cause);
    }
    let project = game("assets");
    project.write(LIBRARY, single(&project, 5, None));
    project.run(&["check", "game"]).assert_ends(1, "a single material, not a library");
    project
        .run(&["check", &case("files/leading-blank-line.blastmaterial")])
        .assert_ends(1, "a blank line");
    let typeless = case("files/health-without-type.blastmaterial");
    project.run(&["check", &typeless]).assert_ends(1, "Health has the wrong type or none");
    assert_eq!(project.run(&["info", &typeless, "--json"]).json()["materials"][0]["health"], 1.0);
}

#[test]
fn materials_where_the_engine_does_not_look_are_no_part_of_the_project() {
    let project = game("assets");
    let places = [
        "Build",
        "User",
        "install",
        "a/WIP",
        "ArtSource/b",
        "CONTENT_SOURCE",
        "Gem/Code",
        "a/Build",
    ];
    for place in places {
        project.write(&format!("game/{place}/x.blastmaterial"), "broken");
    }
    let checked = project.run(&["check", "game"]);
    assert!(checked.stdout.contains("3 files: 1 problem") && checked.stderr.contains("a/Build"));
}

#[test]
fn several_materials_in_one_asset_get_a_warning_under_the_engines_rules() {
    let run = |more: &str| {
        Project::new()
            .command(&format!("run --set rules=o3de --set duration=0.05 scenarios/{more}"))
            .stderr
    };
    assert!(run("car-front.ron --set body=fracturing").contains("one of each"));
    assert!(!run("wall.ron").contains("one of each"));
    assert!(run("car-front.ron").contains("no crumpling bodies"));
}

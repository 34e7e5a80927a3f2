//! A command renews its own unchanged output, and replaces anything else only with `--replace`.

use super::*;

const SMALL: &str = "scenarios/small.ron";

/// Tries each command, given with the name of its output, over a user's file, over its own output,
/// and over its own output after an edit. `S` in a command stands for the scenario.
fn assert_replaces_only_its_own(commands: &[(&str, &str)]) {
    let project = Project::with_a_small_wall();
    project.write("targets.csv", "material,Grenade\nConcrete,1\n");
    project.write("cube.obj", fs::read(cases::case("files/obj-loose-edge.obj")).unwrap());
    let few = r#"(kind: "library", version: 2,
        materials: [(name: "Concrete", health: 5000, max_damage_threshold: 9000)])"#;
    project.write("few.ron", few);
    for (round, (command, name)) in commands.iter().enumerate() {
        let command = format!("{} {name}", command.replace('S', SMALL));
        let bytes = || fs::read(project.path(name)).unwrap();
        let is_refused = |command: &str| {
            let before = bytes();
            let output = project.command(command);
            output.status == 2 && output.stderr.contains("--replace") && bytes() == before
        };
        project.write(name, "my notes");
        assert!(is_refused(&command), "{command} over notes");
        assert!(project.command(&format!("{command} --replace")).status < 2, "{command}");

        // Other inputs give other bytes, but the earlier output is still the command's own.
        let first = bytes();
        project.write(SMALL, SMALL_WALL.replace("seed: 1", &format!("seed: {}", round + 2)));
        project.write("few.ron", few.replace("5000", &format!("{}", 30_000 + round)));
        let again = project.command(&command.replace("--chunks 2", "--chunks 3"));
        assert!(again.status < 2, "{command} again: {}", again.stderr);
        assert!(bytes() != first || command.contains("--junit"), "{command} wrote nothing new");

        let mut edited = bytes();
        let middle = edited.len() / 2;
        edited[middle] ^= 1;
        project.write(name, edited);
        assert!(is_refused(&command), "{command} over an edited output");
        project.write("few.ron", few);
    }
}

#[test]
fn reports_documents_and_exports_replace_only_their_own() {
    assert_replaces_only_its_own(&[
        ("run S --junit", "out.xml"),
        ("run S --markdown", "README.md"),
        ("run S --csv", "drive.csv"),
        ("export S -o", "out.glb"),
        ("export S -o", "out.fbx"),
        ("export S -o", "engine.blast"),
        ("convert few.ron", "out.csv"),
        ("convert few.ron", "copy.ron"),
        ("fracture cube.obj --chunks 2 -o", "asset.ron"),
        ("balance S --library few.ron --csv", "counts.csv"),
        ("balance S --library few.ron --targets targets.csv -o", "solved.ron"),
    ]);
}

#[test]
#[ignore = "needs EGL and ffmpeg"]
fn pictures_and_clips_replace_only_their_own() {
    assert_replaces_only_its_own(&[
        ("render S --size 64x64 -o", "photo.png"),
        ("render S --size 64x64 -o", "clip.gif"),
        ("render S --size 64x64 -o", "clip.mp4"),
        ("run S --png", "end.png"),
        ("run S --html", "report.html"),
    ]);
}

#[test]
#[ignore = "needs EGL"]
fn frames_are_renewed_in_place_beside_the_systems_files() {
    let project = Project::with_a_small_wall();
    let render =
        |more: &str| project.command(&format!("render {SMALL} --size 64x64 -o clip{more}"));
    let count = || fs::read_dir(project.path("clip")).unwrap().count();
    project.write("clip/.DS_Store", "the Finder's");
    let folder = same_file::Handle::from_path(project.path("clip")).unwrap();
    render("").assert_ends(0, "");
    assert_eq!(count(), 1 + 10);
    render(" --time 0.1").assert_ends(0, "");
    assert_eq!(count(), 1 + 4);
    assert_eq!(same_file::Handle::from_path(project.path("clip")).unwrap(), folder);

    let frame = project.path("clip/frame_00003.png");
    let mut permissions = fs::metadata(&frame).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&frame, permissions).unwrap();
    render(" --time 0.05 --replace").assert_ends(2, "read-only");
    assert_eq!(count(), 1 + 4);
}

#[test]
fn another_scenarios_export_and_an_animation_are_not_renewed() {
    let project = Project::with_a_small_wall();
    project.write("scenarios/cave/small.ron", SMALL_WALL.replace("(3,", "(8,"));
    project.command("export scenarios/small.ron -o a.glb").assert_ends(0, "");
    project.command("export scenarios/cave/small.ron -o a.glb").assert_ends(2, "--replace");
    project.command("export scenarios/small.ron --animation -o a.glb").assert_ends(2, "--replace");
    project.command("export scenarios/small.ron --preset godot -o a.glb").assert_ends(0, "");
    project.command("export scenarios/small.ron -o a.fbx").assert_ends(0, "");
    project.command("export scenarios/small.ron -o a.blast").assert_ends(2, "a.fbx");
}

#[test]
fn long_names_that_differ_only_at_their_ends_stay_apart() {
    let project = Project::with_a_small_wall();
    let root_of = |number: u32| {
        let name = format!("harbour_district_warehouse_wall_north_segment_0{number}.ron");
        project.write(&name, SMALL_WALL);
        project.run(&["export", &name, "-o", "a.glb", "--replace"]).assert_ends(0, "");
        let file = gltf::Gltf::open(project.path("a.glb"));
        file.unwrap().nodes().next().unwrap().name().unwrap().to_owned()
    };
    assert_ne!(root_of(1), root_of(2));
}

#[test]
fn no_permission_lets_an_output_land_on_an_interior_image() {
    let project = Project::with_a_small_wall();
    project.write("sand.png", "a texture");
    let with_image = r#"name: "Concrete", interior: (image: "../sand.png"),"#;
    project.edit(STARTER, r#"name: "Concrete","#, with_image);
    project
        .command("run scenarios/small.ron --png sand.png --replace")
        .assert_ends(2, "is an input");
    assert_eq!(project.read("sand.png"), "a texture");
}

#[test]
fn a_fit_does_not_replace_a_library_with_other_materials() {
    let project = Project::with_a_small_wall();
    project.write("team.ron", r#"(kind: "library", version: 2, materials: [(name: "Jade")])"#);
    project.command("fit scenarios/small.ron -o team.ron").assert_ends(2, "holds a library");
    assert!(project.read("team.ron").contains("Jade"));
}

#[test]
fn a_table_that_replaces_its_library_keeps_what_it_cannot_hold() {
    let project = Project::with_a_small_wall();
    let materials =
        || project.command(&format!("info {STARTER} --json")).json()["materials"].take();
    let mut expected = materials();
    project.command(&format!("convert {STARTER} all.csv")).assert_ends(0, "");
    project.edit("all.csv", ",Concrete,5000", ",Concrete,4321");
    project.command(&format!("convert all.csv {STARTER}")).assert_ends(2, "--replace");
    project.command(&format!("convert all.csv {STARTER} --replace")).assert_ends(0, "");
    let concrete =
        expected.as_array_mut().unwrap().iter_mut().find(|material| material["name"] == "Concrete");
    concrete.unwrap()["health"] = 4321.0.into();
    assert_eq!(materials(), expected);
}

#[test]
fn a_new_project_replaces_an_old_one_only_when_told_to() {
    let project = Project::new();
    project.edit(STARTER, "Concrete", "Mine");
    project.command("new .").assert_ends(2, "--replace");
    project.command("new . --replace").assert_ends(0, "");
    assert!(!project.read(STARTER).contains("Mine"));
}

#[test]
fn an_image_from_outside_the_project_is_exported_only_with_consent() {
    let project = Project::with_a_small_wall();
    let elsewhere = tempfile::tempdir().unwrap();
    let private = elsewhere.path().join("private.png");
    image::RgbImage::from_pixel(4, 4, image::Rgb([200, 10, 10])).save(&private).unwrap();
    let with_image = format!(r#"name: "Concrete", interior: (image: {private:?}),"#);
    project.edit(STARTER, r#"name: "Concrete","#, &with_image);

    project.command("check .").assert_ends(0, "private.png is outside the project");
    for name in ["a.glb", "b.fbx", "c.blast"] {
        project.run(&["export", SMALL, "-o", name, "--replace"]).assert_ends(2, "private.png");
        assert!(!project.path(name).exists());
        project.run(&["export", SMALL, "-o", name, "--allow-outside-images"]).assert_ends(0, "");
    }
    fs::copy(&private, project.path("libraries/own.png")).unwrap();
    project.edit(STARTER, &format!("{private:?}"), "\"own.png\"");
    project.run(&["export", SMALL, "-o", "a.glb"]).assert_ends(0, "");
}

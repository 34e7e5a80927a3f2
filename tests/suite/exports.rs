//! `blastlab export`: what it writes, and what it leaves alone.

use super::*;

/// The sample wall, with few chunks so that fits are quick.
fn small_wall(rules: &str) -> Project {
    let project = Project::under(rules);
    let text = project.read("scenarios/wall.ron");
    let line = text.lines().find(|line| line.trim_start().starts_with("chunks:")).unwrap();
    project.edit("scenarios/wall.ron", line, "chunks: 30,");
    project
}

/// The `state` of each file in the JSON of an export.
fn states(output: &Output) -> Vec<String> {
    let json = output.json();
    json["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| file["state"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
#[ignore = "a long sweep"]
fn each_format_has_the_same_bytes_on_any_number_of_threads_and_reads_back() {
    let project = small_wall("documented");
    let source = project.command("info scenarios/wall.ron --json").json();
    for (name, flag) in
        [("a.glb", "--json"), ("b.glb", "--animation"), ("c.fbx", "--json"), ("d.blast", "--json")]
    {
        let [one, two] = ["1", "2"].map(|threads| {
            let line = ["export", "scenarios/wall.ron", "-o", name, flag];
            project.run_with(&[("RAYON_NUM_THREADS", threads)], &line).assert_ends(0, "");
            fs::read(project.path(name)).unwrap()
        });
        assert!(one == two, "{name}");
        let info = project.run(&["info", name, "--json"]).json();
        if name.ends_with("fbx") {
            assert_eq!(info["parts"].as_array().unwrap().len() as u64, source["chunks"]);
        } else {
            assert_eq!((&info["chunks"], &info["bonds"]), (&source["chunks"], &source["bonds"]));
        }
    }
    // An export is an asset like any other.
    let again = project.command("export a.glb -o e.blast --json").json();
    assert_eq!((&again["chunks"], &again["bonds"]), (&source["chunks"], &source["bonds"]));
    project.command("fracture a.glb --chunks 9 -o f.ron").assert_ends(2, "fractured already");
}

#[test]
#[ignore = "a long sweep"]
fn other_peoples_files_are_replaced_only_when_asked_and_inputs_never() {
    let project = small_wall("documented");
    project.write("art.fbx", "an artist's");
    project
        .command("export scenarios/wall.ron -o art.blast")
        .assert_ends(2, "art.fbx: This is not Blastlab's");
    assert!(!project.path("art.blast").exists());
    assert_eq!(
        states(&project.command("export scenarios/wall.ron -o art.blast --dry-run --json")),
        ["new", "new", "new", "new", "new", "foreign"]
    );
    assert_eq!(project.read("art.fbx"), "an artist's");
    project.command("export scenarios/wall.ron -o art.blast --replace").assert_ends(0, "");
    assert_eq!(
        states(&project.command("export scenarios/wall.ron -o art.blast --set seed=8 --json")),
        ["renewed", "unchanged", "unchanged", "unchanged", "unchanged", "renewed"]
    );
    project.write("art.blast", "from another tool");
    project
        .command("export scenarios/wall.ron -o art.blast")
        .assert_ends(2, "art.blast: This is not Blastlab's");

    project.command("export art.fbx -o b.glb").assert_ends(2, "not fractured yet");
    let loose = "export scenarios/wall.ron -o art.fbx --set seed=9";
    project.command(loose).assert_ends(2, "belongs to another");
    project.command(&format!("{loose} --replace")).assert_ends(0, "");
    project.command("fracture art.fbx --chunks 40 -o asset.ron").assert_ends(0, "");
    project
        .command("export asset.ron -o art.blast --replace")
        .assert_ends(2, "art.fbx: This file is an input");
    project.command("export asset.ron -o b.obj").assert_ends(2, ".glb, .fbx, .blastlab or .blast");
    project.command("export asset.ron -o b.blast --animation").assert_ends(2, "are for a .glb");
    project.command("export asset.ron -o gone/b.glb").assert_ends(2, "no such file or folder");
}

#[test]
fn a_godot_project_gets_a_scene_that_later_exports_leave_to_the_user() {
    let project = small_wall("o3de");
    let export = "export scenarios/wall.ron --godot game --json";
    project.write("game/readme.txt", "");
    project.command(export).assert_ends(2, "There is no project.godot here");

    project.write("game/project.godot", "config_version=5\n");
    let output = project.command(export);
    assert_eq!(states(&output), ["new"; 4]);
    for note in ["documented rules", "addons/blastlab", "Jolt Physics"] {
        output.assert_ends(0, note);
    }
    let scene = project.read("game/destructibles/wall.tscn");
    assert!(scene.contains("[node name=\"wall\" type=\"Destructible3D\"]"), "{scene}");

    project.write("game/project.godot", "[physics]\r\n\r\n3d/physics_engine=\"Jolt Physics\"\r\n");
    project.write("game/addons/blastlab/plugin.cfg", "");
    let resaved = scene.replace(" path=", " uid=\"uid://b1\" path=") + "[node name=\"Lamp\"]\n";
    project.write("game/destructibles/wall.tscn", &resaved);
    let output = project.command(&format!("{export} --set seed=8 --set rules=documented"));
    assert_eq!(states(&output), ["unchanged", "renewed", "renewed", "unchanged"]);
    assert!(output.json()["notes"].as_array().unwrap().is_empty());
    assert_eq!(project.read("game/destructibles/wall.tscn"), resaved);

    project.write("game/destructibles/wall.blastlab", "from another tool");
    project.command(export).assert_ends(2, "wall.blastlab: This is not Blastlab's");
    project.write("game/destructibles/wall.tscn", "[gd_scene format=3]\n");
    project.command(export).assert_ends(2, "wall.tscn: This is not Blastlab's");
    project.command("export scenarios/car-front.ron --godot game").assert_ends(2, "no vehicles");
}

#[test]
fn a_clip_in_a_godot_project_gets_import_settings_unless_it_has_the_users_own() {
    let project = small_wall("documented");
    project.write("game/project.godot", "");
    let export = |more: &str| {
        project.command(&format!(
            "export scenarios/wall.ron --animation --set duration=1 --json {more}"
        ))
    };
    assert_eq!(states(&export("-o a.glb")), ["new"]);
    assert_eq!(states(&export("-o a.glb --preset godot")), ["unchanged", "new"]);
    assert_eq!(states(&export("-o game/a.glb")), ["new", "new"]);
    for bake in ["bones", "textures"] {
        let output = export(&format!("-o game/a.glb --bake {bake}"));
        assert_eq!(states(&output)[..2], ["renewed", "unchanged"]);
        assert!(!output.stderr.contains("do not suit"), "{}", output.stderr);
    }
    let renewed = states(&export("-o game/a.glb --bake textures --set seed=8"));
    assert_eq!(renewed.iter().filter(|state| *state == "renewed").count(), 3);

    project.write("game/a.glb.import", "[params]\nanimation/fps=30\n");
    export("-o game/a.glb").assert_ends(0, "set Animation > FPS to 60");
    assert_eq!(project.read("game/a.glb.import"), "[params]\nanimation/fps=30\n");
}

#[test]
fn an_option_is_refused_where_the_format_has_no_use_for_it() {
    let project = Project::new();
    for (arguments, complaint) in [
        ("wall.ron -o a.glb --bake bones", "--animation"),
        ("wall.ron -o a.glb --events", "--animation"),
        ("wall.ron -o a.glb --max-hulls 0", "--max-hulls"),
        ("wall.ron -o a.fbx --max-hulls 1", "are for a .glb"),
        ("wall.ron -o a.blastlab --intact", "are for a .glb or an .fbx"),
        ("wall.ron -o a.fbx --animation --bake textures", "takes nodes or bones"),
        ("car-front.ron -o a.glb --animation --bake textures", "this vehicle crumples"),
    ] {
        project.command(&format!("export scenarios/{arguments}")).assert_ends(2, complaint);
    }
}

const CONFIGURATION: &str = "game/default.blastconfiguration";
/// The configuration of a project of O3DE 22.10 or later.
const NEWER_CONFIGURATION: &str = r#"<ObjectStream version="3">
<Class name="BlastGlobalConfiguration" version="2" type="{0B9DB6DD-0008-4EF6-9D75-141061144353}"/>
</ObjectStream>"#;
const TETRAHEDRON: &str =
    "o Rock\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const EXPORTED: &str = "game/Assets/Destruction/wall_fractured";

#[test]
#[ignore = "a long sweep"]
fn an_older_o3de_project_gains_a_material_in_its_library_with_which_the_asset_stands() {
    let project = small_wall("documented");
    project
        .command("export scenarios/wall.ron --o3de scenarios")
        .assert_ends(2, "no default.blastconfiguration");
    project.write("own.csv", "name,health\nTheirs,7\n");
    fs::create_dir(project.path("game")).unwrap();
    project.command("convert own.csv game/own.blastmaterial").assert_ends(0, "");
    project
        .write("game.ron", r#"(kind: "configuration", version: 1, library: "own.blastmaterial")"#);
    project.run(&["convert", "game.ron", CONFIGURATION]).assert_ends(0, "");

    let export = |flags: &str| {
        project.command(&format!("export scenarios/wall.ron --o3de game --json{flags}"))
    };
    assert_eq!(states(&export("")), ["extended", "new", "new", "new", "new", "new", "new", "new"]);
    let materials = project.command("info game --json").json()["materials"].take();
    assert_eq!(
        (&materials[0]["health"], &materials[1]["name"]),
        (&7.0.into(), &"wall_fractured".into())
    );
    project.command("check game").assert_ends(0, "");

    // The engine's own files, under its rules.
    project.write(
        "game/try.ron",
        r#"(kind: "scenario", version: 1, duration: 5.0, seed: 1,
            family: (asset: File(file: "Assets/Destruction/wall_fractured.blast"),
            parts: [(name: "Asset", material: (name: "wall_fractured"), density: 2400.0)]))"#,
    );
    let broken = |flags: &str| {
        project.command(&format!("run game/try.ron --json{flags}")).json()["bonds_broken"].take()
    };
    assert_eq!(broken(""), 0);
    assert_ne!(broken(" --material Theirs"), 0);

    assert_eq!(states(&export("")), ["unchanged"; 8]);
    assert_eq!(states(&export(" --set health=777"))[0], "renewed");
    let library = project.read("game/own.blastmaterial");
    let last = library.lines().rfind(|line| line.contains(r#""Health""#)).unwrap();
    project.edit("game/own.blastmaterial", last, &last.replace("value=\"", "value=\"1"));
    export("").assert_ends(2, "own.blastmaterial: This is not Blastlab's export, or was changed");
}

#[test]
fn the_note_names_the_exported_material_and_not_its_namesake() {
    let project = Project::new();
    let id = "11111111-2222-4333-8444-555555555555";
    project.write("own.csv", format!("id,name,health\n{id},rock_fractured,7\n"));
    fs::create_dir(project.path("game")).unwrap();
    project.command("convert own.csv game/own.blastmaterial").assert_ends(0, "");
    project
        .write("game.ron", r#"(kind: "configuration", version: 1, library: "own.blastmaterial")"#);
    project.run(&["convert", "game.ron", CONFIGURATION]).assert_ends(0, "");
    project.write("rock.obj", TETRAHEDRON);
    project.command("fracture rock.obj --chunks 1 -o rock.ron").assert_ends(0, "");

    let export = project.command("export rock.ron --o3de game");
    let materials = project.command("info game --json").json()["materials"].take();
    let added = materials[1]["name"].as_str().unwrap();
    assert_ne!(added, "rock_fractured");
    export.assert_ends(0, &format!("the Blast material {added},"));
}

#[test]
fn a_newer_o3de_project_gets_a_material_file_and_a_manifest_of_every_mesh() {
    let project = small_wall("o3de");
    project.write(CONFIGURATION, NEWER_CONFIGURATION);
    let output = project.command("export scenarios/wall.ron --o3de game --json");
    assert_eq!(states(&output), ["new"; 8]);
    for image in ["outside_basecolor", "outside_normal", "inside_basecolor", "inside_normal"] {
        assert!(project.path(&format!("{EXPORTED}-Concrete_{image}.jpg")).is_file(), "{image}");
    }
    assert!(project.read(&format!("{EXPORTED}.blastmaterial")).contains("Blast::MaterialAsset"));
    let manifest: Value =
        serde_json::from_str(&project.read(&format!("{EXPORTED}.fbx.assetinfo"))).unwrap();
    let meshes =
        project.run(&["info", &format!("{EXPORTED}.fbx"), "--json"]).json()["parts"].take();
    let selected = manifest["values"]
        .as_array()
        .unwrap()
        .iter()
        .map(|group| &group["nodeSelectionList"]["selectedNodes"][0]);
    let meshes = Vec::from_iter(
        meshes
            .as_array()
            .unwrap()
            .iter()
            .map(|name| Value::from(format!("RootNode.{}", name.as_str().unwrap()))),
    );
    assert!(
        selected.eq(&meshes)
            && meshes.len() as u64 == output.json()["chunks"].as_u64().unwrap() + 1
    );

    // Its name comes to the same files, but it is another asset.
    project.write("scenarios/wall!.ron", project.read("scenarios/wall.ron"));
    project
        .command("export scenarios/wall!.ron --o3de game --set seed=5")
        .assert_ends(2, "--replace");
}

#[test]
fn what_cannot_be_done_is_named_and_a_namesake_is_not_replaced() {
    let project = Project::new();
    project.write(CONFIGURATION, NEWER_CONFIGURATION);
    project.write("one.obj", TETRAHEDRON);
    project.write("two.obj", TETRAHEDRON);
    project
        .command("fracture one.obj --chunks 1 --hollow 0.5 --part Rock=unbreakable -o a.ron")
        .assert_ends(0, "Nothing is hollowed");
    project.command("export a.ron --o3de game").assert_ends(0, "no unbreakable bonds");
    project.command("fracture two.obj --chunks 3 -o a.ron").assert_ends(0, "");
    project.command("export a.ron --o3de game").assert_ends(2, "belongs to another");
}

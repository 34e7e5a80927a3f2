//! Blastlab's own RON files: what is read, what is written, and how faults are reported.

use super::*;

const BY_HAND: &str = r#"// Typed, not saved.
(
    kind: "library",
    version: 1,
    materials: [
        (name: "Soft"),
        (
            name: "Hard",
            health: 250,
        ),
    ],
)"#;

#[test]
fn a_library_comes_back_bit_for_bit() {
    let mut materials = ["\"Quoted\" \\ \n 石", "", "=SUM(A1)"].map(Material::new).to_vec();
    let awkward = [0.1, 1e-30, f32::MAX, -3.0, f32::INFINITY, f32::NAN];
    for (&property, value) in Property::ALL.iter().zip(awkward) {
        materials[0].set(property, value);
    }
    let library = Library::new(materials);
    assert_eq!(library_from(&library.to_ron("x.ron".as_ref()).unwrap()), library);
}

#[test]
fn the_shipped_files_are_as_the_editor_would_save_them() {
    let folder = tempfile::tempdir().unwrap();
    write_samples(folder.path());
    let files = Listing::of(folder.path()).files;
    assert_eq!(files.len(), Samples::scenario_names().count() + 2);
    for file in files {
        let saved = match open(&file).unwrap().content {
            Content::Library(library) => library.to_ron("x.ron".as_ref()),
            Content::Configuration(configuration) => configuration.to_ron("x.ron".as_ref()),
            Content::Scenario(scenario) => scenario.to_ron("x.ron".as_ref()),
            _ => continue,
        };
        assert_eq!(
            saved.unwrap(),
            fs::read_to_string(&file).unwrap().replace('\r', ""),
            "{file:?}"
        );
    }
}

#[test]
fn one_edit_changes_one_line() {
    let mut library = Samples::library().unwrap().content;
    let before = library.to_ron("x.ron".as_ref()).unwrap();
    library.materials[2].health += 1.0;
    let after = library.to_ron("x.ron".as_ref()).unwrap();
    assert_eq!(before.lines().zip(after.lines()).filter(|(old, new)| old != new).count(), 1);
}

#[test]
fn a_typed_library_gets_defaults_and_steady_ids() {
    let library = library_from(BY_HAND);
    assert_eq!(library.materials[1].values(), [250.0, 1.0, 0.0, 1.0, 1.0, 1.0]);
    assert_ne!(library.materials[0].id, library.materials[1].id);
    assert_eq!(library_from(&BY_HAND.replace('\n', "\r\n")), library);
}

#[test]
fn faults_in_ron_are_named_with_their_line() {
    assert_refused(&BY_HAND.replace("health", "helth"), 9, "did you mean `health`");
    assert_refused(&BY_HAND.replace("250", "lots"), 9, "Expected float");
    assert_refused(&BY_HAND.replace("version: 1", "version: 7"), 4, "format version 7");
    assert_refused(&BY_HAND.replace("\"library\"", "\"recipe\""), 3, "\"recipe\"");
    assert_refused(
        &BY_HAND.replace("        (name: \"Soft\"),", "<<<<<<< mine"),
        6,
        "merge-conflict",
    );
    assert_refused(" \n", 1, "empty");
}

#[test]
fn bad_values_open_and_are_reported_at_their_line() {
    let problems = parse(&BY_HAND.replace("250", "-1")).unwrap().faults();
    assert_eq!(problems.len(), 1);
    assert_eq!(
        problems[0].to_string(),
        "test.ron:9: Material \"Hard\": Health is negative; use 0 or more"
    );

    let wall = Samples::scenario("wall").unwrap().content.to_ron("x.ron".as_ref()).unwrap();
    for key in ["duration", "chunks", "density", "mass", "outer_radius", "max_percent"] {
        let line = line_with(&wall, &format!(" {key}: "));
        let mut lines: Vec<String> = wall.lines().map(str::to_owned).collect();
        lines[line - 1] = format!("{key}: 999999999,");
        let problems = parse(&lines.join("\n")).unwrap().faults();
        assert_eq!(problems.iter().map(FileError::line).collect::<Vec<_>>(), [Some(line)], "{key}");
    }
}

#[test]
fn no_cut_off_file_is_taken_for_a_whole_one() {
    let wall = Samples::scenario("wall").unwrap().content.to_ron("x.ron".as_ref()).unwrap();
    for text in [BY_HAND, super::o3de::BY_HAND, wall.trim_end()] {
        assert!((0..text.len()).all(|end| parse(&text[..end]).is_err()));
    }
}

#[test]
fn a_save_that_fails_leaves_the_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let library = library_from(BY_HAND);
    let locked = folder.path().join("locked.ron");
    let foreign = folder.path().join("engine.xlsx");
    for path in [&locked, &foreign] {
        fs::write(path, "old").unwrap();
    }
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();

    assert!(save_library(&locked, &library).unwrap_err().cause().contains("read-only"));
    assert!(save_library(&foreign, &library).unwrap_err().cause().contains(".ron"));
    assert!(save_library(folder.path().join("no/such.ron"), &library).is_err());
    assert_eq!([locked, foreign].map(|path| fs::read_to_string(path).unwrap()), ["old", "old"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_save_replaces_the_file_whole_and_keeps_a_link_to_it() {
    use std::io::Read;
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("real.ron");
    let link = folder.path().join("link.ron");
    fs::write(&real, "old").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();

    // A reader that has the file open would see a rewrite in place.
    let mut reader = fs::File::open(&real).unwrap();
    let mut seen = String::new();
    save_library(&link, &library_from(BY_HAND)).unwrap();
    reader.read_to_string(&mut seen).unwrap();
    assert_eq!(seen, "old");
    assert!(link.is_symlink());
    assert_eq!(load_library(&real).unwrap(), library_from(BY_HAND));
}

#[test]
fn values_out_of_range_are_refused_with_their_range() {
    let with = |field: &str| BY_HAND.replace("health: 250", field);
    assert_refused(&with("density: 0.5"), 9, "Density is 0.5; it must be from 1 to 30000 kg/m³");
    assert_refused(&with("interior: (size: 200)"), 9, "size is 200; it must be from 0.01 to 100 m");
    assert_refused(
        &with("color: \"red\""),
        9,
        "\"red\" is not a colour; write one like \"#b0a89c\"",
    );
}

#[test]
fn every_kind_of_document_is_written_in_the_newest_version() {
    let path = Path::new("x.ron");
    for text in [
        library_from(BY_HAND).to_ron(path),
        Configuration::default().to_ron(path),
        Scenario::plain_wall(&Library::default()).to_ron(path),
    ] {
        assert!(text.unwrap().contains("version: 3,"));
    }
}

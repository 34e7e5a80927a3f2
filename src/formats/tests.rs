use std::{fs, path::Path};

use super::*;
use crate::material::{Material, Property};

fn parse(text: &str) -> Result<Opened<Content>, FileError> {
    Opened::parse(Path::new("test.ron"), text.to_owned())
}

fn library_from(text: &str) -> Library {
    parse(text).unwrap().narrow().unwrap().content
}

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let error = parse(text).unwrap_err();
    assert!(error.line() == Some(line) && error.cause().contains(cause), "{error}");
}

/// The line of the first occurrence of `needle`.
fn line_with(text: &str, needle: &str) -> usize {
    1 + text.lines().position(|line| line.contains(needle)).unwrap()
}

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

const O3DE: &str = r#"<ObjectStream version="3">
<Class type="{55f38c86-0767-4e7f-830a-a4bf624be4da}"><Class field="Properties">
  <Class field="element">
    <Class field="Configuration">
      <Class field="MaterialName" value="Oak &amp; ash"/>
      <Class field="Health" value="1"/>
      <Class field="HEALTH" value="1.25e2"/>
      <Class field="Flavour" value="nutty"/>
      <Class field="ForceDivider" value="0.0000000"/>
    </Class>
    <Class field="UID"><Class field="BlastMaterialId" value="{0A1B2C3D-0000-4000-8000-00000000000F}"/></Class>
  </Class>
</Class></Class>
</ObjectStream>"#;

#[test]
fn a_library_comes_back_bit_for_bit() {
    let mut materials = ["\"Quoted\" \\ \n 石", "", "=SUM(A1)"].map(Material::new).to_vec();
    let awkward = [0.1, 1e-30, f32::MAX, -3.0, f32::INFINITY, f32::NAN];
    Property::ALL
        .iter()
        .zip(awkward)
        .for_each(|(&property, value)| materials[0].set(property, value));
    let library = Library { materials };
    assert_eq!(library_from(&library.to_ron("x.ron".as_ref()).unwrap()), library);
}

#[test]
fn the_shipped_files_are_as_the_editor_would_save_them() {
    let folder = tempfile::tempdir().unwrap();
    Samples::write_project(&ProjectFolder::at(folder.path()), &[]).unwrap();
    let files = ProjectFolder::at(folder.path()).documents();
    assert_eq!(files.len(), Samples::scenario_names().count() + 2);
    for file in files {
        let saved = match open(&file).unwrap().content {
            Content::Library(it) => it.to_ron("x.ron".as_ref()),
            Content::Configuration(it) => it.to_ron("x.ron".as_ref()),
            Content::Scenario(it) => it.to_ron("x.ron".as_ref()),
            Content::Snapshot(_) | Content::AssetFile(_) | Content::Link(_) => continue,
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
    let values = |index: usize| {
        Property::ALL.iter().map(|&it| library.materials[index].get(it)).collect::<Vec<_>>()
    };
    assert_eq!(values(1), [250.0, 1.0, 0.0, 1.0, 1.0, 1.0]);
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
    let problems = parse(&BY_HAND.replace("250", "-1")).unwrap().problems();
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
        let problems = parse(&lines.join("\n")).unwrap().problems();
        assert_eq!(problems.iter().map(FileError::line).collect::<Vec<_>>(), [Some(line)], "{key}");
    }
}

#[test]
fn o3de_xml_is_read_as_the_engine_reads_it() {
    let opened = parse(O3DE).unwrap();
    assert_eq!(opened.problems()[0].line(), Some(line_with(O3DE, "ForceDivider")));
    let material = &library_from(O3DE).materials[0];
    assert_eq!((material.name.as_str(), material.health), ("Oak & ash", 125.0));
    assert_eq!(material.max_damage_threshold, 1.0);
    assert_eq!(material.id.to_string(), "0a1b2c3d-0000-4000-8000-00000000000f");
}

#[test]
fn faults_in_xml_are_named_with_their_line() {
    assert_refused(&O3DE.replace("1.25e2", "1,25"), 7, "not a number");
    assert_refused(&O3DE.replace("0A1B2C3D", "nope"), 11, "not a UUID");
    assert_refused(&O3DE.replace("55f38c86", "00000000"), 2, "not Blast materials");
    assert_refused(&O3DE.replace("version=\"3\"", "version=\"4\""), 1, "version 4");
    assert_refused(&O3DE[..O3DE.find("<Class field=\"UID\"").unwrap()], 11, "XML is broken");
}

#[test]
fn no_cut_off_file_is_taken_for_a_whole_one() {
    let wall = Samples::scenario("wall").unwrap().content.to_ron("x.ron".as_ref()).unwrap();
    for text in [BY_HAND, O3DE, wall.trim_end()] {
        assert!((0..text.len()).all(|end| parse(&text[..end]).is_err()));
    }
}

#[test]
fn a_save_that_fails_leaves_the_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let library = library_from(BY_HAND);
    let locked = folder.path().join("locked.ron");
    let foreign = folder.path().join("engine.blastmaterial");
    [&locked, &foreign].iter().for_each(|path| fs::write(path, "old").unwrap());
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
    let (real, link) = (folder.path().join("real.ron"), folder.path().join("link.ron"));
    fs::write(&real, "old").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();

    // A reader that has the file open would see a rewrite in place.
    let (mut reader, mut seen) = (fs::File::open(&real).unwrap(), String::new());
    save_library(&link, &library_from(BY_HAND)).unwrap();
    reader.read_to_string(&mut seen).unwrap();
    assert_eq!(seen, "old");
    assert!(link.is_symlink());
    assert_eq!(load_library(&real).unwrap(), library_from(BY_HAND));
}

//! O3DE's materials and configurations.

use super::*;
use crate::{formats::o3de::configuration::guid_of, material::RuleSet};

pub(super) const BY_HAND: &str = r#"<ObjectStream version="3">
<Class type="{55f38c86-0767-4e7f-830a-a4bf624be4da}"><Class field="Properties" type="{918D446F-117B-5C7E-B5EE-9BAFAF9625BF}">
  <Class field="element" type="{E380E174-BCA3-4BBB-AA39-8FAD39005B12}">
    <Class field="Configuration" type="{BEC875B1-26E4-4A4A-805E-0E880372720D}">
      <Class field="MaterialName" value="Oak &amp; ash" type="{03AAAB3F-5C47-5A66-9EBC-D5FA4DB353C9}"/>
      <Class field="Health" value="1" type="{EA2C3E90-AFBE-44D4-A90D-FAAF79BAF93D}"/>
      <Class field="HEALTH" value="1.25e2" type="{EA2C3E90-AFBE-44D4-A90D-FAAF79BAF93D}"/>
      <Class field="Flavour" value="nutty"/>
      <Class field="ForceDivider" value="0.0000000" type="{EA2C3E90-AFBE-44D4-A90D-FAAF79BAF93D}"/>
    </Class>
    <Class field="UID" type="{BDB30505-C93E-4A83-BDD7-41027802DE0A}"><Class field="BlastMaterialId" value="{0A1B2C3D-0000-4000-8000-00000000000F}" type="{E152C105-A133-4D03-BBF8-3D4B2FBA3E2A}"/></Class>
  </Class>
</Class></Class>
</ObjectStream>"#;

fn oak() -> Library {
    let mut oak = Material::new("Oak & <\"ash\">");
    oak.id = "0a1b2c3d-0000-4000-8000-00000000000f".parse().unwrap();
    oak.health = 100.1;
    Library::new(vec![oak])
}

/// The text that `document` has as the file `name`, and what that leaves out.
fn text_and_losses(document: &impl Savable, name: &str) -> (String, Vec<String>) {
    let mut encoded = document.encode(name.as_ref()).unwrap();
    let (_, bytes) = encoded.files.remove(0);
    (String::from_utf8(bytes).unwrap(), encoded.losses)
}

fn text_of(document: &impl Savable, name: &str) -> String {
    let (text, _) = text_and_losses(document, name);
    text
}

fn by_way_of_ron<T: Savable>(document: &T) -> T {
    parse(&text_of(document, "x.ron")).unwrap().narrow().unwrap().content
}

fn configuration(version: u8, reference: &str) -> String {
    let library = format!(
        "\t\t<Class name=\"Asset\" field=\"BlastMaterialLibrary\" value=\"{reference}\" \
         version=\"2\" type=\"{{77A19D40-8731-4D3C-9041-1B43047366A4}}\"/>\n"
    );
    format!(
        "<ObjectStream version=\"3\">\n\t<Class name=\"BlastGlobalConfiguration\" version=\"{version}\" \
         type=\"{{0B9DB6DD-0008-4EF6-9D75-141061144353}}\">\n{}\
         \t\t<Class name=\"unsigned int\" field=\"StressSolverIterations\" value=\"70\" \
         type=\"{{43DA906B-7DEF-4CA8-9790-854106D3F983}}\"/>\n\t</Class>\n</ObjectStream>\n\n",
        if version == 1 { &library } else { "" }
    )
}

const REFERENCE: &str = "id={FCE5C7F7-9941-5580-9050-2FD3F325CA3D}:0,\
    type={55F38C86-0767-4E7F-830A-A4BF624BE4DA},\
    hint={assets/destruction/brittle.blastmaterial},loadBehavior=1";

#[test]
fn xml_is_read_as_the_engine_reads_it() {
    assert_eq!(
        parse(BY_HAND).unwrap().faults()[0].line(),
        Some(line_with(BY_HAND, "ForceDivider"))
    );
    let material = &library_from(BY_HAND).materials[0];
    assert_eq!(
        (material.name.as_str(), values_of(material)),
        ("Oak & ash", vec![125.0, 0.0, 0.0, 1.0, 1.0, 1.0])
    );
    assert_eq!(material.id.to_string(), "0a1b2c3d-0000-4000-8000-00000000000f");
}

#[test]
fn what_the_engine_would_misread_opens_as_it_would_with_the_problem_listed() {
    let float = "{EA2C3E90-AFBE-44D4-A90D-FAAF79BAF93D}";
    let alone =
        BY_HAND.replace(&format!("<Class field=\"Health\" value=\"1\" type=\"{float}\"/>"), "");
    for (old, new, health, line, cause) in [
        ("1.25e2", "12,5", 12.0, 7, "reads it as 12"),
        ("1.25e2", "lots", 0.0, 7, "reads it as 0"),
        ("HEALTH", "Helth", 1.0, 7, "did you mean `Health`"),
        ("e2\" type=\"{EA2C3E90", "e2\" type=\"{43DA906B", 1.0, 7, "wrong type"),
        ("0A1B2C3D", "nope", 125.0, 11, "not a UUID"),
    ] {
        let text = alone.replace(old, new);
        let problem = &parse(&text).unwrap().faults()[0];
        assert!(problem.line() == Some(line) && problem.cause().contains(cause), "{problem}");
        assert_eq!(library_from(&text).materials[0].health, health);
    }
}

#[test]
fn faults_in_xml_are_named_with_their_line() {
    assert_refused(&BY_HAND.replace("55f38c86", "00000000"), 2, "not Blast materials");
    assert_refused(&BY_HAND.replace("version=\"3\"", "version=\"4\""), 1, "version 4");
    assert_refused(&BY_HAND[..BY_HAND.find("<Class field=\"UID\"").unwrap()], 11, "cut off");
    assert_refused(&"<a>".repeat(100_000), 1, "nested deeper");
    assert_refused("{\"name\": \"ObjectStream\"}", 1, "JSON ObjectStream");
    Scratch::new().assert_refused("a.blastmaterial", [0, 0, 0, 0, 3, 8], "binary ObjectStream");
}

#[test]
fn a_library_is_written_as_the_engine_writes_it() {
    let (xml, losses) = text_and_losses(&oak(), "x.blastmaterial");
    assert!(xml.starts_with(
        "<ObjectStream version=\"3\">\n\t<Class name=\"BlastMaterialLibraryAsset\" version=\"1\" type="
    ));
    assert!(xml.contains(
        "\n\t\t\t\t\t<Class name=\"float\" field=\"Health\" value=\"100.0999985\" \
         type=\"{EA2C3E90-AFBE-44D4-A90D-FAAF79BAF93D}\"/>\n"
    ));
    assert!(
        xml.contains("value=\"{0A1B2C3D-0000-4000-8000-00000000000F}\"")
            && xml.ends_with("</ObjectStream>\n\n")
    );
    assert_eq!((library_from(&xml).materials, losses), (oak().materials, vec![]));
}

#[test]
fn unknown_fields_and_line_ends_survive_ron_and_edits() {
    let stranger =
        |name: &str| format!("<Class name=\"int\" field=\"{name}\" value=\"7\" unit=\"x\"/>");
    let xml = text_of(&oak(), "x.blastmaterial")
        .replace("value=\"100.0999985\"", "value=\"1e2\"")
        .replacen(
            "\t\t\t\t</Class>\n",
            &format!("\t\t\t\t\t{}\n\t\t\t\t</Class>\n", stranger("Grain")),
            1,
        )
        .replace("\n\t</Class>\n", &format!("\n\t\t{}\n\t</Class>\n", stranger("Studio")))
        .replace('\n', "\r\n");
    let mut library = by_way_of_ron(&library_from(&xml));
    assert_eq!(text_of(&library, "x.blastmaterial"), xml);
    library.materials[0].force_divider = 2.0;
    assert_eq!(
        text_of(&library, "x.blastmaterial"),
        xml.replacen("value=\"1.0000000\"", "value=\"2.0000000\"", 1)
    );

    let folder = Scratch::new();
    library.save(folder.0.path()).unwrap();
    assert!(
        text_of(&load_library(folder.0.path()).unwrap(), "x.blastmaterial")
            .contains(&stranger("Grain"))
    );
}

#[test]
fn a_library_goes_to_single_files_and_back_with_its_ids() {
    let mut library =
        Library::new(["Stone", "stone", "../a/b", "CON", ""].map(Material::new).to_vec());
    library.materials[1].health = 7.0;
    let folder = Scratch::new();
    let other = folder.write("Stone_1.blastmaterial", "someone else's");
    let encoded = library.encode(folder.0.path()).unwrap();
    let stems: Vec<_> =
        encoded.files.iter().map(|(path, _)| path.file_stem().unwrap().to_str().unwrap()).collect();
    assert_eq!(
        (stems, encoded.losses.len()),
        (vec!["Stone", "stone_2", "_a_b", "CON_material", "_material"], 4)
    );
    let mut transaction = Transaction::default();
    encoded.add_to(&mut transaction).unwrap();
    transaction.commit().unwrap();
    fs::remove_file(other).unwrap();

    let back = load_library(folder.0.path()).unwrap();
    assert!(
        library
            .materials
            .iter()
            .all(|material| material.behaves_like(back.by_id(material.id).unwrap()))
    );
    library.save(folder.0.path()).unwrap();
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 5);

    let file = folder.path("Stone.blastmaterial");
    let single = by_way_of_ron(&load_library(&file).unwrap());
    assert_eq!(
        text_and_losses(&single, "Stone.blastmaterial"),
        (fs::read_to_string(&file).unwrap(), vec![])
    );
}

#[test]
fn a_single_material_without_an_id_is_not_given_one() {
    let folder = Scratch::new();
    oak().save(folder.0.path()).unwrap();
    let file = Listing::of(folder.0.path()).files.remove(0);
    let xml = fs::read_to_string(&file)
        .unwrap()
        .replace("0A1B2C3D-0000-4000-8000-00000000000F", "00000000-0000-0000-0000-000000000000");
    assert_eq!(text_of(&by_way_of_ron(&library_from(&xml)), "test.blastmaterial"), xml);
}

#[test]
fn what_saving_would_lose_is_named() {
    let mut library = oak();
    library.materials[0].name = "x".repeat(65);
    library.materials[0].force_divider = 4e-8;
    let (xml, losses) = text_and_losses(&library, "x.blastmaterial");
    assert!(
        losses[0].contains("Force divider 4e-8 becomes 0") && losses[1].contains("64 characters"),
        "{losses:?}"
    );
    assert_eq!(library_from(&xml).materials[0].name.len(), 65);
}

#[test]
fn guids_are_derived_as_the_engine_derives_them() {
    for (path, guid) in [
        (
            "Assets\\Destruction\\Automated_Testing.blastmaterial",
            "251ac171-6b9c-562d-a235-4ef5e1ae6871",
        ),
        ("assets/destruction/box_2_chunks.blast", "bab71d97-f136-5c11-8ab6-6e9f768ca83b"),
    ] {
        assert_eq!(guid_of(path).to_string(), guid);
    }
}

#[test]
fn both_generations_of_configuration_keep_their_bytes() {
    let stale = REFERENCE.replace("destruction/brittle", "moved");
    for xml in [configuration(1, REFERENCE), configuration(1, &stale), configuration(2, "")] {
        let mut read: Configuration =
            by_way_of_ron(&parse(&xml).unwrap().narrow().unwrap().content);
        assert_eq!((read.stress_solver_iterations, read.rules), (70, RuleSet::O3de));
        assert_eq!(text_and_losses(&read, "x.blastconfiguration"), (xml.clone(), vec![]));
        read.stress_solver_iterations = 9;
        assert_eq!(text_of(&read, "x.blastconfiguration"), xml.replace("\"70\"", "\"9\""));
    }
}

#[test]
fn a_project_s_library_is_found_by_its_guid_and_our_settings_go_beside_the_engine_s() {
    let folder = Scratch::new();
    let xml = configuration(1, &REFERENCE.replace("destruction/brittle", "moved"));
    let file = folder.write("default.blastconfiguration", &xml);
    for name in [
        "Assets/Destruction/Brittle",
        "Cache/assets/destruction/brittle",
        "Gems/Own/Assets/Assets/x",
        "Assets/moved",
    ] {
        folder.write(&format!("{name}.blastmaterial"), BY_HAND);
    }
    let mut read = load_configuration(&file).unwrap();
    assert_eq!(read.library, "Assets/Destruction/Brittle.blastmaterial");
    read.save(&file).unwrap();
    assert!(!folder.path(".blastlab.ron").exists());

    read.rules = RuleSet::Documented;
    read.save(&file).unwrap();
    assert_eq!(
        (fs::read_to_string(&file).unwrap(), load_configuration(&file).unwrap()),
        (xml, read.clone())
    );

    folder.write("Gems/Own/gem.json", "{}");
    read.library = "Gems/Own/Assets/BlastMaterials/BlastDamageMaterial.blastmaterial".to_owned();
    read.save(&file).unwrap();
    assert!(
        fs::read_to_string(&file).unwrap().contains("id={B672F03A-04BE-53F0-B39A-6B1C68FED409}:0,")
    );
}

#[test]
fn a_folder_is_saved_whole_or_not_at_all_and_a_renamed_file_changes_it() {
    let folder = Scratch::new();
    let mut library = Library::new(["A", "B"].map(Material::new).to_vec());
    library.save(folder.0.path()).unwrap();
    let before = fingerprint(folder.0.path());
    let second = folder.path("B.blastmaterial");
    let mut permissions = fs::metadata(&second).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&second, permissions).unwrap();
    for material in &mut library.materials {
        material.health = 7.0;
    }
    assert!(library.save(folder.0.path()).unwrap_err().cause().contains("read-only"));
    assert_eq!(fingerprint(folder.0.path()), before);

    fs::rename(folder.path("A.blastmaterial"), folder.path("A2.blastmaterial")).unwrap();
    assert_ne!(fingerprint(folder.0.path()), before);
}

#[test]
fn a_comment_in_xml_is_remarked_on() {
    let xml = text_of(&oak(), "x.blastmaterial").replacen('\n', "\n<!-- Keep it soft. -->\n", 1);
    let opened = open(&Scratch::new().write("x.blastmaterial", xml)).unwrap();
    let remark = &opened.diagnostics[0].finding;
    assert!(remark.cause().contains("Comments") && remark.line() == Some(2));
}

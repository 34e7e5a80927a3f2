//! Libraries as CSV files.

use super::*;
use crate::material::{Merge, MergeChange};

/// Each material's name, with its health and its force divider.
fn read(bytes: impl AsRef<[u8]>) -> Vec<(String, Vec<f32>)> {
    let library = load_library(Scratch::new().write("Sheet.CSV", bytes)).unwrap();
    library
        .materials
        .iter()
        .map(|material| (material.name.clone(), values_of(material)[..2].to_vec()))
        .collect()
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let expected =
        [("Béton".to_owned(), vec![12_500.0, 0.5]), ("Oak, old".to_owned(), vec![1000.0, 1.0])];
    let german = "Materials, March;;\r\n\r\n Force Divider ;Notes;NAME;Health\r\n\
        0,5;hard;Béton;12.500\r\n;;;\r\n;;Oak, old; 1.000 \r\n";
    let utf16 = |order: fn(u16) -> [u8; 2], text: &str| {
        text.encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    for bytes in [
        german.as_bytes().to_vec(),
        format!("\u{feff}sep=;\n{german}").into_bytes(),
        german.replace("\r\n", "\r").replace(';', "\t").replace('.', "\u{a0}").into_bytes(),
        encoding_rs::WINDOWS_1252.encode(german).0.into_owned(),
        utf16(u16::to_le_bytes, &format!("\u{feff}{german}")),
        utf16(u16::to_be_bytes, &format!("\u{feff}{german}")),
        "name,health,force_divider\nBéton,\"12,500\",.5\n\"Oak, old\",1E+03,1".into(),
        "name,health,divider,notes\nBéton,12500,.5,\"a \"\"b\"\"\r\nc\" \n\"Oak, old\",1000,1,\"d\ne\"".into(),
    ] {
        assert_eq!(read(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn what_is_in_doubt_is_refused_with_its_cell() {
    let folder = Scratch::new();
    for (text, line, cause) in [
        ("name;health\rA;5\r\rB;1.250", 4, "Cell B4 (health), \"1.250\", could be 1.25 or 1250"),
        ("name;health\nA;0.5\nB;0,5\nC;1,250", 4, "could be 1250 or 1.25"),
        ("name,health\nA,12 %", 2, "is not a number"),
        ("name,health\nA,1,5", 2, "needs quotes"),
        ("name,health,force_divider\nA,1", 2, "this row has 2"),
        ("id,name,helth\n,A,1", 1, "did you mean `health`"),
        ("name,health,Health\nA,1,2", 1, "second column"),
        ("id,name\n7,A", 2, "not a UUID"),
        ("name,health\n,4", 2, "neither a name nor an id"),
        ("name,health\n<<<<<<< HEAD\nA,4", 2, "merge-conflict"),
        ("A,1,2\nB,3,4", 1, "No header"),
        ("name,health,notes\nA,1,\"rough\nB,2,x\nC,3,y", 2, "quote is not closed"),
        ("name,health,notes\nA,1,\nB,2,\"rough\nC,3,\"y\"\nD,4,", 3, "quote is not closed"),
    ] {
        assert_eq!(folder.assert_refused("a.csv", text, cause).line(), Some(line), "{text}");
    }
}

#[test]
fn names_stay_text_and_come_back_unchanged() {
    let names = [
        "=SUM(A1)", "'=x", "+1", "@a", "-", "1-2", "007", " padded ", "=a '", "=a ", "'",
        "a\"b\nc", "\tx", "石",
    ];
    let mut library = Library::new(names.map(Material::new).to_vec());
    library.materials[0].health = 1.125;
    library.materials[1].health = 1e-30;
    for name in ["a.csv", "a.tsv"] {
        let folder = Scratch::new();
        save_library(folder.path(name), &library).unwrap();
        assert_eq!(load_library(folder.path(name)).unwrap(), library);
    }
    let text = table_text(library.materials.iter(), b',');
    for record in csv::Reader::from_reader(text.as_bytes()).records() {
        assert!(!record.unwrap()[1].starts_with(['=', '+', '-', '@', '\t', '0', '1']));
    }
}

#[test]
fn an_import_merges_by_id_and_else_by_name() {
    let library = Library::new(["Stone", "Oak", "Glass"].map(Material::new).to_vec());
    let merge = |text: &str| {
        Merge::new(&library, &parse_material_table("x".as_ref(), text, None).unwrap().rows)
    };
    let merged = merge(&format!(
        "id,name,health\n{},Granite,\n, oak ,5\n,Glass,1\n,Ice,2",
        library.materials[0].id
    ))
    .unwrap();
    let expected = [
        MergeChange::Renamed { from: "Stone".to_owned(), to: "Granite".to_owned() },
        MergeChange::Value {
            name: "Oak".to_owned(),
            property: Property::Health,
            from: 1.0,
            to: 5.0,
        },
        MergeChange::Added { name: "Ice".to_owned() },
    ];
    assert_eq!((merged.changes.as_slice(), merged.unchanged), (&expected[..], 1));
    assert!(
        library.materials.iter().zip(&merged.library.materials).all(|(old, new)| old.id == new.id)
    );
    assert_eq!(merge("name,health\nOak,1\nOAK,2").unwrap_err().0, 3);

    let reused = merge(&format!("id,name\n,Stone\n{},Old stone", library.materials[0].id)).unwrap();
    let names: Vec<&str> =
        reused.library.materials.iter().map(|material| material.name.as_str()).collect();
    assert_eq!(names, ["Old stone", "Oak", "Glass", "Stone"]);
}

#[test]
fn the_table_views_headings_are_read_and_other_columns_are_named() {
    let headings: Vec<&str> = Property::ALL.iter().map(|property| property.short_label()).collect();
    let table = parse_material_table(
        "x".as_ref(),
        &format!("Name,{},Max dmg\nA,1,2,3,4,5,6,7", headings.join(",")),
        None,
    )
    .unwrap();
    assert_eq!(
        Vec::from_iter(table.rows[0].values.iter().map(|&(_, value)| value)),
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
    );
    assert_eq!(table.warning.unwrap(), "These columns are not read: \"Max dmg\"");
    let misspelt =
        parse_material_table("x".as_ref(), "name,helth,force_divder\nA,1,2", None).err().unwrap();
    assert!(misspelt.cause().contains("did you mean `health`"), "{misspelt}");
}

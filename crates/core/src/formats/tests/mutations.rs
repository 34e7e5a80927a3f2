//! No damage to a file makes a reader panic, nor what is done with whatever it has read.

use std::cell::Cell;

use blastlab_geometry::{Fracture, Import, Pattern, Progress, test_support::models};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::{meshes, *};
use crate::document::LinkedContent;

/// What is inserted into files, or written over parts of them.
const WORDS: [&[u8]; 22] = [
    b"\0",
    b"\xff\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"\0\0\xc0\x7f",
    b"\xff\xfe",
    b"-1",
    b"0",
    b"1e38",
    b"1e999",
    b"NaN",
    b"99999999999999999999",
    b"\"",
    b"(",
    b"[",
    b"{",
    b"<a>",
    b"&#0;",
    b",",
    b"\r",
    b"\n",
    b"/*",
    "é".as_bytes(),
];

fn originals() -> Vec<(&'static str, Vec<u8>)> {
    let frozen = |name: &str| {
        fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/frozen/v1").join(name))
            .unwrap()
    };
    let library = library_from(str::from_utf8(&frozen("libraries/masonry.ron")).unwrap());
    let configuration =
        Configuration { library: "a.blastmaterial".to_owned(), ..Configuration::default() };
    let bytes = |encoded: Result<Encoded, FileError>| {
        let (_, bytes) = encoded.unwrap().files.remove(0);
        bytes
    };
    let cell = r#"{"sectionBeamDamage": 1.5, "sectionCollisionDamage": 20}"#;
    vec![
        ("library.ron", frozen("libraries/masonry.ron")),
        ("scenario.ron", frozen("scenarios/every-force.ron")),
        ("engine.ron", frozen("more/from-o3de.ron")),
        ("baseline.json", frozen("more/baseline.json")),
        ("snapshot.json", format!("[{}]", [cell; 27].join(",\n")).into_bytes()),
        ("a.csv", bytes(library.encode("a.csv".as_ref()))),
        (
            "b.csv",
            "Title\r\n\r\nName;Health;Force divider\r\n\"a;b\";1.234,5;0,5\r\n'=é;2;3".into(),
        ),
        ("a.blastmaterial", bytes(library.encode("a.blastmaterial".as_ref()))),
        (O3DE_CONFIGURATION_FILE, bytes(configuration.encode(O3DE_CONFIGURATION_FILE.as_ref()))),
        ("a.blast", two_cubes(true)),
        ("a.stl", meshes::binary_stl()),
        ("b.stl", meshes::text_stl().into_bytes()),
        ("a.glb", meshes::glb()),
        ("export.glb", frozen("../v2/export.glb")),
        ("a.jbeam", frozen("../v2/cart/cart.jbeam")),
        ("a.fbx", meshes::FBX.into()),
        ("a.obj", models::obj(&[("Box", models::cuboid([0.0; 3], [1.0; 3]))]).into_bytes()),
    ]
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Pcg64) {
    let start = random.random_range(0..=bytes.len());
    let end = (start + (1 << random.random_range(0..7))).min(bytes.len());
    let word = *WORDS.choose(random).unwrap();
    let (range, new) = match random.random_range(0..16) {
        0 => (start..bytes.len(), Vec::new()),
        1 | 2 => (start..end, Vec::new()),
        3 | 4 => (start..start, bytes[start..end].repeat(random.random_range(1..4))),
        5..8 => (start..start, word.to_vec()),
        8..12 => (start..(start + word.len()).min(bytes.len()), word.to_vec()),
        _ => (
            start..(start + 1).min(bytes.len()),
            vec![if random.random() { random.random() } else { random.random_range(b'0'..=b'9') }],
        ),
    };
    bytes.splice(range, new);
}

/// Returns whether the file was read.
fn use_file(path: &Path) -> bool {
    let opened = match open(path) {
        Ok(opened) => opened,
        Err(error) => {
            assert!(!error.cause().is_empty());
            return false;
        }
    };
    opened.faults();
    match &opened.content {
        Content::Library(library) => {
            for name in ["x.ron", "x.csv", "x.blastmaterial"] {
                drop(library.encode(name.as_ref()));
            }
        }
        Content::Configuration(configuration) => {
            drop(configuration.encode(O3DE_CONFIGURATION_FILE.as_ref()))
        }
        Content::Link(link) if let Ok(LinkedContent::Mesh(mesh)) = link.target() => {
            drop(Fracture::new(Pattern::Voronoi, 3).of_mesh(
                mesh,
                &Import::default(),
                1,
                &Progress::default(),
            ));
        }
        _ => {}
    }
    true
}

thread_local! {
    static OWN_PANICS: Cell<u32> = const { Cell::new(0) };
}

/// The mesh readers turn a parser's panic into an error, which would hide one of our own as well.
fn count_own_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |place| place.file());
        if !["gltf-", "ufbx-"].iter().any(|parser| file.contains(parser)) {
            OWN_PANICS.set(OWN_PANICS.get() + 1);
        }
        usual(panic);
    }));
}

/// `BLASTLAB_MUTATIONS` sets how many are tried of each file, to fuzz for longer.
fn rounds() -> u64 {
    std::env::var("BLASTLAB_MUTATIONS").map_or(150, |count| count.parse().unwrap())
}

fn mutated(original: &[u8], seed: u64) -> Vec<u8> {
    let mut bytes = original.to_vec();
    let random = &mut Pcg64::seed_from_u64(seed);
    for _ in 0..random.random_range(1..4) {
        mutate(&mut bytes, random);
    }
    bytes
}

/// A vehicle's files are read together. It can do without its meshes and materials, so a fault in
/// those must leave it open.
#[test]
fn mutated_files_of_a_vehicle_are_read_or_refused() {
    let buggy = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/vehicles/buggy");
    let names = ["buggy.jbeam", "buggy.dae", "main.materials.json"];
    let originals = names.map(|name| fs::read(buggy.join(name)).unwrap());
    let wanted = std::env::var("BLASTLAB_MUTATED").unwrap_or_default();
    let folder = Scratch::new();
    let [vehicle, ..] = [0, 1, 2].map(|file| folder.write(names[file], &originals[file]));
    for (name, original) in names.iter().zip(&originals).filter(|(name, _)| name.ends_with(&wanted))
    {
        for seed in 0..rounds() {
            folder.write(name, mutated(original, seed));
            assert!(use_file(&vehicle) || name.ends_with("jbeam"), "{name}, seed {seed}");
        }
        folder.write(name, original);
    }
}

/// `BLASTLAB_MUTATED` picks the files by the end of their names.
#[test]
fn mutated_files_are_read_or_refused() {
    let folder = Scratch::new();
    let mut panics = Vec::new();
    count_own_panics();
    assert!(std::panic::catch_unwind(|| panic!("to see it counted")).is_err());
    assert_eq!(OWN_PANICS.take(), 1);
    let wanted = std::env::var("BLASTLAB_MUTATED").unwrap_or_default();
    for (name, original) in originals().into_iter().filter(|(name, _)| name.ends_with(&wanted)) {
        assert!(use_file(&folder.write(name, &original)), "{name}");
        let mut refused = 0;
        for seed in 0..rounds() {
            let path = folder.write(name, mutated(&original, seed));
            match std::panic::catch_unwind(|| use_file(&path)) {
                Ok(is_read) if OWN_PANICS.take() == 0 => refused += u64::from(!is_read),
                _ => panics.push((name, seed)),
            }
        }
        assert!(refused > 0, "{name}");
    }
    assert_eq!(panics, []);
}

//! Where a mesh's images are found, what is kept of their files, and how many are held.

use image::{ImageFormat, Rgb, RgbImage};
use img_parts::png::{Png, PngChunk};

use super::{
    looks::{image, packed_gltf, with_mesh},
    *,
};
use crate::finish::MaterialSet;

/// Writes `model/meshes/a.obj`, whose one material has these statements.
pub(super) fn obj_with(folder: &Scratch, statements: &str) -> PathBuf {
    folder.write("model/meshes/a.mtl", format!("newmtl Paint\n{statements}\n"));
    let obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl Paint\nf 1 2 3\n";
    folder.write("model/meshes/a.obj", obj)
}

fn png() -> Vec<u8> {
    image(ImageFormat::Png, [2, 2], [9, 8, 7, 255])
}

fn jpeg() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let pixels = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8, (x ^ y) as u8, 255]));
    pixels.write_to(&mut bytes, ImageFormat::Jpeg).unwrap();
    bytes.into_inner()
}

#[test]
fn a_texture_is_found_where_people_put_it() {
    for (name, place) in [
        ("paint.png", "materials/textures/paint.png"),
        ("paint.png", "Textures/Paint.PNG"),
        ("C:\\art\\walls\\paint.png", "meshes/walls/paint.png"),
        ("/home/ann/paint.png", "meshes/maps/paint.png"),
        ("TÜR.png", "meshes/tür.png"),
        ("tu\u{308}r.png", "meshes/tür.png"),
        ("Material #25.png", "meshes/Material #25.png"),
        ("paint.png # from the scan", "meshes/paint.png"),
    ] {
        let folder = Scratch::new();
        let file = folder.write(&format!("model/{place}"), png());
        let path = obj_with(&folder, &format!("map_Kd {name}"));
        with_mesh(&path, |mesh| {
            assert_eq!(mesh.remarks, [""; 0]);
            let found = mesh.looks[1].color_map.as_ref().unwrap().texture.files().next().unwrap();
            assert!(is_same_file(found, &file) && is_in_folders_of_mesh(&path, found), "{name}");
        });
    }
}

#[test]
fn other_folders_are_not_searched_and_are_not_the_meshs() {
    let folder = Scratch::new();
    let path = obj_with(&folder, "map_Kd a.png");
    let photo = folder.write("model/photos/a.png", png());
    with_mesh(&path, |mesh| assert_eq!(mesh.missing_textures, ["a.png"]));
    assert!(!is_in_folders_of_mesh(&path, &photo));
    #[cfg(unix)]
    for link in ["model/meshes/linked", "model/textures"] {
        std::os::unix::fs::symlink(folder.path("model/photos"), folder.path(link)).unwrap();
        assert!(!is_in_folders_of_mesh(&path, &folder.path(link).join("a.png")));
    }
}

#[test]
fn a_combined_map_knows_both_of_its_files() {
    let folder = Scratch::new();
    let files = ["model/meshes/rough.png", "metal.png"].map(|name| folder.write(name, png()));
    with_mesh(&obj_with(&folder, "map_Pr rough.png\nmap_Pm ../../metal.png"), |mesh| {
        let found = mesh.looks[1].metal_map.as_ref().unwrap().texture.files();
        assert!(found.eq(files.iter().map(|file| fs::canonicalize(file).unwrap())));
    });
}

#[test]
fn a_buffer_and_an_interior_are_found_in_another_letter_case() {
    let folder = Scratch::new();
    let path = folder.write("a.gltf", packed_gltf(&folder).to_string());
    fs::rename(folder.path("a.bin"), folder.path("A.BIN")).unwrap();
    with_mesh(&path, |mesh| assert_eq!(mesh.triangles.len(), 1));
    folder.write("sand.png", png());
    assert_eq!(load_texture(&folder.path("Sand.PNG")).unwrap().pixels.width(), 2);
}

#[test]
fn metadata_is_taken_out_and_all_else_is_kept() {
    let folder = Scratch::new();
    let encoded = |bytes: &[u8]| {
        let texture = load_texture(&folder.write("image", bytes)).unwrap();
        let (_, file) = texture.encoded().unwrap();
        file.to_vec()
    };

    let mut tagged = Png::from_bytes(png().into()).unwrap();
    for kind in [b"tEXt", b"eXIf", b"prVt"] {
        tagged.chunks_mut().insert(1, PngChunk::new(*kind, b"Author\0Ann"[..].into()));
    }
    assert_eq!(encoded(&[&tagged.encoder().bytes()[..], b"Ann"].concat()), png());

    let segment = |marker: u8| [&[0xFF, marker, 0, 5][..], b"Ann"].concat();
    // EXIF or XMP, IPTC and a comment before the pixels, a comment after them, and a second image.
    let before = [0xE1, 0xED, 0xFE].map(segment).concat();
    let clean = jpeg();
    let start = &clean[..2];
    let body = &clean[2..clean.len() - 2];
    let end = &clean[clean.len() - 2..];
    assert_eq!(encoded(&[start, &before, body, &segment(0xFE), end, &clean].concat()), clean);
}

#[test]
fn a_jpeg_that_is_cut_off_gets_a_warning_and_is_not_used() {
    let folder = Scratch::new();
    folder.write("model/meshes/a.jpg", &jpeg()[..2 * jpeg().len() / 3]);
    with_mesh(&obj_with(&folder, "map_Kd a.jpg"), |mesh| {
        assert_eq!(
            mesh.remarks,
            ["The texture a.jpg has a plain colour in its place, as it is cut off"]
        );
        assert!(mesh.looks[1].color_map.is_none());
    });
}

#[test]
fn a_budget_refuses_the_image_that_is_past_it_and_takes_a_smaller_one() {
    let mut budget = ImageBudget::OF_INTERIORS;
    assert_eq!(budget.spend(8192, 4096, 100 << 20), Ok(()));
    assert!(budget.spend(8, 8, 29 << 20).unwrap_err().to_string().ends_with("128 MiB"));
    assert!(budget.spend(8192, 4097, 0).unwrap_err().to_string().ends_with("67 million pixels"));
    assert_eq!(budget.spend(8192, 4096, 28 << 20), Ok(()));
}

#[test]
fn the_interiors_of_an_asset_share_one_budget() {
    let folder = Scratch::new();
    let mut materials = String::new();
    let large = image(ImageFormat::Png, [2048, 2048], [7; 4]);
    // Sixteen images fill the budget. The first two materials share one.
    for (number, name) in std::iter::once(0).chain(0..17).enumerate() {
        folder.write(&format!("{name}.png"), &large);
        materials += &format!(r#"(name: "{number}", interior: (image: "{name}.png")),"#);
    }
    let text = format!(r#"(kind: "library", version: 2, materials: [{materials}])"#);
    let library = load_library(folder.write("library.ron", text)).unwrap();
    let finishes = MaterialSet::of_all(&library.materials);
    assert!(finishes[..17].iter().all(|finish| finish.image_error.is_none()));
    assert!(finishes[17].image_error.as_ref().unwrap().cause().contains("past the limit"));
    assert_eq!(MaterialSet::of(&library.materials[17]).image_error, None);
}

#[test]
fn a_large_interior_is_held_small_and_exported_whole() {
    let folder = Scratch::new();
    let wide = image(ImageFormat::Png, [8192, 16], [7; 4]);
    let texture = load_texture(&folder.write("wide.png", &wide)).unwrap();
    let (_, file) = texture.encoded().unwrap();
    assert_eq!((texture.pixels.dimensions(), file), ((2048, 4), &wide[..]));
}

//! What readers of an FBX need. `.ci/exports` has Autodesk's own SDK read the samples.

use std::sync::Arc;

use blastlab_geometry::{AlphaMode, MaterialSlot, SurfaceMaterial, Texture, TextureMap};
use glam::{Vec3, vec4};
use image::{ImageFormat, Rgba, RgbaImage};

use super::*;
use crate::formats::{
    fbx::FbxImages,
    scene::{SceneMaterial, SurfaceKey},
};

#[test]
fn another_reader_finds_each_chunk_of_an_fbx_at_its_pivot_with_its_volume() {
    let folder = tempfile::tempdir().unwrap();
    let case = shape(Shape::Tower, Pattern::Voronoi, 40);
    let package = export(&case, &folder.path().join("a.fbx"), Format::Fbx);
    let asset = asset_of(&case);

    let scene = ufbx::load_memory(&package.files[0].bytes, Default::default()).unwrap();
    assert_eq!(scene.settings.unit_meters, 1.0);
    assert_eq!(scene.settings.axes.up, ufbx::CoordinateAxis::PositiveZ);
    assert_eq!(scene.meshes.len(), asset.support_chunks().len());
    for (mesh, chunk) in scene.meshes.iter().zip(asset.support_chunks()) {
        let pivot = from_ufbx(mesh.element.instances[0].local_transform.translation);
        let mut volume = 0.0;
        let mut moment = DVec3::ZERO;
        for face in &mesh.faces {
            let corner =
                |index: u32| from_ufbx(mesh.vertex_position[(face.index_begin + index) as usize]);
            for last in 2..face.num_indices {
                let [a, b, c] = [0, last - 1, last].map(corner);
                let tetrahedron = a.dot(b.cross(c)) / 6.0;
                volume += tetrahedron;
                moment += (a + b + c) * tetrahedron / 4.0;
            }
        }
        assert!(pivot.distance(chunk.centroid()) < 1e-9 && (moment / volume).length() < 1e-3);
        assert!((volume / chunk.volume() - 1.0).abs() < 1e-3);
        assert!(mesh.materials.last().unwrap().element.name.ends_with("_inside"));
    }
}

#[test]
fn an_fbx_has_the_records_without_which_autodesks_sdk_reads_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let case = shape(Shape::Wall, Pattern::Voronoi, 3);
    let bytes = export(&case, &folder.path().join("a.fbx"), Format::Fbx).files.remove(0).bytes;
    let has = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    assert!(has(b"FileIdR\x10\0\0\0\x28\xb3\x2a\xeb") && has(b"1970-01-01 10:00:00:000"));
    assert!(has(b"\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"));

    let options = ufbx::LoadOpts { retain_dom: true, ..Default::default() };
    let scene = ufbx::load_memory(&bytes, options).unwrap();
    let count = |name: &str| {
        let name = format!("S{}\0\0\0{name}", char::from(name.len() as u8));
        bytes.windows(name.len()).filter(|window| *window == name.as_bytes()).count()
    };
    assert_eq!((scene.meshes.len(), count("DefaultAttributeIndex")), (3, 3));
    assert_eq!((scene.videos.len(), count("Path")), (4, 4));
    assert!(scene.videos.iter().all(|video| !video.content.is_empty()));
}

fn material(look: SurfaceMaterial) -> SceneMaterial {
    let key =
        SurfaceKey { slot: MaterialSlot::Source(0), blast_material_index: 0, is_brick: false };
    SceneMaterial { key, look, uv_scale: glam::Vec2::ONE }
}

#[test]
fn a_colour_is_multiplied_into_its_image_in_linear_light() {
    let pixels = RgbaImage::from_pixel(1, 1, Rgba([255, 188, 255, 200]));
    let map = Some(TextureMap::from(Arc::new(Texture::new(pixels, ImageFormat::Png))));
    let textured =
        |name: &str| SurfaceMaterial { color_map: map.clone(), ..SurfaceMaterial::plain(name) };
    let materials = [
        material(textured("Plain")),
        material(SurfaceMaterial {
            color: vec4(0.5, 0.5, 0.02, 0.5),
            alpha: AlphaMode::Blend,
            ..textured("Tyre")
        }),
        material(textured("Twin")),
        material(SurfaceMaterial {
            emissive: Vec3::new(4.0, 0.0, 2.0),
            emissive_map: map.clone(),
            ..SurfaceMaterial::plain("Lamp")
        }),
    ];
    let files = FbxImages::new(&materials, "a").unwrap().files;
    let found = Vec::from_iter(files.iter().map(|file| {
        let Rgba(pixel) = image::load_from_memory(&file.bytes).unwrap().into_rgba8()[(0, 0)];
        (file.name.as_str(), pixel)
    }));
    // In sRGB, a half of the light is 188, a quarter 137 and a fiftieth 39.
    assert_eq!(
        found,
        [
            ("a-Plain_basecolor.png", [255, 188, 255, 200]),
            ("a-Tyre_basecolor.png", [188, 137, 39, 100]),
            ("a-Lamp_emissive.png", [255, 0, 188, 200]),
        ]
    );
}

#[test]
fn too_many_tinted_copies_of_a_large_image_are_refused_before_any_is_made() {
    let map =
        TextureMap::from(Arc::new(Texture::new(RgbaImage::new(2048, 2048), ImageFormat::Png)));
    let tinted = |number: u8| {
        let color = vec4(f32::from(number) / 100.0, 1.0, 1.0, 1.0);
        material(SurfaceMaterial {
            color,
            color_map: Some(map.clone()),
            ..SurfaceMaterial::plain("")
        })
    };
    let materials = Vec::from_iter((0..65).map(tinted));
    assert!(
        FbxImages::new(&materials, "a")
            .is_err_and(|error| error.to_string().contains("268 million pixels"))
    );
}

#[test]
fn the_fbx_of_a_blast_names_image_files_that_no_other_asset_has() {
    let folder = tempfile::tempdir().unwrap();
    let case = shape(Shape::Wall, Pattern::Voronoi, 3);
    let mut names = std::collections::BTreeSet::new();
    for stem in ["wall", "wall-Concrete", "wall_Concrete"] {
        let path = folder.path().join(format!("{stem}.blast"));
        export(&case, &path, Format::Blast);
        let bytes = std::fs::read(path.with_extension("fbx")).unwrap();
        for video in &ufbx::load_memory(&bytes, Default::default()).unwrap().videos {
            assert!(video.content.is_empty() && names.insert(video.relative_filename.to_string()));
            let image = std::fs::read(folder.path().join(&*video.relative_filename)).unwrap();
            assert_eq!(image::load_from_memory(&image).unwrap().width(), 512);
        }
    }
    assert_eq!(names.len(), 12);
    assert!(names.contains("wall-Concrete_inside_normal.jpg"));
}

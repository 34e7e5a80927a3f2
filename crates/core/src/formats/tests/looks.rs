//! The materials, textures and vertex data of meshes.

use std::io::Cursor;

use blastlab_geometry::{AlphaMode, MaterialSlot, Mesh, WrapMode};
use glam::{Vec3, vec2, vec4};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use super::*;
use crate::document::LinkedContent;

pub(super) fn image(format: ImageFormat, [width, height]: [u32; 2], color: [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    RgbaImage::from_pixel(width, height, Rgba(color))
        .write_to(&mut Cursor::new(&mut bytes), format)
        .unwrap();
    bytes
}

/// Opens the mesh at `path`, and hands it to `check`.
#[track_caller]
pub(super) fn with_mesh(path: &Path, check: impl FnOnce(&Mesh)) {
    match open_geometry(path).unwrap().target().unwrap() {
        LinkedContent::Mesh(mesh) => check(mesh),
        _ => panic!("no mesh"),
    }
}

const OBJ: &str = "mtllib my things.mtl
v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0.25 0.5\nvt 1 0\nvt 0 1\nvn 0 0 -2
usemtl Painted\nf 1/1/1 3/2/1 2/3/1
usemtl Pane\nf 1 2 4
usemtl Undescribed\nf 1/1 4/2 3/3\nf 2/1 3/2 4/99
";
const UNDESCRIBED: &str = "Its MTL file has no material called Undescribed, \
    so those faces have no texture or colour of their own";
const MTL: &str = "newmtl Painted\r\nKd 0.8 0.8 0.8\r\nmap_Kd -bm 1 C:\\art\\paint.tga\r\nmap_Bump bumps.png\r\n\
    newmtl Pane\r\nKd 0 0.5 1\r\nd 0.25\r\n";

#[test]
fn an_obj_has_the_looks_of_its_mtl_with_textures_from_beside_it() {
    let folder = Scratch::new();
    let path = folder.write("a.obj", OBJ);
    with_mesh(&path, |mesh| {
        assert!(mesh.remarks[0].contains("my things.mtl") && mesh.triangles.len() == 4)
    });
    folder.write("my things.mtl", MTL);
    folder.write("textures/paint.tga", image(ImageFormat::Tga, [2, 1], [9, 8, 7, 255]));
    folder.write("bumps.png", image(ImageFormat::Png, [1, 1], [128, 128, 255, 255]));
    with_mesh(&path, |mesh| {
        assert_eq!(mesh.remarks, [UNDESCRIBED]);
        let [_, painted, pane, _] = &*mesh.looks else { panic!("{:?}", mesh.looks) };
        assert_eq!(
            painted.color_map.as_ref().unwrap().texture.pixels.as_raw()[..4],
            [9, 8, 7, 255]
        );
        assert_eq!(
            (painted.color, painted.alpha, painted.normal_map.is_some()),
            (glam::Vec4::ONE, AlphaMode::Opaque, true)
        );
        assert_eq!((pane.color, pane.alpha), (vec4(0.0, 0.5, 1.0, 0.25), AlphaMode::Blend));

        let slots = [
            MaterialSlot::Source(1),
            MaterialSlot::Source(2),
            MaterialSlot::Blank,
            MaterialSlot::Bare,
        ];
        assert_eq!(Vec::from_iter(mesh.shadings.iter().map(|shading| shading.drawn_as)), slots);
        assert_eq!(
            (mesh.shadings[0].uvs.unwrap()[0], mesh.shadings[0].normals[1]),
            (vec2(0.25, 0.5), Vec3::NEG_Z)
        );
        let parts = Vec::from_iter(mesh.by_slots().parts.iter().map(|part| &part.name));
        assert_eq!(parts, ["Painted", "Pane", "Undescribed"]);
    });
}

#[test]
fn a_texture_that_cannot_be_used_is_named_and_costs_nothing_else() {
    let folder = Scratch::new();
    let path = folder.write("a.obj", OBJ);
    folder.write(
        "my things.mtl",
        "newmtl Painted\nKd 1 1 1\nmap_Kd paint.png\nnewmtl Pane\nnewmtl Undescribed\n",
    );
    let whole = image(ImageFormat::Png, [40, 40], [1; 4]);
    for (bytes, cause) in [
        (None, "missing"),
        (Some(whole[..whole.len() / 2].to_vec()), "damaged"),
        (Some(b"version https://git-lfs.github.com/spec/v1".to_vec()), "git lfs pull"),
        (Some(image(ImageFormat::Png, [8193, 1], [1; 4])), "the limit is 8192"),
    ] {
        if let Some(bytes) = bytes {
            folder.write("paint.png", bytes);
        }
        with_mesh(&path, |mesh| {
            assert!(
                matches!(&mesh.remarks[..], [remark] if remark.contains("paint.png") && remark.contains(cause)),
                "{:?}",
                mesh.remarks
            );
            assert!(mesh.looks[1].color_map.is_none() && mesh.triangles.len() == 4);
        });
    }
}

/// One triangle, whose vertices are packed with meshopt: a position, a normal, a UV and a colour each.
pub(super) fn packed_gltf(folder: &Scratch) -> serde_json::Value {
    let vertices =
        [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|[x, y, z]: [f32; 3]| {
            [x, y, z, 0.6, 0.0, 0.8, x, y, 0.5, 1.0, 1.0].map(f32::to_le_bytes)
        });
    let packed = meshopt::encode_vertex_buffer(&vertices).unwrap();
    let length = packed.len();
    folder.write("a.bin", packed);
    folder.write("a b.png", image(ImageFormat::Png, [1, 1], [5; 4]));
    let accessor = |(offset, shape)| {
        json!({
            "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": shape,
        })
    };
    let packing = json!({ "buffer": 0, "byteLength": length, "byteStride": 44, "count": 3, "mode": "ATTRIBUTES" });
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["EXT_meshopt_compression", "KHR_texture_transform"],
        "nodes": [{ "mesh": 0, "scale": [-3, 1, 4] }],
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0, "NORMAL": 1, "TEXCOORD_1": 2, "COLOR_0": 3 },
            "material": 0,
        }] }],
        "materials": [{
            "alphaMode": "MASK",
            "emissiveFactor": [1, 0, 0],
            "pbrMetallicRoughness": {
                "roughnessFactor": 0.25,
                "baseColorTexture": {
                    "index": 0,
                    "texCoord": 1,
                    "extensions": { "KHR_texture_transform": { "scale": [2, 4], "offset": [0.5, 0] } },
                },
            },
        }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "wrapS": 33071, "magFilter": 9728 }],
        "images": [{ "uri": "a%20b.png" }],
        "accessors": ([(0, "VEC3"), (12, "VEC3"), (24, "VEC2"), (32, "VEC3")].map(accessor)),
        "bufferViews": [{
            "buffer": 1,
            "byteLength": 132,
            "byteStride": 44,
            "extensions": { "EXT_meshopt_compression": packing },
        }],
        "buffers": [{ "byteLength": length, "uri": "a.bin" }, { "byteLength": 132 }],
    })
}

#[test]
fn a_packed_gltf_has_its_material_and_its_vertices_as_the_specification_places_them() {
    let folder = Scratch::new();
    let mut gltf = packed_gltf(&folder);
    with_mesh(&folder.write("a.gltf", gltf.to_string()), |mesh| {
        let look = &mesh.looks[1];
        let shading = mesh.shadings[0];
        assert_eq!(
            (look.alpha, look.metallic, look.roughness, look.emissive),
            (AlphaMode::Mask(0.5), 1.0, 0.25, Vec3::X)
        );
        let map = look.color_map.as_ref().unwrap();
        assert_eq!((map.wraps, map.is_sharp), ([WrapMode::Clamp, WrapMode::Repeat], true));
        // Scaled, shifted, and with V turned to run upwards.
        assert_eq!(shading.uvs, Some([vec2(0.5, 1.0), vec2(2.5, 1.0), vec2(0.5, -3.0)]));
        // A normal is divided by its node's scale.
        assert!(shading.normals[0].distance(Vec3::new(-1.0, 0.0, 1.0).normalize()) < 1e-6);
        assert!(shading.tints[2].color().distance(vec4(0.5, 1.0, 1.0, 1.0)) < 1e-4);
    });
    gltf["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] =
        4_000_000_000_u64.into();
    folder.assert_refused("a.gltf", gltf.to_string(), "meshopt");
}

#[test]
fn an_interiors_image_follows_its_library_to_another_folder() {
    let folder = Scratch::new();
    let text = r#"(kind: "library", version: 2, materials: [(name: "Cake", interior: (image: "art\\crumb.png", size: 0.3))])"#;
    let library = load_library(folder.write("a/one.ron", text)).unwrap();
    let finish = || crate::finish::MaterialSet::of(&library.materials[0]);
    assert!(finish().image_error.as_ref().unwrap().path().ends_with("a/art/crumb.png"));
    folder.write("a/art/crumb.png", image(ImageFormat::Png, [4, 2], [7; 4]));
    let inside = finish().for_slot(MaterialSlot::Interior, false).unwrap().clone();
    assert_eq!((inside.uv_scale, inside.is_tinted), (vec2(1.0, 2.0) / 0.3, false));

    save_library(folder.path("two.ron"), &library).unwrap();
    assert!(
        fs::read_to_string(folder.path("two.ron")).unwrap().contains(r#"image: "a/art/crumb.png""#)
    );
    assert_refused(&text.replace("0.3", "0"), 1, "from 0.01 to 100 m");
}

#[test]
fn an_mtl_tiles_its_maps_and_finds_them_in_quotes_and_in_any_case() {
    let folder = Scratch::new();
    folder.write(
        "my things.mtl",
        "newmtl Painted\nmap_Kd -s 2 4 1 -o 0.5 0 0 \"my tex\\up.png\"\nmap_Bump grey.png\n\
         newmtl Pane\nmap_Bump -bm 0.5 blue.png\n",
    );
    folder.write("My Tex/Up.PNG", image(ImageFormat::Png, [1, 1], [9; 4]));
    folder.write("grey.png", image(ImageFormat::Png, [1, 1], [99; 4]));
    folder.write("blue.png", image(ImageFormat::Png, [1, 1], [128, 128, 255, 255]));
    with_mesh(&folder.write("a.obj", OBJ), |mesh| {
        assert_eq!(
            mesh.remarks,
            [UNDESCRIBED, "The bump map of Painted is no normal map, and is left out"]
        );
        assert!(mesh.looks[1].color_map.is_some() && mesh.looks[1].normal_map.is_none());
        assert_eq!(mesh.shadings[0].uvs.unwrap()[0], vec2(1.0, 2.0));
        assert_eq!(mesh.looks[2].normal_scale, 0.5);
    });
}

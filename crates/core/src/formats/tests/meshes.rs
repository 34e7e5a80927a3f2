//! The shapes of glTF, FBX, OBJ and STL files, and what is refused.

use base64::Engine;
use blastlab_geometry::{Import, Mesh, test_support::models};
use glam::{DVec3, dvec3};
use serde_json::json;

use super::*;
use crate::document::LinkedContent;

fn brick() -> models::Soup {
    models::cuboid([0.0; 3], [1.0, 2.0, 3.0])
}

fn floats(points: impl IntoIterator<Item = DVec3>) -> Vec<u8> {
    points
        .into_iter()
        .flat_map(|point| point.as_vec3().to_array())
        .flat_map(f32::to_le_bytes)
        .collect()
}

pub(super) fn binary_stl() -> Vec<u8> {
    let facets = brick()
        .into_iter()
        .flat_map(|triangle| [floats([DVec3::ZERO]), floats(triangle), vec![0; 2]].concat());
    format!("{:80}", "solid but binary").bytes().chain(12_u32.to_le_bytes()).chain(facets).collect()
}

pub(super) fn text_stl() -> String {
    let corners = |triangle: [DVec3; 3]| {
        triangle.map(|point| format!("vertex {} {} {}\n", point.x, point.y, point.z)).concat()
    };
    let facets = brick().into_iter().map(|triangle| {
        format!("facet normal nan 0 0\nouter loop\n{}endloop\nendfacet\n", corners(triangle))
    });
    format!("solid\n{}endsolid\n", facets.collect::<String>())
}

/// The brick, halved in size by its node, and mirrored and doubled along X by that node's parent.
pub(super) fn gltf(uri: Option<String>) -> serde_json::Value {
    json!({
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"scale": [-2, 1, 1], "children": [1]}, {"name": "Brick", "mesh": 0, "scale": [0.5, 0.5, 0.5]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "missing.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 432}],
        "buffers": [{"byteLength": 432, "uri": uri}],
    })
}

pub(super) fn glb() -> Vec<u8> {
    let json = format!("{:1000}", gltf(None).to_string());
    let word = |number: u32| number.to_le_bytes().to_vec();
    [
        b"glTF".to_vec(),
        word(2),
        word(1460),
        word(1000),
        b"JSON".to_vec(),
        json.into_bytes(),
        word(432),
        b"BIN\0".to_vec(),
        floats(brick().concat()),
    ]
    .concat()
}

/// A box of 100 x 200 x 300 with Z up, in centimetres, under a node that doubles its X.
pub(super) const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
	FBXVersion: 7400
}
GlobalSettings:  {
	Properties70:  {
		P: "UpAxis", "int", "Integer", "",2
		P: "FrontAxis", "int", "Integer", "",1
		P: "UnitScaleFactor", "double", "Number", "",1
	}
}
Objects:  {
	Geometry: 1, "Geometry::", "Mesh" {
		Vertices: *24 {
			a: 0,0,0,100,0,0,100,200,0,0,200,0,0,0,300,100,0,300,100,200,300,0,200,300
		}
		PolygonVertexIndex: *24 {
			a: 0,3,2,-2,4,5,6,-8,0,1,5,-5,1,2,6,-6,2,3,7,-7,3,0,4,-8
		}
	}
	Model: 2, "Model::Box", "Mesh" {
		Properties70:  {
			P: "Lcl Scaling", "Lcl Scaling", "", "A",2,1,1
		}
	}
}
Connections:  {
	C: "OO",2,0
	C: "OO",1,2
}
"#;

#[track_caller]
fn assert_mesh(path: &Path, part: &str, size: DVec3) {
    let link = open_geometry(path).unwrap();
    let Ok(LinkedContent::Mesh(mesh @ Mesh { shells: 1, open_shells: 0, .. })) = link.target()
    else {
        panic!("{link:?}")
    };
    assert_eq!(
        (mesh.parts.as_slice(), mesh.triangles.len()),
        (&[blastlab_geometry::MeshPart::drawn(part)][..], 12)
    );
    assert!(
        Import::default().size_of(mesh).abs_diff_eq(size, 1e-9),
        "{}",
        Import::default().size_of(mesh)
    );
    assert!(
        models::volume_of(&mesh.triangles.iter().map(|triangle| triangle.corners).collect()) > 0.0
    );
}

#[test]
fn each_format_is_stood_up_in_metres_with_its_transforms() {
    let folder = Scratch::new();
    let upright = dvec3(1.0, 2.0, 3.0);
    assert_mesh(&folder.write("a.STL", binary_stl()), "Mesh", upright);
    assert_mesh(
        &folder
            .write("b.stl", format!("\u{feff}{}", text_stl().to_uppercase().replace('\n', "\r\n"))),
        "Mesh",
        upright,
    );
    assert_mesh(
        &folder
            .write("c.obj", format!("mtllib gone.mtl\n{}", models::obj(&[("Mauer ü", brick())]))),
        "Mauer ü",
        upright,
    );
    assert_mesh(&folder.write("d.fbx", FBX), "Box", dvec3(2.0, 2.0, 3.0));

    let embedded = format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(floats(brick().concat()))
    );
    folder.write("a b.bin", floats(brick().concat()));
    for uri in [embedded, "a%20b.bin".to_owned()] {
        assert_mesh(
            &folder.write("e.gltf", gltf(Some(uri)).to_string()),
            "Brick",
            dvec3(1.0, 1.5, 1.0),
        );
    }
    assert_mesh(&folder.write("f.glb", glb()), "Brick", dvec3(1.0, 1.5, 1.0));
}

#[test]
fn a_mesh_that_cannot_be_used_is_refused_with_its_cause() {
    let folder = Scratch::new();
    folder.assert_refused("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nl 1 2\nf 1 2 3\n", "no triangles");
    assert_eq!(
        folder.assert_refused("a.obj", "v 0 0 0\nv nan 0 0\n", "not a finite number").line(),
        Some(2)
    );
    folder.assert_refused("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n", "vertex \"9\"");
    folder.assert_refused("a.obj", "v 0 0 0\nv 1 0", "cut off");
    folder.assert_refused("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2", "cut off");
    folder.assert_refused(
        "a.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nsurf 0 1 0 1 1 2 3\n",
        "curved",
    );
    folder.assert_refused("a.fbx", FBX.replace("a: 0,3,2", "a: 0,30,2"), "damaged");
    folder.assert_refused("a.fbx", "version https://git-lfs.github.com/spec/v1\n", "Git LFS");
    folder.assert_refused("a.fbx", &FBX[..FBX.find("300,100").unwrap()], "cut off");
    folder.assert_refused("a.stl", &binary_stl()[..300], "says 12 triangles, and it holds 4");
    folder.assert_refused("a.stl", [&[0; 80][..], &[0xff; 4]].concat(), "4294967295 triangles");
    folder.assert_refused("a.stl", &text_stl()[..500], "cut off");
    assert_eq!(
        folder
            .assert_refused(
                "a.stl",
                text_stl().replacen("vertex 1 2 3", "vertex inf 2 3", 1),
                "finite"
            )
            .line(),
        Some(16)
    );
    folder.assert_refused("a.glb", &glb()[..1200], "cut off");

    let beside = gltf(Some("a.bin".to_owned()));
    folder.assert_refused("a.gltf", beside.to_string(), "a.bin is missing");
    folder.write("a.bin", [0; 100]);
    folder.assert_refused("a.gltf", beside.to_string(), "100 of its 432 bytes");
    folder.write("a.bin", floats([DVec3::NAN; 36]));
    folder.assert_refused("a.gltf", beside.to_string(), "not a finite number");
    folder.write("a.bin", floats(brick().concat()));
    for (place, value, cause) in [
        ("/nodes/0/children", json!([1, 0]), "its own ancestor"),
        ("/accessors/0/count", json!(4_000_000_000_u64), "limit of 2000000 triangles"),
        ("/accessors/0/count", json!(99), "past the end"),
        ("/extensionsRequired/0", json!("ACME_compression"), "ACME_compression"),
        ("/extensionsRequired/0", json!("ACME_displacement"), "requires ACME_displacement"),
    ] {
        let mut changed = beside.clone();
        *changed.pointer_mut(place).unwrap() = value;
        folder.assert_refused("a.gltf", changed.to_string(), cause);
    }
}

#[test]
fn a_faulty_facet_of_a_text_stl_is_refused_at_its_first_line() {
    let folder = Scratch::new();
    for (old, new, cause) in [
        ("outer loop", "outer", "`outer loop` was expected"),
        ("endloop", "vertex 0 0 0\nendloop", "`endloop` was expected"),
        ("vertex 0 0 0", "vertex 0 0", "`vertex x y z` was expected"),
        ("vertex 0 0 0", "vertex 0 0,5 0", "\"0,5\" is not a number"),
    ] {
        let error = folder.assert_refused("a.stl", text_stl().replacen(old, new, 1), cause);
        assert_eq!(error.line(), Some(2), "{error}");
    }
}

#[test]
fn text_meshes_read_alike_in_any_encoding_and_with_any_line_ends() {
    let folder = Scratch::new();
    let name = "Кирпичная стена";
    let files = [
        ("a.obj", models::obj(&[(name, brick())])),
        ("a.stl", text_stl().replacen("solid", &format!("solid {name}"), 1)),
        ("a.fbx", FBX.replace("::Box", &format!("::{name}"))),
    ];
    for (file, text) in files {
        let russian = encoding_rs::WINDOWS_1251.encode(&text).0.into_owned();
        for bytes in [russian, text.replace('\n', "\r").into_bytes()] {
            let link = open_geometry(&folder.write(file, bytes)).unwrap();
            let Ok(LinkedContent::Mesh(mesh)) = link.target() else { panic!() };
            assert_eq!((mesh.parts[0].name.as_str(), mesh.triangles.len()), (name, 12), "{file}");
        }
    }
}

#[test]
fn padding_and_a_foreign_comment_change_nothing_and_a_missing_end_is_noticed() {
    let folder = Scratch::new();
    let size = dvec3(1.0, 2.0, 3.0);
    assert_mesh(&folder.write("a.stl", [binary_stl(), vec![b' '; 100]].concat()), "Mesh", size);
    let obj = models::obj(&[("Tür", brick())]);
    assert_mesh(&folder.write("a.obj", [b"# Cr\xe9\xe9\n", obj.as_bytes()].concat()), "Tür", size);
    folder.assert_refused("a.fbx", FBX.trim_end().trim_end_matches('}'), "cut off");
}

#[test]
fn quantized_and_sparse_positions_are_read() {
    // Signed shorts padded to 8 bytes, where 32767 is 1; the brick's sides become 0.25, 0.5 and 0.75.
    let short = |value: f64| ((value / 4.0 * 32767.0).round() as i16).to_le_bytes();
    let mut bytes: Vec<u8> = brick()
        .concat()
        .iter()
        .flat_map(|point| point.extend(0.0).to_array().map(short))
        .flatten()
        .collect();
    let first: Vec<u8> = bytes.splice(..6, [9; 6]).collect();
    bytes.extend([&[0; 4][..], &first, &[0; 134]].concat());
    let folder = Scratch::new();
    let mut file = gltf(Some("a.bin".to_owned()));
    folder.write("a.bin", bytes);
    file["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file["bufferViews"] = json!([
        {"buffer": 0, "byteLength": 288, "byteStride": 8},
        {"buffer": 0, "byteOffset": 288, "byteLength": 10},
    ]);
    file["accessors"] = json!([{
        "bufferView": 0, "componentType": 5122, "normalized": true, "count": 36, "type": "VEC3",
        "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5125},
            "values": {"bufferView": 1, "byteOffset": 4}},
    }]);
    let link = open_geometry(&folder.write("a.gltf", file.to_string())).unwrap();
    let Ok(LinkedContent::Mesh(mesh @ Mesh { open_shells: 0, .. })) = link.target() else {
        panic!()
    };
    assert!(Import::default().size_of(mesh).abs_diff_eq(dvec3(1.0, 1.5, 1.0) / 4.0, 1e-4));
}

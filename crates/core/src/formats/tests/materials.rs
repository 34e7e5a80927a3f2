//! Materials as modelling programs write them.

use blastlab_geometry::{AlphaMode, SurfaceMaterial, Tint, WrapMode};
use glam::{Vec3, vec3};
use image::ImageFormat;
use serde_json::{Value, json};

use super::{
    images::obj_with,
    looks::{image, packed_gltf, with_mesh},
    *,
};

fn look_in(path: &Path) -> SurfaceMaterial {
    let mut look = None;
    with_mesh(path, |mesh| look = mesh.looks.get(1).cloned());
    look.unwrap()
}

#[test]
fn an_mtl_has_its_roughness_opacity_and_wrapping() {
    let folder = Scratch::new();
    folder.write("model/meshes/my paint.png", image(ImageFormat::Png, [1, 1], [9; 4]));
    let look = |statements: &str| look_in(&obj_with(&folder, &format!("Kd 1 1 1\n{statements}")));
    // Blender writes (1 − roughness)² × 1000.
    for (statements, roughness) in
        [("Ns 250", 0.5), ("Ns 0", 1.0), ("Ns 2000", 0.0), ("Ns 250\nPr 0.25", 0.25)]
    {
        assert_eq!(look(statements).roughness, roughness, "{statements}");
    }
    for (statements, opacity) in [("Tr 0.75", 0.25), ("d 0.5\nTr 0.75", 0.5), ("Tr 1", 1.0)] {
        let look = look(statements);
        assert_eq!((look.color.w, look.alpha == AlphaMode::Blend), (opacity, opacity < 1.0));
    }
    for (value, wrap) in [("on", WrapMode::Clamp), ("off", WrapMode::Repeat)] {
        let look = look(&format!("map_Kd -clamp {value} my paint.png"));
        assert_eq!(look.color_map.unwrap().wraps, [wrap; 2]);
    }
}

#[test]
fn material_names_keep_their_numbers_and_match_in_any_case() {
    let folder = Scratch::new();
    let mtl = "newmtl Material #1\nKd 1 0 0\nnewmtl Material #2 # the door\nKd 0 1 0\nnewmtl brick\nKd 0 0 1\n";
    folder.write("a.mtl", mtl);
    let faces = ["Material #1", "Material #2", "Brick", "None"]
        .map(|name| format!("usemtl {name}\nf 1 2 3\n"));
    let obj = format!("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n{}", faces.concat());
    with_mesh(&folder.write("a.obj", obj), |mesh| {
        assert_eq!(mesh.remarks, ["Its MTL file has no material called Brick, so brick is used"]);
        let looks = mesh.looks[1..4].iter().map(|look| (look.name.as_str(), look.color.truncate()));
        assert!(looks.eq([("Material #1", Vec3::X), ("Material #2", Vec3::Y), ("Brick", Vec3::Z)]));
    });
}

#[test]
fn an_fbx_from_blender_has_its_metalness_and_is_not_darkened_by_masks() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases/looks");
    assert_eq!(look_in(&folder.join("metal.fbx")).metallic, 1.0);
    with_mesh(&folder.join("mask-colours.fbx"), |mesh| {
        assert!(mesh.shadings.iter().all(|shading| shading.tints == [Tint::WHITE; 3]));
        assert!(mesh.remarks.iter().any(|remark| remark.contains("taken for masks")));
    });
}

/// The look of a glTF's `material`. The file's one texture has only this pixel.
fn gltf_look(material: Value, pixel: [u8; 4]) -> SurfaceMaterial {
    let folder = Scratch::new();
    let mut gltf = packed_gltf(&folder);
    gltf["materials"][0] = material;
    folder.write("a b.png", image(ImageFormat::Png, [1, 1], pixel));
    look_in(&folder.write("a.gltf", gltf.to_string()))
}

#[test]
fn specular_and_glossiness_become_metalness_and_roughness() {
    let look = |old: Value, pixel: [u8; 4]| {
        gltf_look(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": old } }), pixel)
    };
    let of_factors = |diffuse: Vec3, specular: Vec3| {
        let old = json!({
            "diffuseFactor": diffuse.extend(1.0), "specularFactor": specular, "glossinessFactor": 0.75,
        });
        look(old, [0; 4])
    };
    // Each is made from a known metalness and base colour, by glTF's own formulas.
    for (metallic, color) in
        [(1.0, vec3(1.0, 0.77, 0.34)), (0.0, vec3(0.5, 0.2, 0.1)), (0.5, Vec3::splat(0.6))]
    {
        let specular = Vec3::splat(0.04).lerp(color, metallic);
        let look = of_factors(
            color * 0.96 * (1.0 - metallic) / (1.0 - specular.max_element()).max(0.01),
            specular,
        );
        assert!((look.metallic - metallic).abs() < 1e-3 && look.roughness == 0.25, "{look:?}");
        assert!(look.color.truncate().distance(color) < 1e-3, "{look:?}");
    }

    // Gold, at a glossiness of 0.8 × 0.5.
    let old = json!({
        "diffuseFactor": [0, 0, 0, 1],
        "glossinessFactor": 0.5,
        "specularGlossinessTexture": { "index": 0 },
    });
    let gold = look(old, [255, 227, 157, 204]);
    assert_eq!((gold.metallic, gold.roughness, gold.color), (1.0, 1.0, glam::Vec4::ONE));
    assert_eq!(gold.metal_map.unwrap().texture.pixels.as_raw()[1..3], [153, 255]);
    assert_eq!(gold.color_map.unwrap().texture.pixels.as_raw()[..], [255, 227, 157, 255]);
}

#[test]
fn a_gltf_material_says_whether_it_is_double_sided() {
    assert!(gltf_look(json!({ "doubleSided": true }), [0; 4]).is_double_sided);
    assert!(!gltf_look(json!({}), [0; 4]).is_double_sided);
}

//! The textures, UVs and colours of an export.

use blastlab_geometry::{AlphaMode, Import, MaterialSlot};
use image::{Rgba, RgbaImage};

use super::*;

/// A tetrahedron whose U is its X, with a texture and vertex colours.
fn painted(folder: &Path) -> Case {
    RgbaImage::from_fn(4, 2, |x, y| Rgba([x as u8, y as u8, 0, 255]))
        .save(folder.join("paint.png"))
        .unwrap();
    std::fs::write(folder.join("a.mtl"), "newmtl Old paint!\nKd 1 1 1\nmap_Kd paint.png\n")
        .unwrap();
    let obj = "mtllib a.mtl
        v -1 0 -1 1 0 0\nv 1 0 -1 1 0 0\nv -1 2 -1 1 0 0\nv -1 0 1 1 0 0
        vt -1 0\nvt 1 0\nvt -1 2
        usemtl Old paint!
        f 1/1 3/3 2/2\nf 1/1 2/2 4/1\nf 1/1 4/1 3/3\nf 2/2 3/3 4/1\n";
    of_mesh(obj, "a.obj", folder)
}

#[test]
fn the_sources_texture_uvs_and_colours_come_back_from_a_glb_and_from_an_fbx() {
    let folder = tempfile::tempdir().unwrap();
    let case = painted(folder.path());
    let [glb, fbx] = ["b.glb", "b.fbx"].map(|name| folder.path().join(name));
    export(&case, &glb, PLAIN_GLB);
    export(&case, &fbx, Format::Fbx);
    let original = std::fs::read(folder.path().join("paint.png")).unwrap();
    std::fs::remove_file(folder.path().join("paint.png")).unwrap();

    let pieces = MeshAsset {
        file: open_geometry(&fbx).unwrap(),
        import: Import::default(),
        fracture: Fracture::new(Pattern::Voronoi, 1),
    };
    for asset in [reopened(&glb), pieces.build(1, &Progress::default()).unwrap()] {
        let number = asset.looks.iter().position(|look| look.name == "Old_paint").unwrap();
        let (_, image) = asset.looks[number].color_map.as_ref().unwrap().texture.encoded().unwrap();
        assert_eq!(image, original);
        assert!(
            asset
                .looks
                .iter()
                .any(|look| look.name == "Concrete_inside" && look.normal_map.is_some())
        );
        let mut area = 0.0;
        for surface in asset.support_chunks().iter().map(|chunk| &chunk.surface) {
            for polygon in surface
                .polygons
                .iter()
                .filter(|polygon| polygon.slot == MaterialSlot::Source(number as u32))
            {
                area += surface.face_of(polygon).area();
                for (corner, point) in
                    surface.corners_of(polygon).iter().zip(surface.points_of(polygon))
                {
                    assert!(corner.uv.as_dvec2().distance(glam::dvec2(point.x, point.z)) < 1e-3);
                    assert_eq!(corner.tint.color(), glam::vec4(1.0, 0.0, 0.0, 1.0));
                }
            }
        }
        assert!((area - (6.0 + 12_f64.sqrt())).abs() < 1e-3, "{area}");
    }
}

#[test]
fn glass_is_clear_and_each_material_has_an_outside_and_an_inside() {
    let case = shape(Shape::House, Pattern::Voronoi, 60);
    let asset = asset_of(&case);
    let setup = case.setup().unwrap();
    let materials = CaseScene::new(&case, &asset, &setup).scene.materials;
    assert_eq!(materials.len(), 8);
    let looks = materials.iter().map(|material| &material.look);
    let clear = looks.filter(|look| look.alpha == AlphaMode::Blend).map(|look| &look.name);
    assert_eq!(Vec::from_iter(clear), ["Glass_outside", "Glass_inside"]);
}

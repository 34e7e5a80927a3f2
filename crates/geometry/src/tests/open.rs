//! Open meshes that are more than a solid with a face missing: hulls, parapets, ribbons and cut-out cards.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles, dvec3};
use image::{ImageFormat, Rgba, RgbaImage};

use super::{meshes::assert_near, models::*, validator::assert_valid};
use crate::*;

/// The four upright sides of a box.
fn walls(min: [f64; 3], max: [f64; 3]) -> Soup {
    cuboid(min, max)[..8].to_vec()
}

/// A level rectangle that faces up.
fn floor(length: f64, depth: f64, height: f64) -> Soup {
    surface(1, |u, v| dvec3(length * u, depth * v, height))
}

/// The height of what is seen from above, near the middle.
fn height_in_the_middle(asset: &Asset) -> f64 {
    let down = Ray { origin: dvec3(0.013, 0.021, 50.0), direction: DVec3::NEG_Z };
    let hits = asset.support_chunks().iter().filter_map(|chunk| chunk.surface.cast(down));
    hits.map(|(distance, _)| 50.0 - distance).fold(0.0, f64::max)
}

#[test]
fn a_deck_stays_in_sight_over_a_solid_hull() {
    let hull = cuboid([0.0; 3], [6.0, 2.0, 2.0])[..10].to_vec();
    let deck = floor(6.0, 2.0, 1.0);
    let upper = walls([0.0, 0.0, 1.0], [6.0, 2.0, 2.0]);
    let boats = [
        vec![[hull.clone(), deck.clone()].concat()],
        vec![hull.clone(), deck.clone()],
        vec![inside_out(hull), deck.clone()],
        // The deck shares its corners with the sides.
        vec![[walls([0.0; 3], [6.0, 2.0, 1.0]), upper.clone(), deck].concat()],
        // A parapet on a closed building.
        vec![cuboid([0.0; 3], [6.0, 2.0, 1.0]), upper],
    ];
    for (number, parts) in boats.iter().enumerate() {
        let asset = cut(parts, Pattern::Voronoi, 10, 1);
        assert_valid(&asset);
        // 12 m³ below the deck, and above it walls of 6 cm.
        assert_near(asset.volume(), 12.0 + (12.0 - 5.88 * 1.88), 0.005);
        assert_near(height_in_the_middle(&asset), 1.0, 1e-6);
        assert_eq!(asset.piece_count(), 1, "boat {number}");
    }
}

#[test]
fn a_hole_with_no_deck_in_sight_is_still_capped() {
    let pillar = [cuboid([0.0; 3], [2.0, 2.0, 0.5]), walls([0.75, 0.75, 0.5], [1.25, 1.25, 3.5])];
    assert_near(cut(&pillar, Pattern::Voronoi, 10, 1).volume(), 2.0 + 0.75, 1e-4);
    let roof = cuboid([0.0, 0.0, 2.0], [6.0, 2.0, 2.5]);
    let roofed = [[walls([0.0; 3], [6.0, 2.0, 2.0]), floor(6.0, 2.0, 1.0)].concat(), roof];
    assert_near(cut(&roofed, Pattern::Voronoi, 10, 1).volume(), 30.0, 1e-4);
}

#[test]
fn a_ribbon_is_no_thicker_than_it_is_wide_unless_the_thickness_is_set() {
    let ribbon = surface(1, |u, v| dvec3(0.02 * u, 0.0, 1.0 + 9.0 * v));
    // The ribbon hangs from a corner of the sail.
    let sail = surface(1, |u, v| dvec3(-u, 0.0, v));
    let volume = |parts: &[Soup], thickness: Option<f64>| {
        let import = Import { thickness, ..Import::default() };
        let fracture = Fracture::new(Pattern::Voronoi, 4);
        fracture.of_mesh(&mesh(parts), &import, 1, &Progress::default()).unwrap().volume()
    };
    assert_near(volume(std::slice::from_ref(&ribbon), None), 9.0 * 0.02 * 0.02, 1e-3);
    assert_near(volume(std::slice::from_ref(&ribbon), Some(0.05)), 9.0 * 0.02 * 0.05, 1e-3);
    assert_near(volume(&[[sail, ribbon].concat()], None), 0.1 + 9.0 * 0.02 * 0.02, 1e-3);
}

/// A mesh whose texture is opaque below a height of 0.5 m, and clear from there to 1 m.
fn with_clear_top(soup: Soup, alpha: AlphaMode) -> Mesh {
    let pixels = RgbaImage::from_fn(64, 64, |_, y| Rgba([0, 255, 0, if y < 32 { 0 } else { 255 }]));
    let color_map = Some(Arc::new(Texture::new(pixels, ImageFormat::Png)).into());
    let mut mesh = mesh(&[soup]);
    let mut shadings = Vec::new();
    for triangle in &mut mesh.triangles {
        triangle.shading = Some(shadings.len() as u32);
        let uvs = Some(
            triangle
                .corners
                .map(|corner| corner.as_vec3().xz() + corner.as_vec3().yy() * glam::Vec2::X),
        );
        shadings.push(Shading {
            uvs,
            drawn_as: MaterialSlot::Source(0),
            ..Shading::flat(triangle.corners)
        });
    }
    mesh.shadings = shadings.into();
    mesh.looks = [SurfaceMaterial { color_map, alpha, ..SurfaceMaterial::plain("Leaf") }].into();
    mesh
}

#[test]
fn nothing_opaque_is_left_where_a_card_is_clear() {
    let card = surface(1, |u, v| dvec3(u, 0.0, v));
    // Without its texture, this ring would be a solid.
    for (soup, volume) in [(card, 0.01), (walls([0.0; 3], [1.0; 3]), 1.0 - 0.98 * 0.98)] {
        let fracture = Fracture { levels: 2, ..Fracture::new(Pattern::Voronoi, 6) };
        let mesh = with_clear_top(soup, AlphaMode::Mask(0.5));
        let asset = fracture.of_mesh(&mesh, &Import::default(), 1, &Progress::default()).unwrap();
        assert_valid(&asset);
        assert_near(asset.volume(), volume, 1e-3);
        let mut opaque_area = 0.0;
        for surface in asset.chunk_ids().map(|id| &asset.chunk(id).surface) {
            for polygon in &surface.polygons {
                let face = surface.face_of(polygon);
                if polygon.slot == MaterialSlot::Source(0) {
                    let mut corners = surface.corners_of(polygon).iter().zip(&face.corners);
                    assert!(
                        corners
                            .all(|(corner, point)| (f64::from(corner.uv.y) - point.z).abs() < 0.02)
                    );
                } else if face.corners.iter().any(|corner| corner.z > 0.5) {
                    opaque_area += face.area();
                }
            }
        }
        assert!(opaque_area < 1e-6, "{opaque_area} m²");
    }
}

#[test]
fn an_opaque_card_keeps_its_materials_cuts() {
    let mesh = with_clear_top(surface(1, |u, v| dvec3(u, 0.0, v)), AlphaMode::Opaque);
    let fracture = Fracture::new(Pattern::Voronoi, 6);
    let asset = fracture.of_mesh(&mesh, &Import::default(), 1, &Progress::default()).unwrap();
    let polygons = asset.support_chunks().iter().flat_map(|chunk| &chunk.surface.polygons);
    let cuts: Vec<&Polygon> = polygons.filter(|polygon| polygon.neighbour.is_some()).collect();
    assert!(!cuts.is_empty() && cuts.iter().all(|cut| cut.slot == MaterialSlot::Interior));
}

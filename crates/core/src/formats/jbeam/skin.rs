//! Finds the flexbodies' meshes in the vehicle's `.dae` files, and puts them in their places.
//!
//! A vehicle runs without its meshes, so no fault in them is more than a warning.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use blastlab_geometry::{Bounds, MaterialSlot, Shading, SkinKind, SkinMesh, VehicleSkin};
use glam::DAffine3;

use super::{
    files::{VehicleFile, VehicleFiles},
    flexbodies::Flexbody,
    materials::VehicleLooks,
    warnings::{VehicleWarnings, WarningKind},
};
use crate::{
    diagnostic::FileError,
    disk::has_extension,
    formats::collada::{self, ColladaObject},
};

/// The most triangles in all of a vehicle's meshes.
const MOST_TRIANGLES: usize = 1_000_000;
/// The most bytes of `.dae` files that are searched.
const MOST_BYTES: u64 = 512 << 20;
/// A mesh is misplaced if it reaches further from its nodes than this share of the vehicle's size.
const FURTHEST_FROM_NODES: f64 = 0.5;

/// `listing` has the files that were opened, and `folder` is the vehicle's own among them.
pub(super) fn read(
    flexbodies: &[Flexbody],
    mut files: VehicleFiles<'_>,
    listing: &[VehicleFile],
    folder: &Path,
    warnings: &VehicleWarnings,
) -> VehicleSkin {
    // A mod may bring meshes and materials for `common` too. The vehicle's own come first.
    let mut listing: Vec<&VehicleFile> = listing.iter().collect();
    listing.sort_by_key(|file| !file.path.starts_with(folder));
    let objects = find_objects(flexbodies, &mut files, &listing, warnings);
    let found: Vec<(&Flexbody, &ColladaObject)> = flexbodies
        .iter()
        .filter_map(|flexbody| Some((flexbody, objects.get(&flexbody.mesh)?)))
        .collect();
    if found.is_empty() {
        return VehicleSkin::default();
    }

    let all_nodes = flexbodies.iter().flat_map(|flexbody| flexbody.node_bounds.corners());
    let furthest = FURTHEST_FROM_NODES * Bounds::around(all_nodes).size().length();
    let signs = [false, true].map(|is_placed| sign_of_translations(&found, is_placed));
    let mut looks = VehicleLooks::new(files, &listing, warnings);
    let mut meshes = Vec::new();
    let mut misplaced = BTreeSet::new();
    let mut too_many = BTreeSet::new();
    let mut triangle_count = 0;
    for (flexbody, object) in found {
        let transform = placing(flexbody, object, signs[usize::from(flexbody.is_placed)]);
        if overhang(flexbody, object, transform) > furthest {
            misplaced.insert(&flexbody.mesh);
        } else if triangle_count + object.triangles.len() > MOST_TRIANGLES {
            too_many.insert(&flexbody.mesh);
        } else {
            triangle_count += object.triangles.len();
            meshes.extend(meshes_of(flexbody, object, transform, &mut looks));
        }
    }
    warnings.add_list("Meshes that lie far from their nodes, and are left out", misplaced);
    warnings.add_list(
        &format!("Meshes that are past the limit of {MOST_TRIANGLES} triangles, and are left out"),
        too_many,
    );
    VehicleSkin { meshes, looks: looks.finish() }
}

/// Reads `.dae` files until every flexbody has its object. Returns the objects by their names.
fn find_objects(
    flexbodies: &[Flexbody],
    files: &mut VehicleFiles<'_>,
    listing: &[&VehicleFile],
    warnings: &VehicleWarnings,
) -> HashMap<String, ColladaObject> {
    let mut missing: BTreeSet<&str> = flexbodies.iter().map(|flexbody| &*flexbody.mesh).collect();
    let mut objects = HashMap::new();
    let mut bytes_left = MOST_BYTES;
    let mut triangles_left = MOST_TRIANGLES;
    for file in listing.iter().filter(|file| has_extension(&file.path, "dae")) {
        if missing.is_empty() {
            break;
        }
        let mut read = || {
            bytes_left = bytes_left.checked_sub(file.size).ok_or_else(|| {
                let limit = MOST_BYTES >> 20;
                FileError::new(&file.path, format!("The meshes are past the limit of {limit} MiB"))
            })?;
            collada::read_objects(&files.read_text(file)?, &missing, triangles_left)
                .map_err(|fault| fault.in_file(&file.path))
        };
        match read() {
            Ok(found) => {
                for object in found {
                    missing.remove(&*object.name);
                    triangles_left -= object.triangles.len();
                    objects.insert(object.name.clone(), object);
                }
            }
            Err(fault) => warnings.add_left_out(WarningKind::BrokenFiles, &fault),
        }
    }
    warnings.add_list(
        "Meshes that are in none of the vehicle's .dae files, so that collision triangles and plain \
         wheels are drawn in their place",
        missing,
    );
    objects
}

/// From the object's vertices to the vehicle, with the object's own translation times `sign`.
fn placing(flexbody: &Flexbody, object: &ColladaObject, sign: f64) -> DAffine3 {
    let own = DAffine3 { translation: sign * object.transform.translation, ..object.transform };
    flexbody.transform * own
}

/// How far the object reaches out of the box of its nodes, in metres.
fn overhang(flexbody: &Flexbody, object: &ColladaObject, transform: DAffine3) -> f64 {
    let corners = object.bounds.corners().map(|corner| transform.transform_point3(corner));
    let distances = corners.map(|corner| {
        if corner.is_finite() { flexbody.node_bounds.distance_to(corner) } else { f64::INFINITY }
    });
    distances.fold(0.0, f64::max)
}

/// 1 if the objects' translations are to be added, as Collada says, or -1 if the meshes fit their
/// nodes better with them subtracted. BeamNG's own template cars need that, and nothing says when the
/// game does which. Rows with a `pos` and rows without one are judged apart.
fn sign_of_translations(found: &[(&Flexbody, &ColladaObject)], is_placed: bool) -> f64 {
    let misfit = |sign: f64| -> f64 {
        let alike = found.iter().filter(|(flexbody, _)| flexbody.is_placed == is_placed);
        let overhangs = alike
            .map(|(flexbody, object)| overhang(flexbody, object, placing(flexbody, object, sign)));
        overhangs.filter(|overhang| overhang.is_finite()).sum()
    };
    if misfit(-1.0) < misfit(1.0) { -1.0 } else { 1.0 }
}

/// The object in its place. Its glass is a mesh apart from the rest.
fn meshes_of(
    flexbody: &Flexbody,
    object: &ColladaObject,
    transform: DAffine3,
    looks: &mut VehicleLooks<'_>,
) -> impl Iterator<Item = SkinMesh> + use<> {
    let kind = match flexbody.wheel {
        Some(wheel) => SkinKind::Wheel(wheel),
        None if flexbody.mesh.to_lowercase().contains("bumper") => SkinKind::Bumper,
        None => SkinKind::Panel,
    };
    let mut rest = SkinMesh { kind, triangles: Vec::new() };
    let mut glass = SkinMesh { kind: SkinKind::Glass, triangles: Vec::new() };
    let are_windows: Vec<bool> = (object.materials.iter())
        .map(|material| kind == SkinKind::Panel && is_a_window(&flexbody.mesh, &material.name))
        .collect();
    let slots: Vec<u32> = (object.materials.iter().zip(&are_windows))
        .map(|(material, &is_a_window)| looks.slot_of(material, is_a_window))
        .collect();

    let for_normals = transform.matrix3.inverse().transpose();
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    for triangle in &object.triangles {
        let material = triangle.slot as usize;
        let slot = slots[material];
        let mut placed = Shading {
            slot,
            drawn_as: MaterialSlot::Source(slot),
            ..triangle.transformed(transform, for_normals)
        };
        if is_mirrored {
            placed.corners.reverse();
            placed.normals.reverse();
            placed.uvs = placed.uvs.map(|[a, b, c]| [c, b, a]);
        }
        let mesh = if are_windows[material] { &mut glass } else { &mut rest };
        mesh.triangles.push(placed);
    }
    [rest, glass].into_iter().filter(|mesh| !mesh.triangles.is_empty())
}

/// Tells a window by the names of its mesh and its material. Lamps and mirrors have glass too.
fn is_a_window(mesh: &str, material: &str) -> bool {
    const WINDOWS: [&str; 4] = ["glass", "window", "windscreen", "windshield"];
    const OTHERS: [&str; 8] =
        ["light", "lamp", "signal", "mirror", "gauge", "fiberglass", "frame", "trim"];
    // The rear window is what the trade calls a backlight.
    let names = format!("{mesh} {material}").to_lowercase().replace("backlight", "window");
    WINDOWS.iter().any(|word| names.contains(word))
        && !OTHERS.iter().any(|word| names.contains(word))
}

//! The scenarios and meshes that the benchmarks share.

mod fractured;

use std::{
    collections::HashMap,
    error::Error,
    f64::consts::TAU,
    fs,
    path::{Path, PathBuf},
};

use blastlab::{formats, material::Library, project::Scenario};
use glam::{DQuat, DVec3, dvec3};

#[allow(unused_imports, reason = "not every benchmark fractures")]
pub use self::fractured::Fractured;

pub type BenchResult<T = ()> = Result<T, Box<dyn Error>>;

/// The path of Keenan Crane's Spot, which is not part of the repository. `None` if it is not found.
pub fn spot_mesh() -> Option<PathBuf> {
    let data = std::env::var_os("BLASTLAB_TEST_DATA").unwrap_or("../shared/data".into());
    Path::new(&data).join("meshes/spot.obj").canonicalize().ok()
}

/// The library of the building and of [`mesh_scenario`].
pub fn library() -> BenchResult<Library> {
    Ok(formats::load_library("benches/building/materials.ron")?)
}

/// The scenario of a keep that loses an upper corner to a blast after a second.
pub fn building_text(chunks: u32) -> String {
    include_str!("../building/collapse.ron").replace("chunks: 10000", &format!("chunks: {chunks}"))
}

pub fn building(chunks: u32) -> BenchResult<Scenario> {
    parse_scenario(&building_text(chunks))
}

/// A scenario with no forces, for a mesh that is anchored at its base.
pub fn mesh_scenario(mesh: &Path, chunks: u32) -> BenchResult<Scenario> {
    parse_scenario(&format!(
        r#"(kind: "scenario", version: 1, duration: 1.0, seed: 1, family: (
            asset: Mesh(file: {mesh:?}, fracture: (chunks: {chunks})),
            anchors: (plane: (side: MinusZ)),
            parts: [(name: "Mesh", material: (name: "Masonry"), density: 2000.0)]))"#
    ))
}

fn parse_scenario(text: &str) -> BenchResult<Scenario> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("scenario.ron");
    fs::write(&file, text)?;
    Ok(formats::load_scenario(file)?)
}

/// A torus of 2 × `steps` × `steps` triangles.
pub fn torus(steps: u32) -> Vec<[DVec3; 3]> {
    let angle = |step: u32| TAU * f64::from(step % steps) / f64::from(steps);
    let point = |ring: u32, tube: u32| {
        DQuat::from_rotation_z(angle(ring))
            * dvec3(1.0 + angle(tube).cos() / 2.0, 0.0, angle(tube).sin() / 2.0)
    };
    let mut triangles = Vec::with_capacity(2 * (steps * steps) as usize);
    for ring in 0..steps {
        for tube in 0..steps {
            triangles.push([point(ring, tube), point(ring + 1, tube), point(ring + 1, tube + 1)]);
            triangles.push([point(ring, tube), point(ring + 1, tube + 1), point(ring, tube + 1)]);
        }
    }
    triangles
}

/// The text of an OBJ file, with an object for each part's triangles. Equal corners share a vertex.
pub fn obj_of(parts: &[Vec<[DVec3; 3]>]) -> String {
    let mut text = String::new();
    let mut vertex_numbers = HashMap::new();
    for (part, triangles) in parts.iter().enumerate() {
        text += &format!("o part{part}\n");
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| {
                let corner = corner.as_vec3();
                let next_number = vertex_numbers.len() + 1;
                *vertex_numbers.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                    text += &format!("v {} {} {}\n", corner.x, corner.y, corner.z);
                    next_number
                })
            });
            text += &format!("f {a} {b} {c}\n");
        }
    }
    text
}

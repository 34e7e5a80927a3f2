//! The scenarios that the benchmarks share.

mod fractured;

use std::{
    error::Error,
    f64::consts::TAU,
    fs,
    path::{Path, PathBuf},
};

use blastlab::{formats, material::Library, project::Scenario};
use glam::{DQuat, DVec3, dvec3};

#[allow(unused_imports, reason = "not every benchmark fractures")]
pub use self::fractured::Fractured;

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Keenan Crane's Spot, which is not part of the repository.
pub fn real_mesh() -> Option<PathBuf> {
    let data = std::env::var_os("BLASTLAB_TEST_DATA").unwrap_or("../shared/data".into());
    Path::new(&data).join("meshes/spot.obj").canonicalize().ok()
}

pub fn library() -> Outcome<Library> {
    Ok(formats::load_library("benches/building/materials.ron")?)
}

/// A keep that loses an upper corner to a blast after a second.
pub fn building_text(chunks: u32) -> String {
    include_str!("../building/collapse.ron").replace("chunks: 10000", &format!("chunks: {chunks}"))
}

pub fn building(chunks: u32) -> Outcome<Scenario> {
    parsed(&building_text(chunks))
}

/// Anchored at its base.
pub fn mesh_scenario(mesh: &Path, chunks: u32) -> Outcome<Scenario> {
    parsed(&format!(
        r#"(kind: "scenario", version: 1, duration: 1.0, seed: 1, family: (
            asset: Mesh(file: {mesh:?}, fracture: (chunks: {chunks})),
            anchors: (plane: (side: MinusZ)),
            parts: [(name: "Mesh", material: (name: "Masonry"), density: 2000.0)]))"#
    ))
}

fn parsed(text: &str) -> Outcome<Scenario> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("scenario.ron");
    fs::write(&file, text)?;
    Ok(formats::load_scenario(file)?)
}

/// Of twice the square of `steps` triangles.
pub fn torus(steps: u32) -> Vec<[DVec3; 3]> {
    let at = |round: u32, tube: u32| {
        let [round, tube] = [round, tube].map(|it| TAU * f64::from(it % steps) / f64::from(steps));
        DQuat::from_rotation_z(round) * dvec3(1.0 + tube.cos() / 2.0, 0.0, tube.sin() / 2.0)
    };
    let quads = (0..steps * steps).map(|it| (it / steps, it % steps));
    quads
        .flat_map(|(u, v)| {
            [[at(u, v), at(u + 1, v), at(u + 1, v + 1)], [at(u, v), at(u + 1, v + 1), at(u, v + 1)]]
        })
        .collect()
}

/// With an object for each part.
pub fn obj_of(parts: &[Vec<[DVec3; 3]>]) -> String {
    let (mut text, mut numbers) = (String::new(), std::collections::HashMap::new());
    for (part, triangles) in parts.iter().enumerate() {
        text += &format!("o part{part}\n");
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| {
                let (corner, next) = (corner.as_vec3(), numbers.len() + 1);
                *numbers.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                    text += &format!("v {} {} {}\n", corner.x, corner.y, corner.z);
                    next
                })
            });
            text += &format!("f {a} {b} {c}\n");
        }
    }
    text
}

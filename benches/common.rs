//! The scenarios that the benchmarks share.

use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use blastlab::{formats, material::Library, project::Scenario};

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
    include_str!("building/collapse.ron").replace("chunks: 10000", &format!("chunks: {chunks}"))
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

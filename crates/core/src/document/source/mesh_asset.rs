//! An asset that is cut from a mesh: its file, its import settings and its fracture settings.

use blastlab_geometry::{Anchors, Asset, Fracture, Import, Mesh, Progress};
use serde::{Deserialize, Serialize};

use super::{
    fracture_settings,
    link::{self, LocatedTextures},
};
use crate::{
    document::{Flaw, Parameter, PathStep},
    figures::rounded,
};

pub type Link = link::Link<LinkedContent>;
pub type Loaded = link::Loaded<LinkedContent>;

/// What a linked file holds.
#[derive(Debug)]
pub enum LinkedContent {
    Mesh(Mesh),
    Asset(Box<AssetFile>),
    /// A `.blast`, an exported `.glb` or a JBeam vehicle, with the names of its parts by id.
    Fractured(Asset, Vec<String>),
}

/// A mesh, and how it is stood up and cut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredMeshAsset", into = "StoredMeshAsset")]
pub struct MeshAsset {
    pub file: Link,
    pub import: Import,
    pub fracture: Fracture,
}

/// A [`MeshAsset`] as a document has it, with the link's textures as a field of their own.
#[derive(Serialize, Deserialize)]
#[serde(rename = "MeshAsset", deny_unknown_fields)]
struct StoredMeshAsset {
    file: Link,
    #[serde(default, skip_serializing_if = "LocatedTextures::is_empty")]
    textures: LocatedTextures,
    #[serde(default)]
    import: Import,
    fracture: Fracture,
}

impl From<StoredMeshAsset> for MeshAsset {
    fn from(StoredMeshAsset { file, textures, import, fracture }: StoredMeshAsset) -> Self {
        Self { file: Link { textures, ..file }, import, fracture }
    }
}

impl From<MeshAsset> for StoredMeshAsset {
    fn from(MeshAsset { file, import, fracture }: MeshAsset) -> Self {
        Self { textures: file.textures.clone(), file, import, fracture }
    }
}

/// What `blastlab fracture` writes: all that decides the chunks and bonds of a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct AssetFile {
    pub mesh: MeshAsset,
    pub seed: u64,
}

impl MeshAsset {
    pub const SIZE: Parameter = Parameter {
        key: "size",
        label: "Longest side",
        unit: "m",
        range: 0.001..=10_000.0,
        step: 0.02,
        help: "The real size. Files often have the wrong units, or none; compare it with the \
               figure, which is 1.8 m tall.",
    };
    pub const THICKNESS: Parameter = Parameter {
        key: "thickness",
        label: "Shell thickness",
        unit: "m",
        range: 1e-6..=1000.0,
        step: 0.001,
        help: "The thickness that is put behind surfaces which enclose nothing.",
    };

    pub const HOLLOW: Parameter = Parameter {
        key: "hollow",
        label: "The walls' thickness",
        help: "The thickness of the shell that is left of a solid, or is put behind a room's faces.",
        step: 0.002,
        ..Self::THICKNESS
    };
    /// The range of the walls' thickness, as shares of the longest side.
    const HOLLOW_SHARES: std::ops::RangeInclusive<f64> = 1e-4..=0.5;
    pub const BOND_DISTANCE: Parameter = Parameter {
        key: "bond_distance",
        label: "Bonding distance",
        range: 0.0..=1000.0,
        step: 0.0002,
        help: "Separate things that face each other across a gap of up to this width are bonded.",
        ..Self::THICKNESS
    };

    /// The mesh with the parts that the import settings give it, or why the file yields none.
    pub fn mesh(&self) -> Result<&Mesh, Flaw> {
        match self.file.target().map_err(|cause| Flaw::at("file", cause))? {
            LinkedContent::Mesh(mesh) => Ok(self.import.view_of(mesh)),
            LinkedContent::Fractured(..) => Err(Flaw::at(
                "file",
                format!(
                    "{} is fractured already; in a scenario, refer to it with `File`",
                    self.file.name()
                ),
            )),
            LinkedContent::Asset(_) => Err(Flaw::at(
                "file",
                format!("{} is not a mesh; refer to it with `File`", self.file.name()),
            )),
        }
    }

    /// The flaws of the settings, and of the file once it has been read.
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        if self.file.loaded.is_some() {
            flaws.extend(self.mesh().err());
        }
        for flaw in self.import_flaws() {
            flaws.push(flaw.inside(&[PathStep::Key("import")]));
        }
        for flaw in fracture_settings::flaws(&self.fracture) {
            flaws.push(flaw.inside(&[PathStep::Key("fracture")]));
        }
        flaws
    }

    fn import_flaws(&self) -> Vec<Flaw> {
        let import = &self.import;
        let mut flaws = Vec::new();
        for (parameter, setting) in [
            (Self::SIZE, import.size),
            (Self::THICKNESS, import.thickness),
            (Self::HOLLOW, import.hollow),
            (Self::BOND_DISTANCE, import.bond_distance),
        ] {
            if let Some(value) = setting {
                flaws.extend(parameter.check_number(value));
            }
        }
        if let (Some(up), Some(front)) = (import.up, import.front)
            && !up.is_across(front)
        {
            flaws.push(Flaw::at("front", "The front must be at a right angle to the up axis"));
        }
        if flaws.is_empty()
            && let Ok(mesh) = self.mesh()
        {
            flaws.extend(self.import_flaw_for(mesh));
        }
        flaws
    }

    /// The first import setting that is within its range, but does not suit this mesh.
    fn import_flaw_for(&self, mesh: &Mesh) -> Option<Flaw> {
        let import = &self.import;
        if !mesh.parts.iter().any(|part| import.keeps(part)) {
            return Some(Flaw::at("leave_out", "Every part of the mesh is left out"));
        }

        let longest = import.size_of(mesh).max_element();
        if import.size.is_none() && !Self::SIZE.range.contains(&longest) {
            let cause =
                format!("In its file's units the mesh is {longest:e} m long; set its real size");
            return Some(Flaw::at("size", cause));
        }
        if let Some(thickness) = import.thickness
            && !(Import::THINNEST..=1.0).contains(&(thickness / longest))
        {
            let least = rounded(Import::THINNEST * longest, 3);
            let most = rounded(longest, 3);
            let cause = format!("At this size the sheets must be from {least} to {most} m thick");
            return Some(Flaw::at("thickness", cause));
        }
        if let Some(hollow) = import.hollow
            && !Self::HOLLOW_SHARES.contains(&(hollow / longest))
        {
            let least = rounded(Self::HOLLOW_SHARES.start() * longest, 3);
            let most = rounded(Self::HOLLOW_SHARES.end() * longest, 3);
            let cause = format!("At this size the walls must be from {least} to {most} m thick");
            return Some(Flaw::at("hollow", cause));
        }
        if import.bond_distance.is_some_and(|distance| distance > longest / 10.0) {
            let cause =
                format!("At this size a bond can span up to {} m", rounded(longest / 10.0, 3));
            return Some(Flaw::at("bond_distance", cause));
        }
        None
    }

    /// Fractures the mesh, and anchors the asset at its base.
    pub fn build(&self, seed: u64, progress: &Progress) -> Result<Asset, Flaw> {
        if let Some(flaw) = self.flaws().into_iter().next() {
            return Err(flaw);
        }
        let asset = self.fracture.of_mesh(self.mesh()?, &self.import, seed, progress);
        let asset = asset.map_err(|error| Flaw::at("file", error.to_string()))?;
        Ok(Anchors::base().apply(&asset))
    }
}

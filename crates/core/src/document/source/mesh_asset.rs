use blastlab_geometry::{Anchors, Asset, Fracture, Import, Mesh, Progress};
use serde::{Deserialize, Serialize};

use super::link::{self, LocatedTextures};
use crate::{
    document::{Flaw, Parameter, Step},
    figures::rounded,
};

pub type Link = link::Link<Target>;
pub type Loaded = link::Loaded<Target>;

/// What a linked file holds.
#[derive(Debug)]
pub enum Target {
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
        help: "The real size. Files often have the wrong units, or none; compare it with the figure, which is 1.8 m tall.",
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
    /// As shares of the longest side.
    const HOLLOW_SHARES: std::ops::RangeInclusive<f64> = 1e-4..=0.5;
    pub const BOND_DISTANCE: Parameter = Parameter {
        key: "bond_distance",
        label: "Bonding distance",
        range: 0.0..=1000.0,
        step: 0.0002,
        help: "Separate things that face each other across a gap of up to this width are bonded.",
        ..Self::THICKNESS
    };

    pub fn mesh(&self) -> Result<&Mesh, Flaw> {
        match self.file.target().map_err(|cause| Flaw::at("file", cause))? {
            Target::Mesh(mesh) => Ok(self.import.view_of(mesh)),
            Target::Fractured(..) => Err(Flaw::at(
                "file",
                format!(
                    "{} is fractured already; in a scenario, refer to it with `File`",
                    self.file.name()
                ),
            )),
            Target::Asset(_) => Err(Flaw::at(
                "file",
                format!("{} is not a mesh; refer to it with `File`", self.file.name()),
            )),
        }
    }

    /// The flaws of the settings, and of the file once it has been read.
    pub fn flaws(&self) -> Vec<Flaw> {
        let Import { size, up, front, thickness, hollow, bond_distance, .. } = self.import;
        let mut flaws: Vec<Flaw> =
            size.and_then(|it| Self::SIZE.check_number(it)).into_iter().collect();
        flaws.extend(thickness.and_then(|it| Self::THICKNESS.check_number(it)));
        flaws.extend(hollow.and_then(|it| Self::HOLLOW.check_number(it)));
        flaws.extend(bond_distance.and_then(|it| Self::BOND_DISTANCE.check_number(it)));
        if up.zip(front).is_some_and(|(up, front)| !up.is_across(front)) {
            flaws.push(Flaw::at("front", "The front must be at a right angle to the up axis"));
        }
        if let (Ok(mesh), true) = (self.mesh(), flaws.is_empty()) {
            let longest = self.import.size_of(mesh).max_element();
            if !mesh.parts.iter().any(|part| self.import.keeps(part)) {
                flaws.push(Flaw::at("leave_out", "Every part of the mesh is left out"));
            } else if size.is_none() && !Self::SIZE.range.contains(&longest) {
                flaws.push(Flaw::at(
                    "size",
                    format!(
                        "In its file's units the mesh is {longest:e} m long; set its real size"
                    ),
                ));
            } else if thickness
                .is_some_and(|it| !(Import::THINNEST..=1.0).contains(&(it / longest)))
            {
                let [least, most] = [Import::THINNEST * longest, longest].map(|it| rounded(it, 3));
                flaws.push(Flaw::at(
                    "thickness",
                    format!("At this size the sheets must be from {least} to {most} m thick"),
                ));
            } else if hollow.is_some_and(|it| !Self::HOLLOW_SHARES.contains(&(it / longest))) {
                let [least, most] = [Self::HOLLOW_SHARES.start(), Self::HOLLOW_SHARES.end()]
                    .map(|it| rounded(it * longest, 3));
                flaws.push(Flaw::at(
                    "hollow",
                    format!("At this size the walls must be from {least} to {most} m thick"),
                ));
            } else if bond_distance.is_some_and(|it| it > longest / 10.0) {
                let most = rounded(longest / 10.0, 3);
                flaws.push(Flaw::at(
                    "bond_distance",
                    format!("At this size a bond can span up to {most} m"),
                ));
            }
        }
        let flaws = flaws.into_iter().map(|flaw| flaw.inside(&[Step::Key("import")]));
        let fracture = super::fracture_settings::flaws(&self.fracture)
            .into_iter()
            .map(|flaw| flaw.inside(&[Step::Key("fracture")]));
        let unreadable = self.mesh().err().filter(|_| self.file.loaded.is_some());
        unreadable.into_iter().chain(flaws).chain(fracture).collect()
    }

    pub fn build(&self, seed: u64, progress: &Progress) -> Result<Asset, Flaw> {
        self.flaws().into_iter().next().map_or(Ok(()), Err)?;
        let asset = self.fracture.of_mesh(self.mesh()?, &self.import, seed, progress);
        let asset = asset.map_err(|error| Flaw::at("file", error.to_string()))?;
        Ok(Anchors::base().apply(&asset))
    }
}

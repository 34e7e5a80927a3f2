//! Where an asset's chunks come from.

pub mod fracture_settings;
mod link;
mod mesh_asset;

use std::path::PathBuf;

use blastlab_geometry::{Asset, AuthoredVehicle, BuiltIn, Fracture, Import, Pattern, Progress};
use blastlab_runtime::PartId;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Flaw, Parameter, ParameterValue};
use crate::disk::Stamp;

pub use mesh_asset::{AssetFile, Link, LinkedContent, MeshAsset};

pub(crate) use link::LocatedTextures;
pub(crate) use mesh_asset::Loaded;

/// What an asset is made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum AssetSource {
    BuiltIn(BuiltIn),
    Mesh(MeshAsset),
    /// An asset that is fractured already, so the scenario's seed plays no part.
    File {
        file: Link,
    },
}

impl AssetSource {
    pub const SIZE: Parameter = Parameter {
        key: "size",
        label: "Size",
        unit: "m",
        range: BuiltIn::SIDE,
        step: 0.02,
        help: "Length (X), depth (Y) and height (Z).",
    };

    /// The source for a file that has been read. If both the file and `former` are meshes, the new
    /// one keeps the former's import and fracture settings.
    pub fn of_file(file: Link, former: &Self) -> Self {
        const USUAL_CHUNKS: u32 = 150;
        match (file.target(), former) {
            (Ok(LinkedContent::Mesh(_)), Self::Mesh(former)) => {
                Self::Mesh(MeshAsset { file, ..former.clone() })
            }
            (Ok(LinkedContent::Mesh(mesh)), _) => {
                let chunks = mesh.piece_count().map_or(USUAL_CHUNKS, |pieces| pieces as u32);
                let fracture = Fracture::new(Pattern::Voronoi, chunks);
                Self::Mesh(MeshAsset { file, import: Import::default(), fracture })
            }
            _ => Self::File { file },
        }
    }

    /// The name of the source's file or shape.
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(built_in) => built_in.shape.label().to_owned(),
            Self::Mesh(MeshAsset { file, .. }) | Self::File { file } => file.name(),
        }
    }

    pub fn link(&self) -> Option<&Link> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Mesh(MeshAsset { file, .. }) | Self::File { file } => Some(file),
        }
    }

    pub fn link_mut(&mut self) -> Option<&mut Link> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Mesh(MeshAsset { file, .. }) | Self::File { file } => Some(file),
        }
    }

    /// Whether the chunks come as they are in the file, so that no seed changes them.
    pub fn is_prefractured(&self) -> bool {
        matches!(self.link().map(Link::target), Some(Ok(LinkedContent::Fractured(..))))
    }

    /// The nodes and beams of a JBeam vehicle.
    pub fn jbeam_vehicle(&self) -> Option<&AuthoredVehicle> {
        match self.link()?.target() {
            Ok(LinkedContent::Fractured(asset, _)) => asset.jbeam_vehicle(),
            _ => None,
        }
    }

    /// The mesh that the asset is cut from, directly or by way of an asset file.
    pub fn mesh_asset(&self) -> Option<&MeshAsset> {
        match (self, self.link()?.target()) {
            (Self::Mesh(asset), _) => Some(asset),
            (_, Ok(LinkedContent::Asset(file))) => Some(&file.mesh),
            _ => None,
        }
    }

    /// The names of the asset's parts, indexed by [`PartId`]. There are none while its file cannot
    /// be read.
    pub fn part_names(&self) -> Vec<&str> {
        match self {
            Self::BuiltIn(built_in) => {
                built_in.shape.parts().iter().map(|part| part.name).collect()
            }
            Self::File { file } if let Ok(LinkedContent::Fractured(_, parts)) = file.target() => {
                parts.iter().map(String::as_str).collect()
            }
            _ => {
                let mesh = self.mesh_asset().and_then(|asset| asset.mesh().ok());
                mesh.iter().flat_map(|mesh| &mesh.parts).map(|part| part.name.as_str()).collect()
            }
        }
    }

    pub fn part_name(&self, part: PartId) -> &str {
        self.part_names().get(part.index()).copied().unwrap_or("A part")
    }

    /// Names the source and its settings in a few words.
    pub fn summary(&self) -> String {
        let cut =
            |fracture: &Fracture| format!("{} × {}", fracture.chunks, fracture.pattern.label());
        match self {
            Self::BuiltIn(shape) => {
                format!("{} {}, {}", shape.shape.label(), shape.size, cut(&shape.fracture()))
            }
            Self::Mesh(MeshAsset { file, import, fracture }) => {
                format!(
                    "{}{}, {}",
                    file.name(),
                    import.size.map(|size| format!(" at {size} m")).unwrap_or_default(),
                    cut(fracture)
                )
            }
            Self::File { file } => file.name(),
        }
    }

    /// The fracture settings. `None` if they are in a file, and not up to the scenario.
    pub fn fracture(&self) -> Option<Fracture> {
        match self {
            Self::BuiltIn(shape) => Some(shape.fracture()),
            Self::Mesh(asset) => Some(asset.fracture.clone()),
            Self::File { .. } => None,
        }
    }

    pub fn set_fracture(&mut self, fracture: Fracture) {
        match self {
            Self::BuiltIn(shape) => {
                shape.pattern = fracture.pattern;
                shape.chunks = fracture.chunks;
                shape.focus = fracture.focus;
                shape.levels = fracture.levels;
            }
            Self::Mesh(asset) => asset.fracture = fracture,
            Self::File { .. } => {}
        }
    }

    /// The asset's length, depth and height in metres. `None` while its file cannot be read.
    pub(super) fn size(&self) -> Option<DVec3> {
        if let Self::BuiltIn(built_in) = self {
            return Some(built_in.size);
        }
        if let Ok(LinkedContent::Fractured(asset, _)) = self.link()?.target() {
            return Some(asset.bounds().size());
        }
        let asset = self.mesh_asset()?;
        Some(asset.import.size_of(asset.mesh().ok()?))
    }

    /// How many chunks are asked for. `None` for an asset that is fractured already.
    pub fn wanted_chunks(&self) -> Option<u32> {
        match self {
            Self::BuiltIn(built_in) => Some(built_in.chunks),
            _ => Some(self.mesh_asset()?.fracture.chunks),
        }
    }

    pub(super) fn flaws(&self) -> Vec<Flaw> {
        match self {
            Self::BuiltIn(built_in) => {
                let mut flaws = Vec::from_iter(Self::size_flaw(built_in.size));
                flaws.extend(fracture_settings::flaws(&built_in.fracture()));
                flaws
            }
            Self::Mesh(asset) => asset.flaws(),
            Self::File { file } => Vec::from_iter(Self::file_flaw(file)),
        }
    }

    fn size_flaw(mut size: DVec3) -> Option<Flaw> {
        if let Some(flaw) = Self::SIZE.check(&ParameterValue::Point(&mut size)) {
            return Some(flaw);
        }
        if size.max_element() > BuiltIn::MAX_ASPECT * size.min_element() {
            let cause =
                format!("The longest side is more than {} times the shortest", BuiltIn::MAX_ASPECT);
            return Some(Flaw::at("size", cause));
        }
        None
    }

    /// What is wrong with the file of a [`Self::File`]. Nothing is, until it has been read.
    fn file_flaw(file: &Link) -> Option<Flaw> {
        let cause = match &file.loaded.as_ref()?.target {
            Ok(LinkedContent::Mesh(_)) => {
                format!("{} is a mesh; refer to it with `Mesh`", file.name())
            }
            Ok(LinkedContent::Asset(asset)) => {
                format!("{}: {}", file.name(), asset.mesh.flaws().pop()?)
            }
            Ok(LinkedContent::Fractured(..)) => return None,
            Err(error) => error.to_string(),
        };
        Some(Flaw::at("file", cause))
    }
}

/// All that decides an asset's chunks and the bonds between them.
#[derive(Clone, Debug)]
pub struct AssetRecipe {
    pub source: AssetSource,
    pub(super) seed: u64,
}

impl AssetRecipe {
    /// Fractures the asset, with the anchors that it comes with, or says why it cannot be.
    pub fn build(&self, progress: &Progress) -> Result<Asset, Flaw> {
        if let Some(flaw) = self.source.flaws().into_iter().next() {
            return Err(flaw);
        }
        match &self.source {
            AssetSource::BuiltIn(shape) => shape
                .build(self.seed, progress)
                .map_err(|error| Flaw::at("shape", error.to_string())),
            AssetSource::Mesh(asset) => asset.build(self.seed, progress),
            AssetSource::File { file } => {
                match file.target().map_err(|cause| Flaw::at("file", cause))? {
                    LinkedContent::Asset(file) => file.mesh.build(file.seed, progress),
                    LinkedContent::Fractured(asset, _) => Ok(asset.clone()),
                    LinkedContent::Mesh(_) => {
                        Err(Flaw::at("file", "A mesh needs fracture settings"))
                    }
                }
            }
        }
    }

    /// The files that the source was read from, each with the stamp that it had then.
    fn files(&self) -> Option<&[(PathBuf, Stamp)]> {
        Some(&self.source.link()?.loaded.as_ref()?.files)
    }
}

impl PartialEq for AssetRecipe {
    /// Unlike documents, recipes differ once one of their files has changed.
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.seed == other.seed && self.files() == other.files()
    }
}

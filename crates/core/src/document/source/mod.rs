//! Where an asset's chunks come from.

pub mod fracture_settings;
mod link;
mod mesh_asset;

use blastlab_geometry::{Asset, Authored, BuiltIn, Fracture, Import, PartId, Pattern, Progress};
use serde::{Deserialize, Serialize};

use super::{Flaw, Parameter, Slot};

pub use mesh_asset::{AssetFile, Link, MeshAsset, Target};

pub(crate) use link::LocatedTextures;
pub(crate) use mesh_asset::Loaded;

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

    /// The source for a file that has been read. A mesh is cut as `former` is, if that is a mesh too.
    pub fn of_file(file: Link, former: &Self) -> Self {
        const USUAL_CHUNKS: u32 = 150;
        match (file.target(), former) {
            (Ok(Target::Mesh(_)), Self::Mesh(former)) => {
                Self::Mesh(MeshAsset { file, ..former.clone() })
            }
            (Ok(Target::Mesh(mesh)), _) => {
                let chunks = mesh.piece_count().map_or(USUAL_CHUNKS, |it| it as u32);
                let fracture = Fracture::new(Pattern::Voronoi, chunks);
                Self::Mesh(MeshAsset { file, import: Import::default(), fracture })
            }
            _ => Self::File { file },
        }
    }

    /// That of its file or its shape.
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(it) => it.shape.label().to_owned(),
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

    /// Whether its chunks come as they are in its file, so that no seed changes them.
    pub fn is_authored(&self) -> bool {
        matches!(self.link().map(Link::target), Some(Ok(Target::Fractured(..))))
    }

    /// The nodes and beams of a JBeam vehicle.
    pub fn authored(&self) -> Option<&Authored> {
        match self.link()?.target() {
            Ok(Target::Fractured(asset, _)) => asset.authored(),
            _ => None,
        }
    }

    /// The mesh that it is cut from, directly or by way of an asset file.
    pub fn mesh_asset(&self) -> Option<&MeshAsset> {
        match (self, self.link()?.target()) {
            (Self::Mesh(asset), _) => Some(asset),
            (_, Ok(Target::Asset(file))) => Some(&file.mesh),
            _ => None,
        }
    }

    /// By part id. There are none while a file cannot be read.
    pub fn part_names(&self) -> Vec<&str> {
        match self {
            Self::BuiltIn(recipe) => recipe.shape.parts().iter().map(|part| part.name).collect(),
            Self::File { file } if let Ok(Target::Fractured(_, parts)) = file.target() => {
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

    /// How it is cut, if that is up to the scenario.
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
                Fracture {
                    pattern: shape.pattern,
                    chunks: shape.chunks,
                    focus: shape.focus,
                    levels: shape.levels,
                    ..
                } = fracture;
            }
            Self::Mesh(asset) => asset.fracture = fracture,
            Self::File { .. } => {}
        }
    }

    /// How many chunks are asked for, if that is up to the scenario.
    pub fn wanted_chunks(&self) -> Option<u32> {
        match self {
            Self::BuiltIn(recipe) => Some(recipe.chunks),
            _ => Some(self.mesh_asset()?.fracture.chunks),
        }
    }

    pub(super) fn flaws(&self) -> Vec<Flaw> {
        match self {
            Self::BuiltIn(recipe) => {
                let size = Self::SIZE.check(&Slot::Point(&mut { recipe.size }));
                let is_slender =
                    recipe.size.max_element() > BuiltIn::MOST_SLENDER * recipe.size.min_element();
                let cause = || {
                    format!(
                        "The longest side is more than {} times the shortest",
                        BuiltIn::MOST_SLENDER
                    )
                };
                let size = size.or_else(|| is_slender.then(|| Flaw::at("size", cause())));
                size.into_iter().chain(fracture_settings::flaws(&recipe.fracture())).collect()
            }
            Self::Mesh(asset) => asset.flaws(),
            Self::File { file } if file.loaded.is_none() => Vec::new(),
            Self::File { file } => {
                let cause = match file.target() {
                    Ok(Target::Mesh(_)) => {
                        Some(format!("{} is a mesh; refer to it with `Mesh`", file.name()))
                    }
                    Ok(Target::Asset(asset)) => {
                        asset.mesh.flaws().pop().map(|flaw| format!("{}: {flaw}", file.name()))
                    }
                    Ok(Target::Fractured(..)) => None,
                    Err(cause) => Some(cause),
                };
                cause.map(|cause| Flaw::at("file", cause)).into_iter().collect()
            }
        }
    }
}

/// All that decides an asset's chunks and the bonds between them.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub source: AssetSource,
    pub(super) seed: u64,
}

impl Recipe {
    /// Fractures the asset, with the anchors that it comes with, or says why it cannot be.
    pub fn build(&self, progress: &Progress) -> Result<Asset, Flaw> {
        self.source.flaws().into_iter().next().map_or(Ok(()), Err)?;
        match &self.source {
            AssetSource::BuiltIn(shape) => shape
                .build(self.seed, progress)
                .map_err(|error| Flaw::at("shape", error.to_string())),
            AssetSource::Mesh(asset) => asset.build(self.seed, progress),
            AssetSource::File { file } => {
                match file.target().map_err(|cause| Flaw::at("file", cause))? {
                    Target::Asset(file) => file.mesh.build(file.seed, progress),
                    Target::Fractured(asset, _) => Ok(asset.clone()),
                    Target::Mesh(_) => Err(Flaw::at("file", "A mesh needs fracture settings")),
                }
            }
        }
    }
}

impl PartialEq for Recipe {
    /// Unlike documents, recipes differ once a file of theirs has changed.
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| Some(&it.source.link()?.loaded.as_ref()?.files));
        (&self.source, self.seed, own) == (&other.source, other.seed, others)
    }
}

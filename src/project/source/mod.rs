//! Where an asset's chunks come from.

mod link;

use serde::{Deserialize, Serialize};

use super::{Flaw, Parameter, Slot, Step};
#[cfg(any(feature = "gui", test))]
use crate::asset::Pattern;
use crate::{
    asset::{Anchors, Asset, BuiltIn, Fracture, Import, Mesh, PartId},
    figures::rounded,
    progress::Progress,
};

pub(crate) use self::link::{Link, Loaded, Stamp, Target};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum AssetSource {
    BuiltIn(BuiltIn),
    Mesh(MeshAsset),
    /// An asset that is fractured already, so the scenario's seed plays no part.
    File {
        file: Link,
    },
}

/// A mesh, and how it is stood up and cut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MeshAsset {
    pub file: Link,
    #[serde(default)]
    pub import: Import,
    pub fracture: Fracture,
}

/// What `blastlab fracture` writes: all that decides the chunks and bonds of a mesh.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AssetFile {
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
        label: "Sheets",
        unit: "m",
        range: 1e-6..=1000.0,
        step: 0.001,
        help: "The thickness that is put behind surfaces which enclose nothing.",
    };

    pub fn mesh(&self) -> Result<&Mesh, Flaw> {
        match self.file.target().map_err(|cause| Flaw::at("file", cause))? {
            Target::Mesh(mesh) => Ok(if self.import.is_plain { mesh.plain() } else { mesh }),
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

    /// Whether it is read as in format version 1, and would be another asset if it were not.
    #[cfg(any(feature = "gui", test))]
    pub fn is_held_back(&self) -> bool {
        self.import.is_plain
            && matches!(self.file.target(), Ok(Target::Mesh(it)) if it.follows_conventions())
    }

    /// The flaws of the settings, and of the file once it has been read.
    pub fn flaws(&self) -> Vec<Flaw> {
        let Import { size, up, front, thickness, .. } = self.import;
        let mut flaws: Vec<Flaw> =
            size.and_then(|it| Self::SIZE.check_number(it)).into_iter().collect();
        flaws.extend(thickness.and_then(|it| Self::THICKNESS.check_number(it)));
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
            }
        }
        let flaws = flaws.into_iter().map(|flaw| flaw.inside(&[Step::Key("import")]));
        let fracture = fracture_flaws(&self.fracture)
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

fn fracture_flaws(fracture: &Fracture) -> Vec<Flaw> {
    let focus = AssetSource::FOCUS.check(&Slot::Point(&mut { fracture.focus }));
    AssetSource::CHUNKS.check_number(fracture.chunks.into()).into_iter().chain(focus).collect()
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
    pub const CHUNKS: Parameter = Parameter {
        key: "chunks",
        label: "Chunks",
        unit: "",
        range: *BuiltIn::CHUNKS.start() as f64..=*BuiltIn::CHUNKS.end() as f64,
        step: 2.0,
        help: "How many chunks to aim for. More chunks share the load over more bonds, and take \
               longer to simulate.",
    };
    pub const FOCUS: Parameter = Parameter {
        key: "focus",
        label: "Focus",
        unit: "",
        range: 0.0..=1.0,
        step: 0.005,
        help: "Where the chunks are smallest, as shares of the length, depth and height.",
    };

    /// The source for a file that has been read. A mesh is cut as `former` is, if that is a mesh too.
    #[cfg(any(feature = "gui", test))]
    pub fn of_file(file: Link, former: &Self) -> Self {
        const USUAL_CHUNKS: u32 = 150;
        match (file.target(), former) {
            (Ok(Target::Mesh(_)), Self::Mesh(former)) => {
                let import = Import {
                    is_plain: former.import.is_plain && file == former.file,
                    ..former.import.clone()
                };
                Self::Mesh(MeshAsset { file, import, fracture: former.fracture.clone() })
            }
            (Ok(Target::Mesh(_)), _) => {
                let fracture = Fracture::new(Pattern::Voronoi, USUAL_CHUNKS);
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
    #[cfg(any(feature = "gui", test))]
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
                Fracture { pattern: shape.pattern, chunks: shape.chunks, focus: shape.focus } =
                    fracture;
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
                size.into_iter().chain(fracture_flaws(&recipe.fracture())).collect()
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
pub(crate) struct Recipe {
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

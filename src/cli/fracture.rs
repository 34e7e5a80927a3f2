//! `blastlab fracture`: cuts a mesh into chunks and bonds, and writes the asset file.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{FileError, correction, nearest_name},
    disk::{OutputOwner, Transaction},
    document::{AssetFile, AssetSource, Flaw, MeshAsset},
    formats::{self, FileKind},
    project::{OutputGuard, Savable, open_geometry},
    report::json::FractureJson,
};
use blastlab_geometry::{Axis, Fracture, Import, PartCut, PartsFrom, Pattern};
use clap::ValueEnum;
use glam::DVec3;

use super::{
    description::describe_asset_file,
    output::{CommandError, ExitStatus, print, print_json},
    writing::{ReplaceFlag, commit},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A glTF, GLB, FBX, OBJ or STL file
    mesh: PathBuf,
    /// How many chunks to aim for
    #[arg(long, value_name = "N")]
    chunks: u32,
    /// Picks one of the ways to cut it
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The longest side [default: the file's own scale]
    #[arg(long, value_name = "METRES")]
    size: Option<f64>,
    #[arg(long, default_value = "voronoi", ignore_case = true)]
    pattern: PatternFlag,
    /// The centre of a clustered or radial pattern, as shares of the length, depth and height
    #[arg(long, value_name = "X,Y,Z", default_value = "0.5,0.5,0.5", value_parser = parse_point)]
    focus: DVec3,
    /// The file's axis that points up, such as y or -z [default: as the file or its format has it]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = parse_axis)]
    up: Option<Axis>,
    /// The file's axis that points to the front
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = parse_axis)]
    front: Option<Axis>,
    /// The thickness of single sheets [default: 1 % of the longest side]
    #[arg(long, value_name = "METRES")]
    thickness: Option<f64>,
    /// Make a building or a room a shell of this thickness
    #[arg(long, value_name = "METRES")]
    hollow: Option<f64>,
    /// With 2, each chunk can fall into about five smaller ones
    #[arg(long, value_name = "N", default_value_t = 1)]
    levels: u32,
    /// The widest gap across which separate things are bonded [default: a hairline, or what fracture tools leave]
    #[arg(long, value_name = "METRES")]
    bond_distance: Option<f64>,
    /// What the asset's parts are
    #[arg(long, ignore_case = true, default_value = "objects")]
    parts_from: PartsFromFlag,
    /// How one part is cut, as in Pane=radial, Pane=radial:30 for 30 % of the chunks, Door=whole or Base=unbreakable
    #[arg(long, value_name = "PART=CUT", value_parser = parse_part_cut)]
    part: Vec<(String, PartCut)>,
    /// A part that is not to be in the asset
    #[arg(long, value_name = "PART")]
    leave_out: Vec<String>,
    /// A part that is to be in the asset, although it is hidden, a collision mesh or a lower level of detail
    #[arg(long, value_name = "PART")]
    keep: Vec<String>,
    /// The asset file to write
    #[arg(short, long, value_name = "ASSET.ron")]
    output: PathBuf,
    #[command(flatten)]
    replace: ReplaceFlag,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum, strum::VariantNames)]
#[value(rename_all = "verbatim")]
enum PatternFlag {
    Voronoi,
    Clustered,
    Radial,
    Splinters,
    Slices,
    Bricks,
}

impl From<PatternFlag> for Pattern {
    fn from(flag: PatternFlag) -> Self {
        match flag {
            PatternFlag::Voronoi => Self::Voronoi,
            PatternFlag::Clustered => Self::Clustered,
            PatternFlag::Radial => Self::Radial,
            PatternFlag::Splinters => Self::Splinters,
            PatternFlag::Slices => Self::Slices,
            PatternFlag::Bricks => Self::Bricks,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum PartsFromFlag {
    Objects,
    /// The file's material slots
    Slots,
}

impl From<PartsFromFlag> for PartsFrom {
    fn from(flag: PartsFromFlag) -> Self {
        match flag {
            PartsFromFlag::Objects => Self::Objects,
            PartsFromFlag::Slots => Self::Slots,
        }
    }
}

impl Arguments {
    fn import(&self) -> Import {
        Import {
            size: self.size,
            up: self.up,
            front: self.front,
            thickness: self.thickness,
            hollow: self.hollow,
            bond_distance: self.bond_distance,
            parts_from: self.parts_from.into(),
            leave_out: self.leave_out.clone(),
            keep: self.keep.clone(),
            ..Import::default()
        }
    }

    fn fracture(&self) -> Fracture {
        Fracture {
            pattern: self.pattern.into(),
            chunks: self.chunks,
            focus: self.focus,
            levels: self.levels,
            parts: self.part.iter().cloned().collect(),
        }
    }
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let path = &arguments.mesh;
    if !formats::is_mesh(path) {
        let cause = "This is no mesh; give a .gltf, .glb, .fbx, .obj or .stl file";
        return Err(FileError::new(path, cause).into());
    }
    let link = open_geometry(path)?;
    let inputs: Vec<PathBuf> = link.files().map(PathBuf::from).collect();
    let mut guard =
        OutputGuard::new(&inputs, OutputOwner::new("fracture", ""), arguments.replace.permission());

    let in_the_mesh = |flaw: Flaw| FileError::new(path, flaw.message);
    let mesh = MeshAsset { file: link, import: arguments.import(), fracture: arguments.fracture() };
    mesh.mesh().map_err(in_the_mesh)?;
    refuse_unknown_parts(&mesh, path)?;

    let file = AssetFile { mesh, seed: arguments.seed };
    let encoded = file.encode(&arguments.output)?;
    guard.reserve_document(&encoded, AssetFile::KIND)?;
    let (text, json) = describe_asset_file(&file).map_err(in_the_mesh)?;
    let mut transaction = Transaction::default();
    guard.put_document(&mut transaction, encoded)?;
    commit(transaction)?;

    if arguments.json {
        print_json(&FractureJson::Asset(json))?;
    } else {
        print(&text)?;
    }
    Ok(ExitStatus::Fine)
}

/// Refuses a name in `--leave-out`, `--keep` or `--part` that the mesh has no part of.
fn refuse_unknown_parts(mesh: &MeshAsset, path: &Path) -> Result<(), FileError> {
    let source = AssetSource::Mesh(mesh.clone());
    let known = source.part_names();
    let mut named =
        mesh.import.leave_out.iter().chain(&mesh.import.keep).chain(mesh.fracture.parts.keys());
    let Some(unknown) = named.find(|name| !known.contains(&name.as_str())) else { return Ok(()) };

    let hint = match nearest_name(unknown, known) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None => "`blastlab info` lists them".to_owned(),
    };
    Err(FileError::new(path, format!("There is no part {unknown:?}; {hint}")))
}

/// Why the value of `--part` cannot be read.
#[derive(Debug, thiserror::Error)]
enum PartCutError {
    #[error("Give a part and its cut, as in Pane=radial")]
    NoCut,
    #[error("Give the share as a percentage, as in Pane=radial:30")]
    BadShare,
    #[error("A part that is one chunk has no share")]
    ShareOfOneChunk,
    #[error("There is no cut `{name}`; {hint}")]
    UnknownCut { name: String, hint: String },
}

fn parse_part_cut(text: &str) -> Result<(String, PartCut), PartCutError> {
    let (part, cut) = text.rsplit_once('=').ok_or(PartCutError::NoCut)?;
    let (kind, percent) = match cut.split_once(':') {
        Some((kind, share)) => {
            let percent = share.trim_end_matches('%').trim().parse();
            (kind, Some(percent.map_err(|_| PartCutError::BadShare)?))
        }
        None => (cut, None),
    };
    if let Ok(pattern) = PatternFlag::from_str(kind, true) {
        return Ok((part.to_owned(), PartCut::Cut { pattern: pattern.into(), percent }));
    }

    let one_chunk = match kind.to_lowercase().as_str() {
        "whole" => PartCut::Whole,
        "unbreakable" => PartCut::Unbreakable,
        _ => {
            let patterns = <PatternFlag as strum::VariantNames>::VARIANTS;
            let hint = correction(kind, &[patterns, &["Whole", "Unbreakable"]].concat());
            return Err(PartCutError::UnknownCut { name: kind.to_owned(), hint });
        }
    };
    if percent.is_some() {
        return Err(PartCutError::ShareOfOneChunk);
    }
    Ok((part.to_owned(), one_chunk))
}

fn parse_axis(text: &str) -> Result<Axis, &'static str> {
    match text.to_lowercase().as_str() {
        "x" | "+x" => Ok(Axis::PlusX),
        "y" | "+y" => Ok(Axis::PlusY),
        "z" | "+z" => Ok(Axis::PlusZ),
        "-x" => Ok(Axis::MinusX),
        "-y" => Ok(Axis::MinusY),
        "-z" => Ok(Axis::MinusZ),
        _ => Err("Use x, y, z, -x, -y or -z"),
    }
}

fn parse_point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Result<Vec<f64>, _> =
        text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, z]) => Ok(DVec3::new(x, y, z)),
        _ => Err("Give three numbers, as in 0.5,0.5,0.8"),
    }
}

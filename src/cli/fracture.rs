use std::path::PathBuf;

use blastlab_core::{
    diagnostic::{FileError, correction, nearest_name},
    disk::{Guard, Owner, Transaction},
    document::{AssetFile, AssetSource, MeshAsset},
    formats::{self, FileKind},
    project::{Savable, open_geometry},
};
use blastlab_geometry::{Axis, Fracture, Import, PartCut, PartsFrom, Pattern};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec3;

use super::{
    description::describe_asset,
    output::{Failure, Status, print},
    writing::{Replace, commit},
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
    #[arg(long, default_value = "voronoi", ignore_case = true, value_parser = patterns())]
    pattern: Pattern,
    /// The centre of a clustered or radial pattern, as shares of the length, depth and height
    #[arg(long, value_name = "X,Y,Z", default_value = "0.5,0.5,0.5", value_parser = point)]
    focus: DVec3,
    /// The file's axis that points up, such as y or -z [default: as the file or its format has it]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = axis)]
    up: Option<Axis>,
    /// The file's axis that points to the front
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = axis)]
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
    #[arg(long, value_name = "PART=CUT", value_parser = part_cut)]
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
    replace: Replace,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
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

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let Arguments { chunks, seed, size, pattern, focus, up, front, thickness, .. } = *arguments;
    let (path, output) = (&arguments.mesh, &arguments.output);
    if !formats::is_mesh(path) {
        return Err(FileError::new(
            path,
            "This is no mesh; give a .gltf, .glb, .fbx, .obj or .stl file",
        )
        .into());
    }
    let file = open_geometry(path)?;
    let inputs: Vec<PathBuf> = file.files().map(PathBuf::from).collect();
    let owner = Owner::new("fracture", "");
    let mut guard = Guard::new(&inputs, owner, arguments.replace.permission());
    let mesh = MeshAsset {
        file,
        import: Import {
            size,
            up,
            front,
            thickness,
            hollow: arguments.hollow,
            bond_distance: arguments.bond_distance,
            parts_from: arguments.parts_from.into(),
            leave_out: arguments.leave_out.clone(),
            keep: arguments.keep.clone(),
            ..Import::default()
        },
        fracture: Fracture {
            pattern,
            chunks,
            focus,
            levels: arguments.levels,
            parts: arguments.part.iter().cloned().collect(),
        },
    };
    let source = AssetSource::Mesh(mesh.clone());
    mesh.mesh().map_err(|flaw| FileError::new(path, flaw.message))?;
    let parts = source.part_names();
    if let Some(name) = arguments
        .leave_out
        .iter()
        .chain(&arguments.keep)
        .chain(mesh.fracture.parts.keys())
        .find(|name| !parts.contains(&name.as_str()))
    {
        let hint = nearest_name(name, parts)
            .map_or("`blastlab info` lists them".to_owned(), |it| format!("did you mean {it:?}?"));
        return Err(FileError::new(path, format!("There is no part {name:?}; {hint}")).into());
    }

    let file = AssetFile { mesh, seed };
    let encoded = file.encode(output)?;
    guard.reserve_document(&encoded, AssetFile::KIND)?;
    let description = describe_asset(&file).map_err(|flaw| FileError::new(path, flaw.message))?;
    let mut transaction = Transaction::default();
    guard.put_document(&mut transaction, encoded)?;
    commit(transaction)?;
    if arguments.json { print(&description.json) } else { print(&description.text) }?;
    Ok(Status::Fine)
}

fn patterns() -> impl TypedValueParser<Value = Pattern> {
    PossibleValuesParser::new(Pattern::ALL.map(Pattern::label)).map(|name| {
        Pattern::ALL
            .into_iter()
            .find(|it| it.label().eq_ignore_ascii_case(&name))
            .unwrap_or_default()
    })
}

fn part_cut(text: &str) -> Result<(String, PartCut), String> {
    let (name, cut) = text.rsplit_once('=').ok_or("Give a part and its cut, as in Pane=radial")?;
    let (kind, percent) =
        cut.split_once(':').map_or((cut, None), |(kind, percent)| (kind, Some(percent)));
    let percent = percent.map(|it| it.trim_end_matches('%').trim().parse()).transpose();
    let percent = percent.map_err(|_| "Give the share as a percentage, as in Pane=radial:30")?;
    let pattern = Pattern::ALL.into_iter().find(|it| it.label().eq_ignore_ascii_case(kind));
    let cut = match (pattern, kind.to_lowercase().as_str(), percent) {
        (Some(pattern), ..) => PartCut::Cut { pattern, percent },
        (None, "whole", None) => PartCut::Whole,
        (None, "unbreakable", None) => PartCut::Unbreakable,
        (None, "whole" | "unbreakable", _) => {
            return Err("A part that is one chunk has no share".to_owned());
        }
        _ => {
            let known = [&Pattern::ALL.map(Pattern::label)[..], &["Whole", "Unbreakable"]].concat();
            return Err(format!("There is no cut `{kind}`; {}", correction(kind, &known)));
        }
    };
    Ok((name.to_owned(), cut))
}

fn axis(text: &str) -> Result<Axis, &'static str> {
    let signed =
        if text.starts_with(['+', '-']) { text.replace('-', "−") } else { format!("+{text}") };
    Axis::ALL
        .into_iter()
        .find(|it| it.label() == signed.to_uppercase())
        .ok_or("Use x, y, z, -x, -y or -z")
}

fn point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    numbers
        .and_then(|it| <[f64; 3]>::try_from(it).ok())
        .map(DVec3::from)
        .ok_or("Give three numbers, as in 0.5,0.5,0.8")
}

//! Turns a case into a package of the files that engines and tools read.
//!
//! This module builds the scene, bakes the run, and decides what each file may replace. The bytes
//! come from the codecs in [`crate::formats`].

mod animation;
mod blast;
mod dent_history;
mod dent_targets;
mod events;
mod game;
mod godot;
mod godot_files;
mod model;
mod o3de;
mod package;
mod receipt;
mod request;
mod scene;
mod skin;
#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, fmt::Display};

use blastlab_geometry::{Asset, Progress};
use blastlab_runtime::{Pose, Tick};
use glam::DVec3;

pub use crate::formats::gltf::ColliderPreset;
pub use package::{FileState, Package};
pub use request::{Bake, Format, Options, Request};

use self::{godot::GodotProject, o3de::O3deProject, receipt::Receipt, scene::CaseScene};
use crate::{
    diagnostic::FileError,
    disk::{OutputOwner, ProjectFolder},
    document::{BodyKind, Family},
    formats::scene::{UniqueNames, portable_name},
    project::OutputGuard,
    sim::{PlacedAsset, SceneRecording, Setup},
    study::{Case, Runner},
};

/// How much of the progress bar the run of an animation takes.
const SHARE_OF_RUN: f64 = 0.95;

/// Where the files of an export go.
enum Destination {
    /// To the request's path, and beside it.
    Path,
    Godot(GodotProject),
    O3de(Box<O3deProject>),
}

impl Request {
    /// Makes all of the files in memory, and looks at what is in their places. Nothing is written.
    /// `home` is the project's folder, or else the scenario's.
    pub fn prepare(
        &self,
        case: &Case,
        home: Option<&ProjectFolder>,
        guard: &OutputGuard,
        progress: &Progress,
    ) -> Result<Package, FileError> {
        let takes_one_object = case.scenario.is_scene() && !self.format.takes_a_scene();
        let chosen = if takes_one_object { &active_object_of(case) } else { case };
        self.refuse_impossible(chosen)?;
        let is_animated = self.format.is_animated();
        let loses_dents =
            chosen.scenario.family().crumples() && !is_animated && !chosen.scenario.is_scene();
        let chosen = if loses_dents { &self.as_fracturing(chosen)? } else { chosen };
        chosen.setup().map_err(|error| self.error(error))?;

        // A destination that would be refused is refused before any time is spent.
        let destination = self.destination(guard)?;

        let runner = Runner::new(progress);
        let run = if is_animated { Some(self.record(chosen, &runner)?) } else { None };
        let placed = match &run {
            None if !chosen.scenario.is_scene() => vec![self.fracture(chosen, progress)?],
            _ => runner.objects(chosen).map_err(|error| self.error(error))?,
        };
        let cases = Vec::from_iter((0..placed.len()).map(|index| chosen.with_active(index)));
        let objects = self.scenes_of(&cases, &placed);

        let owner = self.narrowed(guard.owner);
        let mut package = match destination {
            Destination::Path => self.package(&objects, run.as_ref(), owner)?,
            Destination::Godot(project) => project.package(chosen, &objects, owner)?,
            Destination::O3de(project) => project.package(&objects[0], owner, progress)?,
        };
        for built in &objects[1..] {
            package.count(built.scene.asset);
        }
        let outside = objects.iter().flat_map(|built| built.outside_images(home));
        package.outside_images = Vec::from_iter(BTreeSet::from_iter(outside));
        for note in objects.into_iter().flat_map(|built| built.notes) {
            package.note(note);
        }
        if takes_one_object {
            package.note(format!(
                "This format holds one asset, so it has only {}; an animation and the export to \
                 Godot have the whole scene",
                case.scenario.object().title()
            ));
        }
        if loses_dents {
            package.note(
                "These are the vehicle's chunks, which do not crumple; an export with the animation \
                 has its dents",
            );
        }
        package.refuse_destinations(guard)?;
        Ok(package)
    }

    /// Refuses what the format cannot hold.
    fn refuse_impossible(&self, case: &Case) -> Result<(), FileError> {
        let family = case.scenario.family();
        let bakes_textures = self.format.is_animated() && self.options.bake == Bake::Textures;
        let cause = match self.format {
            Format::Game | Format::Godot if family.front.is_some() && !case.scenario.is_scene() => {
                "The runtime for games has no vehicles; export the run as an animation instead"
            }
            Format::AnimatedFbx if bakes_textures => {
                "Vertex animation textures go with a .glb; an .fbx takes nodes or bones"
            }
            _ if bakes_textures && case.scenario.is_scene() => {
                "Vertex animation textures hold one object; bake a scene as nodes or bones"
            }
            _ if bakes_textures && family.crumples() => {
                "Vertex animation textures hold only rigid chunks, and this vehicle crumples; bake \
                 it as nodes or bones"
            }
            _ => return Ok(()),
        };
        Err(self.error(cause))
    }

    fn destination(&self, guard: &OutputGuard) -> Result<Destination, FileError> {
        Ok(match self.format {
            Format::Godot => Destination::Godot(GodotProject::open(&self.path)?),
            Format::O3de => Destination::O3de(O3deProject::open(&self.path)?.into()),
            _ => {
                Package::refuse_destination(&self.path, guard)?;
                Destination::Path
            }
        })
    }

    /// An animation and a game's model can have the same path as a plain GLB, and a `.blast`'s FBX
    /// the same as a plain FBX. Owners of their own keep each from renewing the other.
    fn narrowed(&self, owner: OutputOwner) -> OutputOwner {
        match self.format {
            Format::Glb { animation: true, .. } | Format::AnimatedFbx => {
                owner.narrowed("animation")
            }
            Format::Blast => owner.narrowed("blast"),
            Format::Game | Format::Godot => owner.narrowed("game"),
            _ => owner,
        }
    }

    fn error(&self, cause: impl Display) -> FileError {
        FileError::new(&self.path, cause.to_string())
    }

    /// The case of a crumpling vehicle, with a body that breaks into chunks instead.
    fn as_fracturing(&self, case: &Case) -> Result<Case, FileError> {
        if case.scenario.family().asset.jbeam_vehicle().is_some() {
            return Err(self.error(
                "A JBeam vehicle has no chunks; only its run can be exported, as a .glb or an .fbx with the \
                 animation",
            ));
        }
        let mut case = case.clone();
        case.scenario.family_mut().body = BodyKind::Fracturing;
        Ok(case)
    }

    fn fracture(&self, case: &Case, progress: &Progress) -> Result<PlacedAsset, FileError> {
        // The fit for the engine takes far longer than the fracture, so it gets the whole bar.
        let progress = if self.format == Format::O3de { &progress.silent() } else { progress };
        let asset = case.scenario.build_asset(progress).map_err(|flaw| self.error(flaw))?;
        let setup = case.setup().map_err(|error| self.error(error))?;
        Ok(PlacedAsset { asset: asset.into(), setup })
    }

    fn record(&self, case: &Case, runner: &Runner<'_>) -> Result<SceneRecording, FileError> {
        for Family { asset, .. } in case.scenario.families().filter(|family| family.crumples()) {
            skin::check_source(asset).map_err(|error| self.error(error))?;
        }
        runner.recording(case, Tick(u32::MAX), SHARE_OF_RUN).map_err(|error| self.error(error))
    }

    /// The package for a format that is written to a path, and not into an engine's project.
    fn package(
        &self,
        objects: &[CaseScene<'_>],
        run: Option<&SceneRecording>,
        owner: OutputOwner,
    ) -> Result<Package, FileError> {
        let (path, built) = (&self.path, &objects[0]);
        let mut package = Package::new(built.scene.asset, owner);
        match self.format {
            Format::Glb { .. } | Format::Fbx | Format::AnimatedFbx => {
                model::add_to(&mut package, self, objects, run)?;
            }
            Format::Game | Format::Godot => game::add_to(&mut package, built, path)?,
            Format::Blast | Format::O3de => {
                let mut receipt = Receipt::in_file(&path.with_extension("fbx"), owner);
                blast::add_to(&mut package, built, path, &mut receipt, |_, _, _| ())?;
            }
        }
        Ok(package)
    }

    /// What the writers need of each object. `cases` has the case with each of them active in turn.
    fn scenes_of<'a>(&self, cases: &'a [Case], placed: &'a [PlacedAsset]) -> Vec<CaseScene<'a>> {
        let mut names = UniqueNames::default();
        // A scene's own file has the case's name, which no object's may take.
        names.claim(&portable_name(&cases[0].name, "scene"));
        let mut objects = Vec::new();
        for (case, PlacedAsset { asset, setup }) in cases.iter().zip(placed) {
            let mut built = self.scene_of(case, asset, setup);
            let scene = &mut built.scene;
            if case.scenario.is_scene() {
                scene.name = names.claim(&portable_name(&case.name_with_object(), "object"));
            }
            let is_placed = case.scenario.is_scene() || setup.start.pose != Pose::default();
            if self.format.is_animated() && is_placed {
                scene.base = DVec3::ZERO;
                scene.place = setup.start.pose;
            }
            objects.push(built);
        }
        objects
    }

    fn scene_of<'a>(&self, case: &'a Case, asset: &'a Asset, setup: &'a Setup) -> CaseScene<'a> {
        let mut built = CaseScene::new(case, asset, setup);
        built.scene.includes_intact = self.options.intact && self.format.is_model();
        built.scene.most_hulls = self.options.most_hulls.filter(|_| !self.format.is_animated());
        built
    }
}

/// The active object of a scene, as a case of its own.
fn active_object_of(case: &Case) -> Case {
    Case { name: case.name_with_object(), scenario: case.scenario.alone(), ..case.clone() }
}

/// The files of an asset that is fractured already, for the benchmark.
pub fn encode(
    case: &Case,
    asset: &Asset,
    request: &Request,
) -> Result<Package, Box<dyn std::error::Error>> {
    let setup = case.setup()?;
    let built = request.scene_of(case, asset, &setup);
    Ok(request.package(&[built], None, OutputOwner::new("export", &case.name))?)
}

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
mod names;
mod o3de;
mod package;
mod receipt;
mod request;
mod scene;
mod skin;
#[cfg(test)]
mod tests;

use std::fmt::Display;

use blastlab_geometry::{Asset, Progress};

pub use crate::formats::gltf::ColliderPreset;
pub use package::{FileState, Package};
pub use request::{Bake, Format, Options, Request};

use blastlab_runtime::Tick;

use self::{godot::GodotProject, o3de::O3deProject, receipt::Receipt, scene::CaseScene};
use crate::{
    diagnostic::FileError,
    disk::{OutputOwner, ProjectFolder},
    document::BodyKind,
    project::OutputGuard,
    sim::{Recording, Setup, SetupError},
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
        self.refuse_impossible(case)?;
        let is_animated = self.format.is_animated();
        let loses_dents = case.scenario.family().crumples() && !is_animated;
        let case = if loses_dents { &self.as_fracturing(case)? } else { case };
        let setup = case.setup().map_err(|error| self.error(error))?;

        // A destination that would be refused is refused before any time is spent.
        let destination = self.destination(guard)?;

        let run =
            if is_animated { Some(self.record(case, setup.last_tick, progress)?) } else { None };
        let asset = match &run {
            Some(run) => &*run.asset,
            // The fit for the engine takes far longer than the fracture, so it gets the whole bar.
            None if self.format == Format::O3de => &self.fracture(case, &progress.silent())?,
            None => &self.fracture(case, progress)?,
        };

        let built = self.scene_of(case, asset, &setup);
        let owner = self.narrowed(guard.owner);
        let mut package = match destination {
            Destination::Path => self.package(&built, run.as_ref(), owner)?,
            Destination::Godot(project) => project.package(&built, owner)?,
            Destination::O3de(project) => project.package(&built, owner, progress)?,
        };
        package.outside_images = built.outside_images(home);
        package.notes.extend(built.notes);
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
            Format::Game | Format::Godot if family.front.is_some() => {
                "The runtime for games has no vehicles; export the run as an animation instead"
            }
            Format::AnimatedFbx if bakes_textures => {
                "Vertex animation textures go with a .glb; an .fbx takes nodes or bones"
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

    fn fracture(&self, case: &Case, progress: &Progress) -> Result<Asset, FileError> {
        case.scenario.build_asset(progress).map_err(|error| self.error(SetupError::from(error)))
    }

    fn record(&self, case: &Case, last: Tick, progress: &Progress) -> Result<Recording, FileError> {
        if case.scenario.family().crumples() {
            skin::check_source(&case.scenario.family().asset).map_err(|error| self.error(error))?;
        }
        let run = Runner::new(progress).recording(case, last, SHARE_OF_RUN);
        Ok(run.map_err(|error| self.error(error))?.objects.swap_remove(case.scenario.active()))
    }

    /// The package for a format that is written to a path, and not into an engine's project.
    fn package(
        &self,
        built: &CaseScene<'_>,
        run: Option<&Recording>,
        owner: OutputOwner,
    ) -> Result<Package, FileError> {
        let path = &self.path;
        let mut package = Package::new(built.scene.asset, owner);
        match self.format {
            Format::Glb { .. } | Format::Fbx | Format::AnimatedFbx => {
                model::add_to(&mut package, self, &built.scene, run)?;
            }
            Format::Game | Format::Godot => game::add_to(&mut package, built, path)?,
            Format::Blast | Format::O3de => {
                let mut receipt = Receipt::in_file(&path.with_extension("fbx"), owner);
                blast::add_to(&mut package, built, path, &mut receipt, |_, _, _| ())?;
            }
        }
        Ok(package)
    }

    fn scene_of<'a>(&self, case: &'a Case, asset: &'a Asset, setup: &'a Setup) -> CaseScene<'a> {
        let mut built = CaseScene::new(case, asset, setup);
        built.scene.includes_intact = self.options.intact && self.format.is_model();
        built.scene.most_hulls = self.options.most_hulls.filter(|_| !self.format.is_animated());
        built
    }
}

/// The files of an asset that is fractured already, for the benchmark.
pub fn encode(
    case: &Case,
    asset: &Asset,
    request: &Request,
) -> Result<Package, Box<dyn std::error::Error>> {
    let setup = case.setup()?;
    let built = request.scene_of(case, asset, &setup);
    Ok(request.package(&built, None, OutputOwner::new("export", &case.name))?)
}

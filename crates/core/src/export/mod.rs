//! Turns a case into a package of the files that engines and tools read.
//!
//! This module builds the scene, bakes the run, and decides what each file may replace. The bytes
//! come from the codecs in [`crate::formats`].

mod animation;
mod blast;
mod dent_history;
mod game;
mod glb;
mod godot;
mod godot_import;
mod names;
mod o3de;
mod package;
mod receipt;
mod request;
mod scene;
mod skin;
#[cfg(test)]
mod tests;

use std::{fmt::Display, path::Path};

use blastlab_geometry::{Asset, Progress};

pub use crate::formats::gltf::ColliderPreset;
pub use package::{FileState, Package};
pub use request::{Format, Request};

use blastlab_runtime::Tick;

use self::{godot::GodotProject, o3de::O3deProject, receipt::Receipt, scene::CaseScene};
use crate::{
    diagnostic::FileError,
    disk::{OutputOwner, ProjectFolder, SealPlace},
    document::BodyKind,
    formats::{fbx, scene::ExportScene},
    project::OutputGuard,
    sim::{Recording, SetupError},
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
        if matches!(self.format, Format::Game | Format::Godot)
            && case.scenario.family.front.is_some()
        {
            return Err(self.error(
                "The runtime for games has no vehicles; export the run as a .glb with the animation",
            ));
        }
        let is_animated = matches!(self.format, Format::Glb { animation: true, .. });
        let loses_dents = case.scenario.family.crumples() && !is_animated;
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

        let built = CaseScene::new(case, asset, &setup);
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
                "These are the vehicle's chunks, which do not crumple; a .glb with the animation \
                 has its dents",
            );
        }
        package.refuse_destinations(guard)?;
        Ok(package)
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
            Format::Glb { animation: true, .. } => owner.narrowed("animation"),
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
        if case.scenario.family.asset.jbeam_vehicle().is_some() {
            return Err(self.error(
                "A JBeam vehicle has no chunks; only its run can be exported, as a .glb with the \
                 animation",
            ));
        }
        let mut case = case.clone();
        case.scenario.family.body = BodyKind::Fracturing;
        Ok(case)
    }

    fn fracture(&self, case: &Case, progress: &Progress) -> Result<Asset, FileError> {
        case.scenario.build_asset(progress).map_err(|error| self.error(SetupError::from(error)))
    }

    fn record(&self, case: &Case, last: Tick, progress: &Progress) -> Result<Recording, FileError> {
        if case.scenario.family.crumples() {
            skin::check_source(&case.scenario.family.asset).map_err(|error| self.error(error))?;
        }
        Runner::new(progress).recording(case, last, SHARE_OF_RUN).map_err(|error| self.error(error))
    }

    /// The package for a format that is written to a path, and not into an engine's project.
    fn package(
        &self,
        built: &CaseScene<'_>,
        run: Option<&Recording>,
        owner: OutputOwner,
    ) -> Result<Package, FileError> {
        let path = &self.path;
        let scene = &built.scene;
        let mut package = Package::new(scene.asset, owner);
        match (self.format, run) {
            (Format::Glb { .. }, Some(run)) => glb::add_animation(&mut package, scene, path, run)?,
            (Format::Glb { preset, .. }, None) => {
                glb::add_chunks(&mut package, scene, path, preset)?
            }
            (Format::Fbx, _) => add_loose_fbx(&mut package, scene, path)?,
            (Format::Game | Format::Godot, _) => game::add_to(&mut package, built, path)?,
            (Format::Blast | Format::O3de, _) => {
                let mut receipt = Receipt::in_file(&path.with_extension("fbx"), owner);
                blast::add_to(&mut package, built, path, &mut receipt, |_, _, _| ())?;
            }
        }
        Ok(package)
    }
}

fn add_loose_fbx(
    package: &mut Package,
    scene: &ExportScene<'_>,
    path: &Path,
) -> Result<(), FileError> {
    package.note_finer_chunks(scene.asset);
    let bytes = fbx::encode_loose_chunks(scene).map_err(|error| error.at(path))?;
    if path.with_extension("blast").exists() {
        // The FBX of a `.blast` has its meshes in another order, which the engine counts on.
        package.add(path, SealPlace::Header.seal(bytes, package.owner), |_| FileState::Foreign);
    } else {
        package.add_sealed(path, bytes);
    }
    Ok(())
}

/// The files of an asset that is fractured already, for the benchmark.
pub fn encode(
    case: &Case,
    asset: &Asset,
    request: &Request,
) -> Result<Package, Box<dyn std::error::Error>> {
    let setup = case.setup()?;
    let built = CaseScene::new(case, asset, &setup);
    Ok(request.package(&built, None, OutputOwner::new("export", &case.name))?)
}

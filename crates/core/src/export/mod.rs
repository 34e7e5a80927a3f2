//! Takes a fractured asset, and the run baked into it, to the files that engines and tools read.

mod animation;
mod blast;
mod dent_history;
mod fbx;
mod glb;
mod names;
mod o3de;
mod package;
mod receipt;
mod request;
mod scene;
mod skin;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use package::{Fate, Package};
pub use request::{Format, Preset, Request};

use blastlab_geometry::{Asset, Progress};

use self::{receipt::Receipt, scene::Scene, skin::Skin};
use crate::{
    diagnostic::FileError,
    disk::{Guard, Owner, ProjectFolder, SealPlace},
    document::BodyKind,
    sim::{Recording, SetupError},
    study::{Case, Runner},
};

impl Request {
    /// Makes all of the files in memory, and looks at what is in their places. Nothing is written.
    /// `home` is the project's folder, or else the scenario's.
    pub fn prepare(
        &self,
        case: &Case,
        home: Option<&ProjectFolder>,
        guard: &Guard,
        progress: &Progress,
    ) -> Result<Package, FileError> {
        let failed = |error: SetupError| FileError::new(&self.path, error.to_string());
        let (mut case, mut note) = (case.clone(), None);
        if case.scenario.family.crumples()
            && !matches!(self.format, Format::Glb { animation: true, .. })
        {
            if case.scenario.family.asset.authored().is_some() {
                return Err(FileError::new(
                    &self.path,
                    "A JBeam vehicle has no chunks; only its run can be exported, as a .glb with the animation",
                ));
            }
            case.scenario.family.body = BodyKind::Fracturing;
            note = Some("These are the vehicle's chunks, which do not crumple; a .glb with the animation has its dents".to_owned());
        }
        let (case, setup) = (&case, case.setup().map_err(failed)?);
        // What would be refused is refused before any time is spent.
        let project = match self.format {
            Format::O3de => Some(o3de::Game::open(&self.path)?),
            _ => Package::refuse(&self.path, guard).map(|()| None)?,
        };
        let (asset, run): (Arc<Asset>, _) = match self.format {
            Format::Glb { animation: true, .. } => {
                if case.scenario.family.crumples() {
                    Skin::check_source(&case.scenario.family.asset)
                        .map_err(|cause| FileError::new(&self.path, cause))?;
                }
                let run = Runner::new(progress).recording(case, setup.last_tick, 0.95);
                run.map(|run| (run.asset.clone(), Some(run))).map_err(failed)?
            }
            _ => {
                // The fit for the engine takes far longer than the fracture.
                let own = if project.is_some() { progress.silent() } else { progress.clone() };
                let asset = case.scenario.build_asset(&own).map_err(|it| failed(it.into()))?;
                (asset.into(), None)
            }
        };
        let scene = Scene::new(case, &asset, &setup);
        let mut package = match project {
            Some(project) => project.package(case, &scene, guard.owner, progress)?,
            None => self.package(&scene, run.as_ref(), guard.owner)?,
        };
        package.outside_images = scene.outside_images(case, home);
        package.notes.extend(scene.problems.into_iter().chain(note));
        package.refuse_all(guard).map(|()| package)
    }

    /// For a format that needs no project.
    fn package(
        &self,
        scene: &Scene<'_>,
        run: Option<&Recording>,
        owner: Owner,
    ) -> Result<Package, FileError> {
        // These come to the same file as a plain GLB or FBX does, and neither may renew the other.
        let owner = match self.format {
            Format::Glb { animation: true, .. } => owner.narrowed("animation"),
            Format::Blast => owner.narrowed("blast"),
            _ => owner,
        };
        let (path, mut package) = (&self.path, Package::of(scene.asset, owner));
        let failed = |cause: String| FileError::new(path, cause);
        let mut receipt = Receipt::beside(path, owner);
        match self.format {
            Format::Glb { preset, .. } => {
                let bytes = glb::encode(scene, preset, run, &mut package.notes).map_err(failed)?;
                package.add_sealed(path, bytes);
            }
            Format::Fbx => {
                package.notes.extend(scene.finer_chunks_note());
                let bytes = fbx::of_loose_chunks(scene, &receipt.creator).map_err(failed)?;
                // That of a `.blast` has its meshes in another order, which the engine counts on.
                if path.with_extension("blast").exists() {
                    package.add(path, SealPlace::Header.seal(bytes, owner), |_| Fate::Foreign);
                } else {
                    package.add_sealed(path, bytes);
                }
            }
            Format::Blast | Format::O3de => {
                blast::add_to(&mut package, scene, path, &mut receipt, |_, _, _| ())?;
            }
        }
        Ok(package)
    }
}

/// The files of an asset that is fractured already, for the benchmark.
pub fn encode(
    case: &Case,
    asset: &Asset,
    request: &Request,
) -> Result<Package, Box<dyn std::error::Error>> {
    Ok(request.package(
        &Scene::new(case, asset, &case.setup()?),
        None,
        Owner::new("export", &case.name),
    )?)
}

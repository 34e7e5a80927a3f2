//! A scenario's asset, fractured once so that the work on it can be timed alone.

use std::{error::Error, ops::ControlFlow, path::Path, sync::Arc};

use blastlab_core::{
    document::{Configuration, Scenario},
    export::{self, Format, Request},
    material::Library,
    sim::{Keep, Recording, Setup, SetupError},
    study::Case,
};
use blastlab_geometry::{Asset, Chunk, Progress};
use blastlab_runtime::{Bond, ChunkId, stress_solver::SolverBond};
use glam::DVec3;

pub struct Fractured {
    asset: Arc<Asset>,
}

impl Fractured {
    /// Fractures and anchors the scenario's asset.
    pub fn new(scenario: &Scenario) -> Result<Self, SetupError> {
        Ok(Self { asset: scenario.build_asset(&Progress::default())?.into() })
    }

    /// The centroid of each support chunk.
    pub fn centers(&self) -> Vec<DVec3> {
        self.asset.support_chunks().iter().map(Chunk::centroid).collect()
    }

    /// The bonds, as the stress solver takes them.
    pub fn bonds(&self) -> Vec<SolverBond> {
        let to_solver_bond = |bond: &Bond| SolverBond {
            near: bond.chunk.index(),
            far: bond.other.map(ChunkId::index),
            point: bond.centroid,
        };
        self.asset.bonds().iter().map(to_solver_bond).collect()
    }

    /// Encodes the files that `blastlab export` would write to `path`, and returns their total bytes.
    pub fn export(
        &self,
        scenario: &Scenario,
        library: &Library,
        path: &Path,
    ) -> Result<usize, Box<dyn Error>> {
        let case = Case {
            name: "asset".to_owned(),
            scenario: scenario.clone(),
            library: library.clone().into(),
            configuration: Configuration::default(),
        };
        let format = Format::of_file(path).ok_or("no format has that extension")?;
        let package = export::encode(&case, &self.asset, &Request::new(path.to_owned(), format))?;
        Ok(package.files.iter().map(|file| file.bytes.len()).sum())
    }

    /// Records every frame of a run, as the editor does. `on_tick` is called at the start and after each tick.
    pub fn run(
        &self,
        scenario: &Scenario,
        library: &Library,
        mut on_tick: impl FnMut() + Send,
    ) -> Result<Recording, SetupError> {
        let setup = Setup::new(scenario, library, &Configuration::default())?;
        let watch = |_: &Recording| {
            on_tick();
            ControlFlow::<()>::Continue(())
        };
        let (recording, _) = Recording::run(self.asset.clone(), setup, Keep::Every, watch);
        Ok(recording)
    }
}

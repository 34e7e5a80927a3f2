//! A scenario's asset, fractured once so that the work on it can be timed alone.

use std::{error::Error, ops::ControlFlow, path::Path, sync::Arc, time::Duration};

use blastlab_core::{
    document::{Configuration, Scenario},
    export::{self, Format, Request},
    material::Library,
    sim::{Keep, Recording, Setup, SetupError, Totals, stress_solver::SolverBond},
    study::Case,
};
use blastlab_geometry::{Asset, Bond, Chunk, Progress};
use glam::DVec3;

/// The asset of a scenario.
pub struct Fractured(Arc<Asset>);

impl Fractured {
    /// Fractures and anchors it.
    pub fn new(scenario: &Scenario) -> Result<Self, SetupError> {
        Ok(Self(scenario.build_asset(&Progress::default())?.into()))
    }

    /// The centroid of each support chunk.
    pub fn centers(&self) -> Vec<DVec3> {
        self.0.support_chunks().iter().map(Chunk::centroid).collect()
    }

    /// The bonds, as the stress solver takes them.
    pub fn links(&self) -> Vec<SolverBond> {
        let link = |bond: &Bond| SolverBond {
            near: bond.chunk.index(),
            far: bond.other.map(|it| it.index()),
            point: bond.centroid,
        };
        self.0.bonds().iter().map(link).collect()
    }

    /// Makes the files that `blastlab export` would write to `path`, and returns their size.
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
        let package = export::encode(&case, &self.0, &Request { path: path.to_owned(), format })?;
        Ok(package.files.iter().map(|it| it.bytes.len()).sum())
    }

    /// Runs it as the editor does. `on_tick` is called at the start and after each tick.
    pub fn run(
        &self,
        scenario: &Scenario,
        library: &Library,
        mut on_tick: impl FnMut() + Send,
    ) -> Result<Recorded, SetupError> {
        let setup = Setup::new(scenario, library, &Configuration::default())?;
        let watch = |_: &Recording| {
            on_tick();
            ControlFlow::<()>::Continue(())
        };
        Ok(Recorded(Recording::run(self.0.clone(), setup, Keep::Every, watch).0))
    }
}

/// A finished run with all its frames.
pub struct Recorded(Recording);

impl Recorded {
    /// The state after the last tick.
    pub fn totals(&self) -> Totals {
        self.0.latest().totals
    }

    /// The time that was spent inside rapier's step.
    pub fn time_in_physics(&self) -> Duration {
        self.0.latest().time_in_physics
    }
}

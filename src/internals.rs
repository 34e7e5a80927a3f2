//! What the benchmarks need of the crate's insides. None of it is part of the public interface, and
//! any release may change it.

use std::{error::Error, ops::ControlFlow, path::Path, sync::Arc, time::Duration};

use glam::DVec3;

use crate::{
    asset,
    export::{self, Format, Request},
    material::Library,
    progress::Progress,
    project::{Configuration, Scenario},
    sim::{Keep, Recording, Setup, SetupError, Totals},
    study::Case,
};

pub use crate::sim::stress_solver::{Deflection, Effort, Load, SolverBond, StressSolver};

/// The asset of a scenario.
pub struct Fractured(Arc<asset::Asset>);

impl Fractured {
    /// Fractures and anchors it.
    pub fn new(scenario: &Scenario) -> Result<Self, SetupError> {
        Ok(Self(scenario.build_asset(&Progress::default())?.into()))
    }

    /// The centroid of each support chunk.
    pub fn centers(&self) -> Vec<DVec3> {
        self.0.support_chunks().iter().map(asset::Chunk::centroid).collect()
    }

    /// The bonds, as the stress solver takes them.
    pub fn links(&self) -> Vec<SolverBond> {
        let link = |bond: &asset::Bond| SolverBond {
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

/// Sums up the logs in a folder as `assess` does, and returns how many could be read.
pub fn sum_up_logs(folder: &Path) -> usize {
    crate::formats::load_logs(folder, &Default::default(), &Progress::default()).0.logs.len()
}

#[cfg(feature = "gui")]
pub use crate::editor::{Probe, ProbeStep};

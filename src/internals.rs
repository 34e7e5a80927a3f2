//! What the benchmarks need of the crate's insides. None of it is part of the public interface, and
//! any release may change it.

use std::{sync::Arc, time::Duration};

use glam::DVec3;

use crate::{
    asset,
    material::Library,
    progress::Progress,
    project::{Configuration, Scenario},
    sim::{Frame, Setup, SetupError, Simulation},
};

pub use crate::sim::stress_solver::{Deflection, Effort, Load, SolverBond, StressSolver};

/// The asset of a scenario.
pub struct Fractured(Arc<asset::Asset>);

impl Fractured {
    /// Fractures and anchors it.
    pub fn new(scenario: &Scenario) -> Result<Self, SetupError> {
        Ok(Self(scenario.build_asset(&Progress::default())?.into()))
    }

    /// Of the chunks.
    pub fn centers(&self) -> Vec<DVec3> {
        self.0.support_chunks().iter().map(asset::Chunk::centroid).collect()
    }

    /// The bonds.
    pub fn links(&self) -> Vec<SolverBond> {
        let link = |bond: &asset::Bond| SolverBond {
            near: bond.chunk.index(),
            far: bond.other.map(|it| it.index()),
            point: bond.centroid,
        };
        self.0.bonds().iter().map(link).collect()
    }

    /// Starts a run as the editor does.
    pub fn start(
        &self,
        scenario: &Scenario,
        library: &Library,
        configuration: &Configuration,
    ) -> Result<Recording, SetupError> {
        let simulation =
            Simulation::start(self.0.clone(), Setup::new(scenario, library, configuration)?)
                .with_ledger();
        Ok(Recording { frames: vec![simulation.frame()], simulation })
    }
}

/// A run that keeps all its frames.
pub struct Recording {
    /// At the latest frame.
    pub simulation: Simulation,
    frames: Vec<Frame>,
}

impl Recording {
    /// One tick.
    pub fn step(&mut self) {
        self.simulation.step();
        self.frames.push(self.simulation.frame());
    }

    /// All the ticks that are left.
    pub fn finish(mut self) -> Self {
        rayon::scope(|_| {
            while !self.simulation.is_finished() {
                self.step();
            }
        });
        self
    }

    /// Inside rapier's step.
    pub fn time_in_physics(&self) -> Duration {
        self.simulation.time_in_physics()
    }
}

#[cfg(feature = "gui")]
pub use crate::editor::{Probe, ProbeStep};

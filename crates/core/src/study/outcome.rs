//! A finished run, and the questions that are commonly asked of one.

use std::sync::{Arc, OnceLock};

use blastlab_geometry::Progress;
use blastlab_runtime::Stand;

use super::{
    Case, Evidence, ExpectationResult, Headline, check_expectation, impacts::headline_of_run,
};
use crate::{
    document::Expectation,
    sections::{Assessment, Channel, Severity},
    sim::{Recording, SceneRecording, Setup, Totals, stand_of},
};

/// A finished run, with the results of its expectations. Its figures are those of the scenario's
/// active object, and it dereferences to that object's [`Recording`].
pub struct Outcome {
    pub case: Case,
    pub scene: Arc<SceneRecording>,
    pub findings: Vec<(Expectation, ExpectationResult)>,
    cover_left: OnceLock<f64>,
}

/// The results of a scenario's expectations on another seed than its own.
pub(super) struct SeedFindings {
    pub seed: u64,
    pub findings: Vec<(Expectation, ExpectationResult)>,
}

impl std::ops::Deref for Outcome {
    type Target = Recording;

    fn deref(&self) -> &Recording {
        &self.scene.objects[self.case.scenario.active()]
    }
}

impl Outcome {
    pub fn new(case: Case, scene: SceneRecording) -> Self {
        let evidence = Evidence::of(&scene, &case.scenario, case.configuration.severity_bands);
        let mut findings = Vec::new();
        for expectation in &case.scenario.expectations {
            if let Some(result) = check_expectation(expectation, &evidence) {
                findings.push((expectation.clone(), result));
            }
        }
        Self { case, scene: Arc::new(scene), findings, cover_left: OnceLock::new() }
    }

    /// The same run, with the figures of the object at `index`.
    pub fn of_object(&self, index: usize) -> Self {
        Self {
            case: self.case.with_active(index),
            scene: self.scene.clone(),
            findings: self.findings.clone(),
            cover_left: OnceLock::new(),
        }
    }

    /// The run with the figures of each object in turn.
    pub fn by_object(&self) -> impl Iterator<Item = Self> {
        (0..self.scene.objects.len()).map(|index| self.of_object(index))
    }

    pub fn evidence(&self) -> Evidence<'_> {
        Evidence::of(&self.scene, &self.case.scenario, self.case.configuration.severity_bands)
    }

    /// Fails each expectation that holds in this run, but not on one of the other seeds.
    pub(super) fn fail_fragile_expectations(&mut self, other_seeds: &[SeedFindings]) {
        for (expectation, own) in self.findings.iter_mut().filter(|(_, result)| result.passed()) {
            let mut failures = Vec::new();
            for SeedFindings { seed, findings } in other_seeds {
                if let Some((_, result)) = findings.iter().find(|(other, _)| other == expectation)
                    && !result.passed()
                {
                    failures.push((seed, result));
                }
            }
            let Some(&(seed, first_failure)) = failures.first() else { continue };

            own.observed += &format!(
                ", but fragile: it fails on {} of {} seeds, as on seed {seed} ({})",
                failures.len(),
                other_seeds.len() + 1,
                first_failure.observed
            );
            own.miss = first_failure.miss;
            own.is_fragile = true;
        }
    }

    pub fn name(&self) -> &str {
        &self.case.name
    }

    /// The totals of the last tick.
    pub fn end(&self) -> &Totals {
        &self.latest().totals
    }

    /// The share of the asset's outline that still blocks a line of sight at the end, from 0 to 1.
    pub fn cover_left(&self) -> f64 {
        *self.cover_left.get_or_init(|| self.measure_cover())
    }

    /// True if every expectation holds.
    pub fn passed(&self) -> bool {
        self.findings.iter().all(|(_, result)| result.passed())
    }

    /// Works out whether the asset carries its own weight, whatever the forces then do.
    pub fn stand(&self, progress: &Progress) -> Stand {
        let seconds = self.case.scenario.duration.max(Setup::STANDING_TIME);
        stand_of(self.asset.clone(), self.setup.in_still_air(seconds), progress)
    }

    /// The top of the colour scale for a vehicle's sections. It is 0 for any other asset.
    pub fn top_of_scale(&self, channel: Channel) -> f64 {
        let Some(sections) = self.end().sections() else { return 0.0 };
        let mass = self.case.scenario.family().mass_of(&self.asset);
        self.case.configuration.severity_bands.top_of_scale(sections, channel, mass)
    }

    /// The channel that pictures and thumbnails show: that of the worst impact.
    pub fn usual_channel(&self) -> Channel {
        self.headline().map_or(Channel::Collision, |headline| headline.channel)
    }

    /// The top of the colour scale for the [usual channel](Self::usual_channel).
    pub fn usual_top(&self) -> f64 {
        self.top_of_scale(self.usual_channel())
    }

    /// A vehicle's damage, impact by impact.
    pub fn headline(&self) -> Option<Headline> {
        headline_of_run(&self.history, self.case.configuration.severity_bands)
    }

    /// The score of all of a vehicle's damage together.
    pub fn assessment(&self) -> Option<Assessment> {
        Some(Assessment::of_all_damage(self.end().sections()?))
    }

    /// The severity of a vehicle's overall damage.
    pub fn severity(&self) -> Option<Severity> {
        let damage = self.end().vehicle?.overall_damage();
        Some(self.case.configuration.severity_bands.severity_of(damage))
    }
}

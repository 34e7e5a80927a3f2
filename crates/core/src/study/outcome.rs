use blastlab_geometry::Progress;

use super::{Case, Evidence, Finding, Headline, examine, impacts::headline_of_run};
use crate::{
    document::Expectation,
    sections::{Assessment, Channel, Severity},
    sim::{Recording, Setup, Stand, Totals, stand_of},
};

/// A finished run, with what became of its expectations.
pub struct Outcome {
    pub case: Case,
    recording: Recording,
    pub findings: Vec<(Expectation, Finding)>,
}

impl std::ops::Deref for Outcome {
    type Target = Recording;

    fn deref(&self) -> &Recording {
        &self.recording
    }
}

impl Outcome {
    pub fn new(case: Case, recording: Recording) -> Self {
        let evidence = Evidence::of(&recording, &case.scenario, case.configuration.severity_bands);
        let finding = |it: &Expectation| Some((it.clone(), examine(it, &evidence)?));
        let findings = case.scenario.expectations.iter().filter_map(finding).collect();
        Self { case, recording, findings }
    }

    /// Fails each expectation that holds here but not on one of the `others`, which are seeds with
    /// their findings.
    pub(super) fn require_on(&mut self, others: &[(u64, Vec<(Expectation, Finding)>)]) {
        for (expectation, own) in self.findings.iter_mut().filter(|(_, it)| it.passed()) {
            let misses = others.iter().filter_map(|(seed, findings)| {
                let (_, finding) = findings.iter().find(|(it, _)| it == expectation)?;
                Some((seed, finding)).filter(|_| !finding.passed())
            });
            let misses = Vec::from_iter(misses);
            let Some(&(seed, Finding { miss, observed, .. })) = misses.first() else { continue };
            let (count, all) = (misses.len(), others.len() + 1);
            own.observed += &format!(
                ", but fragile: it fails on {count} of {all} seeds, as on seed {seed} ({observed})"
            );
            (own.miss, own.is_fragile) = (*miss, true);
        }
    }

    pub fn name(&self) -> &str {
        &self.case.name
    }

    pub fn end(&self) -> &Totals {
        &self.latest().totals
    }

    pub fn passed(&self) -> bool {
        self.findings.iter().all(|(_, finding)| finding.passed())
    }

    /// Whether its asset carries its own weight, whatever the forces then do.
    pub fn stand(&self, progress: &Progress) -> Stand {
        let seconds = self.case.scenario.duration.max(Setup::STANDING_TIME);
        stand_of(self.asset.clone(), self.setup.in_still_air(seconds), progress)
    }

    /// The top of the colour scale for a vehicle's sections, or 0.
    pub fn top_of_scale(&self, channel: Channel) -> f64 {
        let (bands, mass) = (
            self.case.configuration.severity_bands,
            self.case.scenario.family.mass_of(&self.asset),
        );
        self.end().sections().map_or(0.0, |it| bands.top_of_scale(it, channel, mass))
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

    pub fn severity(&self) -> Option<Severity> {
        Some(
            self.case
                .configuration
                .severity_bands
                .severity_of(self.end().vehicle?.overall_damage()),
        )
    }
}

//! Checks a scenario's expectations against a run, which need not have ended yet.

use std::cmp::Ordering;

use blastlab_runtime::{Effect, ForceId, Reach, Source, Tick};

use super::{
    VehicleImpact, fall_text,
    impacts::{headline_of_run, impacts_since},
};
use crate::{
    document::{Action, CrashFigure, Expectation, Family, Force, Scenario},
    material::RuleSet,
    sections::{Assessment, Cell, Channel, Location, Severity, SeverityBands, Snapshot},
    sim::{Recording, SceneRecording, Setup, Totals},
};

/// Appended to what was observed, if a failed expectation may have been written for the former unit.
const BEAM_DAMAGE_OF_RELEASE_0_1: &str = " (if the expectation dates from release 0.1, set it anew: \
    beam damage was then the health lost, and is now the share of the structure that is used up)";

/// The way in which an expectation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    TooMuchDamage,
    TooLittleDamage,
    Other,
}

impl Miss {
    /// For a measure that rises with damage. `None` if it is within its bounds.
    fn of_range(value: f64, min: f64, max: f64) -> Option<Self> {
        if value > max {
            Some(Self::TooMuchDamage)
        } else if value < min {
            Some(Self::TooLittleDamage)
        } else {
            None
        }
    }
}

/// Whether an expectation held, and what the run showed.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpectationResult {
    /// `None` if the expectation held.
    pub miss: Option<Miss>,
    /// What the run showed, in words.
    pub observed: String,
    /// True if the expectation holds on the scenario's own seed, but fails on another that is required.
    pub is_fragile: bool,
}

impl ExpectationResult {
    fn new(miss: Option<Miss>, observed: impl Into<String>) -> Self {
        Self { miss, observed: observed.into(), is_fragile: false }
    }

    fn failure(miss: Miss, observed: impl Into<String>) -> Self {
        Self::new(Some(miss), observed)
    }

    pub fn passed(&self) -> bool {
        self.miss.is_none()
    }
}

/// What expectations are checked against: a run, as far as it has come.
pub struct Evidence<'a> {
    run: &'a SceneRecording,
    scenario: &'a Scenario,
    bands: SeverityBands,
}

impl<'a> Evidence<'a> {
    /// `run` must be a run of `scenario`.
    pub fn of(run: &'a SceneRecording, scenario: &'a Scenario, bands: SeverityBands) -> Self {
        Self { run, scenario, bands }
    }

    /// Why a force reached no unbroken bond of any object. `None` if it reached one, or if the run has
    /// not ended.
    pub fn why_untried(&self, id: ForceId) -> Option<&'static str> {
        let objects = (0..self.run.objects.len()).filter_map(|index| self.of_object(index));
        let reach_in = |object: &ObjectEvidence<'_>| Some(object.effects.get(id.index())?.reach);
        objects.max_by_key(reach_in)?.why_untried(id)
    }

    fn of_object(&self, index: usize) -> Option<ObjectEvidence<'a>> {
        let recording = self.run.objects.get(index)?;
        let Recording { history, setup, .. } = recording;
        Some(ObjectEvidence {
            history,
            scenario: self.scenario,
            family: &self.scenario.objects.get(index)?.family,
            setup,
            effects: &recording.latest().effects,
            bands: self.bands,
        })
    }
}

/// What the run shows of one object.
struct ObjectEvidence<'a> {
    /// The totals of every tick from 0 on.
    history: &'a [Totals],
    scenario: &'a Scenario,
    family: &'a Family,
    setup: &'a Setup,
    /// What each force has done so far, indexed by [`ForceId`].
    effects: &'a [Effect],
    bands: SeverityBands,
}

impl<'a> ObjectEvidence<'a> {
    /// The history up to and including the tick of `totals`.
    fn history_until(&self, totals: &Totals) -> &'a [Totals] {
        &self.history[..=Tick::nearest(totals.time).0 as usize]
    }

    fn why_untried(&self, id: ForceId) -> Option<&'static str> {
        let force = self.scenario.forces.get(id.index())?;
        let effect = self.effects.get(id.index())?;
        let has_ended = self.history.len() > self.setup.last_tick.0 as usize;
        if effect.reach == Reach::Bonds || !has_ended {
            return None;
        }

        if force.muted {
            return Some("is muted");
        }
        if Tick::of_event(force.time) > self.setup.last_tick {
            return Some("comes after the run's end");
        }
        if effect.reach == Reach::Rubble {
            return Some("found no unbroken bond");
        }
        Some(match force.action {
            Action::Wind(_) if self.setup.rules == RuleSet::O3de => "is no part of the o3de rules",
            Action::Wind(_) => "does not blow for a whole tick",
            Action::Crash(_) => "was too slow to be an impact, or gave way to another crash",
            _ => "missed the asset",
        })
    }
}

/// Checks one expectation. Returns `None` while the run has not come far enough to tell. Damage
/// never heals, so too much of it fails the expectation as soon as it is there.
pub fn check_expectation(
    expectation: &Expectation,
    evidence: &Evidence<'_>,
) -> Option<ExpectationResult> {
    match evidence.scenario.object_of(expectation).and_then(|index| evidence.of_object(index)) {
        Some(object) => check_condition(expectation.condition(), &object),
        None => Some(ExpectationResult::failure(Miss::Other, "no object has that name")),
    }
}

fn check_condition(
    expectation: &Expectation,
    evidence: &ObjectEvidence<'_>,
) -> Option<ExpectationResult> {
    if evidence.setup.is_scenery {
        let observed = "not checked: the object is fixed scenery, which nothing can damage";
        return Some(ExpectationResult::failure(Miss::Other, observed));
    }
    let last_tick = evidence.setup.last_tick;
    let tick = expectation.time().map_or(last_tick, Tick::nearest);
    if tick > last_tick {
        let observed = format!("the run ends at {:.2} s", last_tick.seconds());
        return Some(ExpectationResult::failure(Miss::Other, observed));
    }
    if let Some(totals) = evidence.history.get(tick.0 as usize) {
        return Some(check_at(expectation, totals, evidence));
    }

    // The figures of an impact cannot fail early: crush springs back, and a harder impact may follow.
    // Nor can cover, because what falls may close a hole again.
    if matches!(expectation, Expectation::Impact { .. } | Expectation::CoverLeft { .. }) {
        return None;
    }
    let so_far = check_at(expectation, evidence.history.last()?, evidence);
    if so_far.miss == Some(Miss::TooMuchDamage) { Some(so_far) } else { None }
}

/// Checks the expectation against the tick that has `totals`.
fn check_at(
    expectation: &Expectation,
    totals: &Totals,
    evidence: &ObjectEvidence<'_>,
) -> ExpectationResult {
    match (expectation, totals.sections()) {
        (Expectation::Of { expect, .. }, _) => check_at(expect, totals, evidence),
        (Expectation::StandsUntil { .. }, _) => check_standing(totals, evidence),
        (&Expectation::BondsBroken { min_percent, max_percent, .. }, _) => {
            let percent = totals.percent_broken();
            let miss = Miss::of_range(percent, min_percent, max_percent);
            ExpectationResult::new(miss, format!("{percent:.1} % broken"))
        }
        (&Expectation::MassLoose { min_percent, max_percent, .. }, _) => {
            let percent = 100.0 * totals.mass_loose;
            let miss = Miss::of_range(percent, min_percent, max_percent);
            ExpectationResult::new(miss, format!("{percent:.1} % loose"))
        }
        (&Expectation::CoverLeft { min_percent, max_percent, .. }, _) => {
            let Some(share) = totals.cover_left else {
                return ExpectationResult::failure(Miss::Other, "not checked: it was not measured");
            };
            // Cover falls with damage.
            let percent = 100.0 * share;
            let miss = Miss::of_range(-percent, -max_percent, -min_percent);
            ExpectationResult::new(miss, format!("{percent:.1} % left"))
        }
        (&Expectation::Pieces { min, max, .. }, _) => {
            let miss = Miss::of_range(totals.pieces as f64, min.into(), max.into());
            ExpectationResult::new(miss, format!("{} in all", totals.pieces))
        }
        (Expectation::NoDamage { hit }, _) => check_no_damage(hit, evidence),

        // The other expectations are about a vehicle.
        (_, None) => ExpectationResult::failure(Miss::Other, "the asset is not a vehicle"),
        (&Expectation::Severity { is, .. }, Some(sections)) => {
            check_severity(is, sections, totals, evidence)
        }
        (&Expectation::MostDamaged { is, .. }, Some(sections)) => {
            check_location(is, sections, totals, evidence)
        }
        (&Expectation::Impact { since, figure, min, max, .. }, Some(_)) => {
            match figure_since(evidence.history_until(totals), Tick::nearest(since), figure) {
                // These two fall with damage: a stronger car stops more harshly, and bounces back faster.
                Ok(value) if matches!(figure, CrashFigure::PeakG | CrashFigure::DeltaV) => {
                    ExpectationResult::new(Miss::of_range(-value, -max, -min), figure.text(value))
                }
                Ok(value) => {
                    ExpectationResult::new(Miss::of_range(value, min, max), figure.text(value))
                }
                Err(cause) => {
                    ExpectationResult::failure(Miss::Other, format!("not checked: {cause}"))
                }
            }
        }
        (&Expectation::Section { cell, channel, min, max, .. }, Some(sections)) => {
            let damage = Cell::new(cell as usize).map_or(0.0, |cell| sections.get(channel, cell));
            let miss = Miss::of_range(damage, min, max);
            let mut observed = format!("{damage:.0}");
            // Release 0.1 had only fracturing bodies, and a scenario does not say which release wrote it.
            if miss.is_some() && !evidence.setup.crumples() && channel == Channel::Beam {
                observed += BEAM_DAMAGE_OF_RELEASE_0_1;
            }
            ExpectationResult::new(miss, observed)
        }
    }
}

fn check_standing(totals: &Totals, evidence: &ObjectEvidence<'_>) -> ExpectationResult {
    let failure = |observed: String| ExpectationResult::failure(Miss::TooMuchDamage, observed);

    if let Some(part) = totals.fallen {
        return failure(fall_text(&evidence.family.asset, part));
    }
    if let Some(vehicle) = totals.vehicle
        && evidence.setup.crumples()
        && evidence.bands.severity_of(vehicle.overall_damage()) > Severity::NoDamage
    {
        return failure(format!("it is dented, with a damage of {:.0}", vehicle.overall_damage()));
    }
    if totals.bonds_broken > 0 {
        let first = evidence.history.iter().find(|earlier| earlier.bonds_broken > 0);
        return failure(format!("a bond broke at {:.2} s", first.unwrap_or(totals).time));
    }
    ExpectationResult::new(None, "no bond broke")
}

fn check_severity(
    expected: Severity,
    sections: &Snapshot,
    totals: &Totals,
    evidence: &ObjectEvidence<'_>,
) -> ExpectationResult {
    let overall_damage = sections.total(Channel::Beam);
    let found = evidence.bands.severity_of(overall_damage);
    let miss = match found.cmp(&expected) {
        Ordering::Less => Some(Miss::TooLittleDamage),
        Ordering::Equal => None,
        Ordering::Greater => Some(Miss::TooMuchDamage),
    };
    let mut observed = format!("{}, at {overall_damage:.0}", found.name());

    // In release 0.1, overall damage was the health that all bonds had lost.
    let health_lost = Source::ALL.iter().map(|&source| totals.damage.by(source)).sum();
    let held_in_release_0_1 = evidence.bands.severity_of(health_lost) == expected;
    if miss.is_some() && !evidence.setup.crumples() && held_in_release_0_1 {
        observed += BEAM_DAMAGE_OF_RELEASE_0_1;
    }
    ExpectationResult::new(miss, observed)
}

fn check_location(
    expected: Location,
    sections: &Snapshot,
    totals: &Totals,
    evidence: &ObjectEvidence<'_>,
) -> ExpectationResult {
    let found = Assessment::of_all_damage(sections).most_damaged();
    let mut observed = found.map_or("nothing is damaged", Location::name).to_owned();
    if found == Some(expected) {
        return ExpectationResult::new(None, observed);
    }

    if let Some(headline) = headline_of_run(evidence.history_until(totals), evidence.bands)
        && headline.location != found
    {
        observed += &format!(", by the score of all damage together (by impact: {headline})");
    }
    ExpectationResult::failure(Miss::Other, observed)
}

/// Why the figure of an impact cannot be measured.
#[derive(Debug, thiserror::Error)]
enum Unmeasurable {
    #[error("there was no impact")]
    NoImpact,
    #[error("it is measured only on a crumpling body")]
    NotCrumpling,
    #[error("an impact is still going on")]
    StillGoingOn,
    #[error("the impact did not stop it")]
    NotStopped,
}

/// The figure's largest value among the impacts from `since` on. The stopping time is that of the
/// hardest impact, because a mere bounce has one too.
fn figure_since(history: &[Totals], since: Tick, figure: CrashFigure) -> Result<f64, Unmeasurable> {
    let impacts = impacts_since(history, since);
    let hardest = VehicleImpact::hardest(&impacts).ok_or(Unmeasurable::NoImpact)?;
    let hardest_figures = hardest.figures.as_ref().ok_or(Unmeasurable::NotCrumpling)?;

    let reaches_the_end = impacts.iter().any(|impact| impact.last.0 as usize + 1 == history.len());
    if reaches_the_end && is_being_crushed(history) {
        return Err(Unmeasurable::StillGoingOn);
    }
    if figure == CrashFigure::StoppingTime {
        return hardest_figures.get(figure).ok_or(Unmeasurable::NotStopped);
    }
    Ok(impacts.iter().filter_map(|impact| impact.figure(figure)).fold(0.0, f64::max))
}

/// True if the last tick has added more than a trace to either kind of damage.
fn is_being_crushed(history: &[Totals]) -> bool {
    let [.., before, now] = history else { return false };
    let total = |totals: &Totals, channel: Channel| {
        totals.sections().map_or(0.0, |sections| sections.total(channel))
    };
    Channel::ALL.into_iter().any(|channel| total(now, channel) > 1.001 * total(before, channel))
}

/// Checks that the forces called `title` reached the asset and did no damage.
fn check_no_damage(title: &str, evidence: &ObjectEvidence<'_>) -> ExpectationResult {
    let ids = evidence.scenario.forces_titled(title);
    let hits: Vec<(ForceId, &Force)> =
        ids.into_iter().map(|id| (id, &evidence.scenario.forces[id.index()])).collect();
    if hits.is_empty() {
        let observed = format!("no hit in the run is called {title:?}");
        return ExpectationResult::failure(Miss::Other, observed);
    }

    let harmful = hits.iter().filter(|(id, _)| evidence.effects[id.index()].damage > 0.0);
    if let Some(first) = harmful.clone().map(|(_, force)| force.time).reduce(f64::min) {
        let observed =
            format!("{} of {} did damage, the first at {first:.2} s", harmful.count(), hits.len());
        return ExpectationResult::failure(Miss::TooMuchDamage, observed);
    }

    // Some hits of a burst may be muted or come after the run's end, as long as one is in the run.
    let is_in_the_run =
        |force: &Force| !force.muted && Tick::of_event(force.time) <= evidence.setup.last_tick;
    let in_the_run = hits.iter().filter(|(_, force)| is_in_the_run(force)).count();
    for &(id, force) in &hits {
        if (in_the_run == 0 || is_in_the_run(force))
            && let Some(why) = evidence.why_untried(id)
        {
            let observed = format!("not checked: the one at {:.2} s {why}", force.time);
            return ExpectationResult::failure(Miss::Other, observed);
        }
    }
    ExpectationResult::new(None, format!("{in_the_run} of {in_the_run} did nothing"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        document::{Configuration, Impulse},
        project::Samples,
    };

    /// Ten bonds, of which two break in tick 30 and set one piece free.
    fn history_up_to(last_tick: u32) -> Vec<Totals> {
        let totals_at = |tick| Totals {
            time: Tick(tick).seconds(),
            bonds: 10,
            bonds_broken: if tick < 30 { 0 } else { 2 },
            pieces: if tick < 30 { 1 } else { 2 },
            ..Totals::default()
        };
        (0..=last_tick).map(totals_at).collect()
    }

    /// Examines a run of 60 ticks that has come as far as `tick`. Its Pistol is harmless, its
    /// Grenade does damage, and its Wide misses.
    fn examine_at(tick: u32, expectation: &Expectation) -> Option<ExpectationResult> {
        let blow = Impulse { point: glam::DVec3::ZERO, direction: glam::DVec3::Y, impulse: 1.0 };
        let forces = ["Pistol", "Grenade", "Wide"].map(|name| Force {
            name: name.to_owned(),
            ..Force::new(0.5, Action::Impulse(blow.clone()))
        });
        let effects = [
            Effect { damage: 0.0, reach: Reach::Bonds },
            Effect { damage: 7.0, reach: Reach::Bonds },
            Effect { damage: 0.0, reach: Reach::Nothing },
        ];
        let library = Samples::library().unwrap().content;
        let scenario =
            Scenario { duration: 1.0, forces: forces.into(), ..Scenario::plain_wall(&library) };
        let evidence = ObjectEvidence {
            history: &history_up_to(tick),
            scenario: &scenario,
            family: scenario.family(),
            setup: &Setup::new(&scenario, &library, &Configuration::default()).unwrap(),
            effects: &effects,
            bands: SeverityBands::default(),
        };
        check_condition(expectation, &evidence)
    }

    fn passes(expectation: Expectation) -> bool {
        examine_at(60, &expectation).unwrap().passed()
    }

    #[test]
    fn a_hit_is_judged_by_its_own_damage() {
        let harmless = |hit: &str| Expectation::NoDamage { hit: hit.to_owned() };
        assert_eq!(
            ["Pistol", "Grenade", "Rocket"].map(|hit| passes(harmless(hit))),
            [true, false, false]
        );
        assert_eq!(examine_at(40, &harmless("Pistol")), None);

        let wide = examine_at(60, &harmless("Wide")).unwrap();
        assert_eq!(wide.observed, "not checked: the one at 0.50 s missed the asset");
        assert!(!wide.passed());
    }

    #[test]
    fn each_kind_passes_and_fails_at_its_boundary() {
        assert!(passes(Expectation::StandsUntil { time: 0.48 }));
        assert!(!passes(Expectation::StandsUntil { time: 0.5 }));

        let broken = |min_percent, max_percent| Expectation::BondsBroken {
            time: 1.0,
            min_percent,
            max_percent,
        };
        assert!(passes(broken(20.0, 20.0)));
        assert!(!passes(broken(21.0, 99.0)));

        assert!(passes(Expectation::Pieces { time: 0.4, min: 1, max: 1 }));
        assert!(!passes(Expectation::Pieces { time: 0.6, min: 1, max: 1 }));
    }

    #[test]
    fn a_time_past_the_end_fails_and_one_not_yet_reached_is_open() {
        assert!(!passes(Expectation::Pieces { time: 2.0, min: 0, max: 9 }));
        assert_eq!(examine_at(5, &Expectation::StandsUntil { time: 0.4 }), None);
    }
}

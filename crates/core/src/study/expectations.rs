use std::cmp::Ordering;

use super::{
    VehicleImpact, fall_text,
    impacts::{headline_of_run, impacts_since},
};
use crate::{
    document::{Action, CrashFigure, Expectation, Force, ForceId, RuleSet, Scenario},
    sections::{Assessment, Cell, Channel, Location, Severity, SeverityBands},
    sim::{Effect, Reach, Recording, Setup, Source, Tick, Totals},
};

/// Follows what was observed, where an expectation may have been written for the former unit.
const BEAM_DAMAGE_OF_RELEASE_0_1: &str = " (if the expectation dates from release 0.1, set it anew: \
    beam damage was then the health lost, and is now the share of the structure that is used up)";

/// The way in which an expectation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    TooMuchDamage,
    TooLittleDamage,
    Other,
}

/// Whether an expectation held, and what was there instead or in support.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub miss: Option<Miss>,
    pub observed: String,
    /// It holds on the scenario's own seed, but fails on others that it is required on.
    pub is_fragile: bool,
}

impl Finding {
    pub fn passed(&self) -> bool {
        self.miss.is_none()
    }
}

/// A run, as far as it has come.
pub struct Evidence<'a> {
    /// The totals of every tick from 0 on.
    pub history: &'a [Totals],
    pub scenario: &'a Scenario,
    pub setup: &'a Setup,
    /// By force.
    pub effects: &'a [Effect],
    pub bands: SeverityBands,
}

impl<'a> Evidence<'a> {
    /// `scenario` must be the one that it is a recording of.
    pub fn of(recording: &'a Recording, scenario: &'a Scenario, bands: SeverityBands) -> Self {
        let Recording { history, setup, .. } = recording;
        Self { history, scenario, setup, effects: &recording.latest().effects, bands }
    }

    /// The history up to and including the tick of `totals`.
    fn until(&self, totals: &Totals) -> &'a [Totals] {
        &self.history[..=Tick::nearest(totals.time).0 as usize]
    }

    /// Why a force has not put the asset to the test, once the run has ended without that.
    pub fn why_untried(&self, id: ForceId) -> Option<&'static str> {
        let (force, effect) =
            (self.scenario.forces.get(id.index())?, self.effects.get(id.index())?);
        if effect.reach == Reach::Bonds || self.history.len() <= self.setup.last_tick.0 as usize {
            return None;
        }
        Some(match force.action {
            _ if force.muted => "is muted",
            _ if Tick::of_event(force.time) > self.setup.last_tick => "comes after the run's end",
            _ if effect.reach == Reach::Rubble => "found no unbroken bond",
            Action::Wind(_) if self.setup.rules == RuleSet::O3de => "is no part of the o3de rules",
            Action::Wind(_) => "does not blow for a whole tick",
            Action::Crash(_) => "was too slow to be an impact, or gave way to another crash",
            _ => "missed the asset",
        })
    }
}

/// `None` while the run has not come far enough to tell. Damage never heals, so too much of it is
/// told as soon as it is there.
pub fn examine(expectation: &Expectation, evidence: &Evidence<'_>) -> Option<Finding> {
    let (history, last_tick) = (evidence.history, evidence.setup.last_tick);
    let tick = expectation.time().map_or(last_tick, Tick::nearest);
    if tick > last_tick {
        return Some(Finding {
            is_fragile: false,
            miss: Some(Miss::Other),
            observed: format!("the run ends at {:.2} s", last_tick.seconds()),
        });
    }
    let then = history.get(tick.0 as usize);
    // Crush springs back, and a harder impact may follow.
    if matches!(expectation, Expectation::Impact { .. }) {
        then?;
    }
    let (miss, observed) = measure(expectation, then.or(history.last())?, evidence);
    (then.is_some() || miss == Some(Miss::TooMuchDamage)).then_some(Finding {
        miss,
        observed,
        is_fragile: false,
    })
}

fn measure(
    expectation: &Expectation,
    then: &Totals,
    evidence: &Evidence<'_>,
) -> (Option<Miss>, String) {
    let outside = |value: f64, min: f64, max: f64| match value {
        _ if value > max => Some(Miss::TooMuchDamage),
        _ => (value < min).then_some(Miss::TooLittleDamage),
    };
    match (expectation, then.vehicle) {
        (Expectation::StandsUntil { .. }, _) if let Some(part) = then.fallen => {
            (Some(Miss::TooMuchDamage), fall_text(&evidence.scenario.family.asset, part))
        }
        (Expectation::StandsUntil { .. }, Some(vehicle))
            if evidence.setup.crumples()
                && evidence.bands.severity_of(vehicle.overall_damage()) > Severity::NoDamage =>
        {
            (
                Some(Miss::TooMuchDamage),
                format!("it is dented, with a damage of {:.0}", vehicle.overall_damage()),
            )
        }
        (Expectation::StandsUntil { .. }, _) if then.bonds_broken == 0 => {
            (None, "no bond broke".to_owned())
        }
        (Expectation::StandsUntil { .. }, _) => {
            let first =
                evidence.history.iter().find(|totals| totals.bonds_broken > 0).unwrap_or(then);
            (Some(Miss::TooMuchDamage), format!("a bond broke at {:.2} s", first.time))
        }
        (&Expectation::BondsBroken { min_percent, max_percent, .. }, _) => (
            outside(then.percent_broken(), min_percent, max_percent),
            format!("{:.1} % broken", then.percent_broken()),
        ),
        (&Expectation::MassLoose { min_percent, max_percent, .. }, _) => (
            outside(100.0 * then.mass_loose, min_percent, max_percent),
            format!("{:.1} % loose", 100.0 * then.mass_loose),
        ),
        (&Expectation::Pieces { min, max, .. }, _) => {
            (outside(then.pieces as f64, min.into(), max.into()), format!("{} in all", then.pieces))
        }
        (Expectation::NoDamage { hit }, _) => harm_by(hit, evidence),
        (_, None) => (Some(Miss::Other), "the asset is not a vehicle".to_owned()),
        (Expectation::Severity { is, .. }, Some(vehicle)) => {
            let found = evidence.bands.severity_of(vehicle.overall_damage());
            let miss = match found.level().cmp(&is.level()) {
                Ordering::Less => Some(Miss::TooLittleDamage),
                Ordering::Equal => None,
                Ordering::Greater => Some(Miss::TooMuchDamage),
            };
            let mut observed = format!("{}, at {:.0}", found.name(), vehicle.overall_damage());
            // In release 0.1, overall damage was the health that all bonds had lost.
            let health_lost = Source::ALL.iter().map(|&source| then.damage.by(source)).sum();
            let held_in_release_0_1 = evidence.bands.severity_of(health_lost) == *is;
            if miss.is_some() && !evidence.setup.crumples() && held_in_release_0_1 {
                observed += BEAM_DAMAGE_OF_RELEASE_0_1;
            }
            (miss, observed)
        }
        (Expectation::MostDamaged { is, .. }, Some(vehicle)) => {
            let found = Assessment::of_all_damage(&vehicle.sections).most_damaged();
            let mut observed = found.map_or("nothing is damaged", Location::name).to_owned();
            let miss = (found != Some(*is)).then_some(Miss::Other);
            if miss.is_some()
                && let Some(headline) = headline_of_run(evidence.until(then), evidence.bands)
                && headline.location != found
            {
                observed +=
                    &format!(", by the score of all damage together (by impact: {headline})");
            }
            (miss, observed)
        }
        (&Expectation::Impact { since, figure, min, max, .. }, _) => {
            match figure_since(evidence.until(then), Tick::nearest(since), figure) {
                // A stronger car stops more harshly, and bounces back faster.
                Ok(value) if matches!(figure, CrashFigure::PeakG | CrashFigure::DeltaV) => {
                    (outside(-value, -max, -min), figure.text(value))
                }
                Ok(value) => (outside(value, min, max), figure.text(value)),
                Err(cause) => (Some(Miss::Other), format!("not checked: {cause}")),
            }
        }
        (&Expectation::Section { cell, channel, min, max, .. }, Some(vehicle)) => {
            let damage =
                Cell::new(cell as usize).map_or(0.0, |cell| vehicle.sections.get(channel, cell));
            let (miss, mut observed) = (outside(damage, min, max), format!("{damage:.0}"));
            // Release 0.1 had only fracturing bodies, and a scenario does not say which release wrote it.
            if miss.is_some() && !evidence.setup.crumples() && channel == Channel::Beam {
                observed += BEAM_DAMAGE_OF_RELEASE_0_1;
            }
            (miss, observed)
        }
    }
}

/// The largest among the impacts. A stopping time is that of the hardest, as a bounce has one too.
fn figure_since(history: &[Totals], since: Tick, figure: CrashFigure) -> Result<f64, &'static str> {
    let impacts = impacts_since(history, since);
    let hardest = VehicleImpact::hardest(&impacts).ok_or("there was no impact")?;
    let of_hardest =
        hardest.figures.as_ref().ok_or("it is measured only on a crumpling body")?.get(figure);
    if impacts.iter().any(|it| it.last.0 as usize + 1 == history.len()) && is_being_crushed(history)
    {
        return Err("an impact is still going on");
    }
    match figure {
        CrashFigure::StoppingTime => of_hardest.ok_or("the impact did not stop it"),
        _ => {
            Ok(impacts.iter().filter_map(|it| it.figures.as_ref()?.get(figure)).fold(0.0, f64::max))
        }
    }
}

/// Whether its last tick has added more than a trace to either kind of damage.
fn is_being_crushed(history: &[Totals]) -> bool {
    let [.., before, now] = history else { return false };
    let total =
        |totals: &Totals, channel: Channel| totals.sections().map_or(0.0, |it| it.total(channel));
    Channel::ALL.into_iter().any(|it| total(now, it) > 1.001 * total(before, it))
}

fn harm_by(title: &str, evidence: &Evidence<'_>) -> (Option<Miss>, String) {
    let forces = evidence.scenario.forces.iter().enumerate();
    let hits: Vec<(ForceId, &Force)> = forces
        .filter(|(_, force)| force.title() == title.trim())
        .map(|(index, force)| (ForceId::at(index), force))
        .collect();
    let count = hits.len();
    let harmful = hits.iter().filter(|(id, _)| evidence.effects[id.index()].damage > 0.0);
    if let Some(first) = harmful.clone().map(|(_, force)| force.time).reduce(f64::min) {
        let observed =
            format!("{} of {count} did damage, the first at {first:.2} s", harmful.count());
        return (Some(Miss::TooMuchDamage), observed);
    }
    // A burst may go on past the end of the run, as long as some of it is seen. So may some be muted.
    let is_due =
        |force: &Force| !force.muted && Tick::of_event(force.time) <= evidence.setup.last_tick;
    let due = hits.iter().filter(|(_, force)| is_due(force)).count();
    let untried = (hits.iter().filter(|(_, force)| due == 0 || is_due(force)))
        .find_map(|&(id, force)| Some((force.time, evidence.why_untried(id)?)));
    match untried {
        _ if count == 0 => (Some(Miss::Other), format!("no hit in the run is called {title:?}")),
        Some((time, why)) => {
            (Some(Miss::Other), format!("not checked: the one at {time:.2} s {why}"))
        }
        None => (None, format!("{due} of {due} did nothing")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        document::{Configuration, Impulse},
        project::Samples,
    };

    /// Ten bonds, of which two break in tick 30 and set one piece free.
    fn history(ticks: u32) -> Vec<Totals> {
        let totals = |tick| {
            let mut totals = Totals::default();
            (totals.time, totals.bonds) = (Tick(tick).seconds(), 10);
            (totals.bonds_broken, totals.pieces) = if tick < 30 { (0, 1) } else { (2, 2) };
            totals
        };
        (0..=ticks).map(totals).collect()
    }

    fn at(tick: u32, expectation: &Expectation) -> Option<Finding> {
        let blow = Impulse { point: glam::DVec3::ZERO, direction: glam::DVec3::Y, impulse: 1.0 };
        let forces = ["Pistol", "Grenade", "Wide"].map(|name| Force {
            name: name.to_owned(),
            ..Force::new(0.5, Action::Impulse(blow.clone()))
        });
        let library = Samples::library().unwrap().content;
        let scenario =
            Scenario { duration: 1.0, forces: forces.into(), ..Scenario::plain_wall(&library) };
        let effects = [(0.0, Reach::Bonds), (7.0, Reach::Bonds), (0.0, Reach::Nothing)];
        let evidence = Evidence {
            history: &history(tick),
            scenario: &scenario,
            setup: &Setup::new(&scenario, &library, &Configuration::default()).unwrap(),
            effects: &effects.map(|(damage, reach)| Effect { damage, reach }),
            bands: SeverityBands::default(),
        };
        examine(expectation, &evidence)
    }

    #[test]
    fn a_hit_is_judged_by_its_own_damage() {
        let harmless = |hit: &str| Expectation::NoDamage { hit: hit.to_owned() };
        assert_eq!(
            ["Pistol", "Grenade", "Rocket"].map(|hit| passes(harmless(hit))),
            [true, false, false]
        );
        assert_eq!(at(40, &harmless("Pistol")), None);
        let wide = at(60, &harmless("Wide")).unwrap();
        assert_eq!(wide.observed, "not checked: the one at 0.50 s missed the asset");
        assert!(!wide.passed());
    }

    fn passes(expectation: Expectation) -> bool {
        at(60, &expectation).unwrap().passed()
    }

    #[test]
    fn each_kind_passes_and_fails_at_its_boundary() {
        assert!(passes(Expectation::StandsUntil { time: 0.48 }));
        assert!(!passes(Expectation::StandsUntil { time: 0.5 }));
        assert!(passes(Expectation::BondsBroken {
            time: 1.0,
            min_percent: 20.0,
            max_percent: 20.0
        }));
        assert!(!passes(Expectation::BondsBroken {
            time: 1.0,
            min_percent: 21.0,
            max_percent: 99.0
        }));
        assert!(passes(Expectation::Pieces { time: 0.4, min: 1, max: 1 }));
        assert!(!passes(Expectation::Pieces { time: 0.6, min: 1, max: 1 }));
    }

    #[test]
    fn a_time_past_the_end_fails_and_one_not_yet_reached_is_open() {
        assert!(!passes(Expectation::Pieces { time: 2.0, min: 0, max: 9 }));
        assert_eq!(at(5, &Expectation::StandsUntil { time: 0.4 }), None);
    }
}

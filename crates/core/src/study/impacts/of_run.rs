//! The impacts of a run, with their speeds, causes and crash figures.

use blastlab_runtime::{Source, Tick};

use super::{
    Headline, LocatedDamage, Lost, Scoring,
    grouping::{DamageMoment, ScenarioStage, combined_damage, group_into_impacts, is_sag, rise_in},
};
use crate::{
    document::CrashFigure,
    sections::{Channel, Location, SeverityBands, Snapshot},
    sim::{IMPACT_END_SECONDS, Totals},
    study::CrashFigures,
};

/// The damage that one crash or one volley of hits did to a vehicle, with its aftermath.
#[derive(Clone, Debug, PartialEq)]
pub struct VehicleImpact {
    /// The first tick with damage.
    pub first: Tick,
    /// The last tick with damage.
    pub last: Tick,
    /// The vehicle's speed on going into the impact, in km/h.
    pub speed: f64,
    /// The source that took the most health from bonds. `None` if no bond lost any.
    pub cause: Option<Source>,
    /// The vehicle's damage just before the impact.
    pub before: Snapshot,
    /// The vehicle's damage at the impact's last tick.
    pub after: Snapshot,
    /// `None` unless the body crumples.
    pub figures: Option<CrashFigures>,
    pub lost: Lost,
}

impl VehicleImpact {
    pub fn location(&self) -> Option<Location> {
        Scoring::default().locate(self.channel(), &self.rises())
    }

    /// The channel that locates the impact. A blast's only collisions are those of the vehicle rocking or
    /// landing on its wheels.
    pub fn channel(&self) -> Channel {
        if self.is_blast() { Channel::Beam } else { self.rises().leading_channel() }
    }

    pub fn located(&self) -> LocatedDamage {
        LocatedDamage { location: self.location(), channel: self.channel(), rises: self.rises() }
    }

    fn rises(&self) -> Snapshot {
        self.after.since(&self.before)
    }

    /// True if this impact is likely the one that began at `tick` in a run with slightly different inputs.
    pub fn begins_near(&self, tick: Tick) -> bool {
        self.first.0.abs_diff(tick.0) <= Tick::nearest(IMPACT_END_SECONDS / 2.0).0
    }

    /// True if most of the damage was vector damage, such as a shock wave's or a bullet's.
    pub fn is_blast(&self) -> bool {
        use Source::{Bullet, Capsule, ImpactSpread, Shear, Shell, ShockWave, Triangle};
        matches!(
            self.cause,
            Some(ShockWave | Capsule | Shear | Triangle | ImpactSpread | Bullet | Shell)
        )
    }

    /// `None` for a fracturing body, and where [`CrashFigures::get`] has no value.
    pub fn figure(&self, figure: CrashFigure) -> Option<f64> {
        self.figures.as_ref()?.get(figure)
    }

    /// The figure with its unit, or a dash if the impact has no such figure.
    pub fn figure_text(&self, figure: CrashFigure) -> String {
        self.figure(figure).map_or("–".to_owned(), |value| figure.text(value))
    }

    /// The figures of a crash test, unless the impact hardly moved or dented the body, as bullets do not.
    pub fn crash_figures(&self) -> Option<&CrashFigures> {
        /// In km/h and in metres.
        const LEAST_DELTA_V: f64 = 1.0;
        const LEAST_CRUSH: f64 = 0.02;

        let reaches = |figure, least| self.figure(figure).is_some_and(|value| value >= least);
        self.figures.as_ref().filter(|_| {
            reaches(CrashFigure::DeltaV, LEAST_DELTA_V)
                || reaches(CrashFigure::DynamicCrush, LEAST_CRUSH)
        })
    }

    /// As in "0.50 s, Front, Severe. Lost the front bumper. The cabin held."
    pub fn story(&self, bands: &SeverityBands) -> String {
        // Only the middle cell is in no location.
        let place = self.location().map_or("Core", Location::name);
        let severity = bands.severity_of(self.damage()).name();
        format!("{:.2} s, {place}, {severity}. {}", self.first.seconds(), self.lost)
    }

    /// What `impacts`, which are in order of time, have lost together.
    pub fn lost_in(impacts: &[Self]) -> Option<Lost> {
        Some(Lost { before: impacts.first()?.lost.before, after: impacts.last()?.lost.after })
    }

    /// The impact with the largest sum of collision damage and beam damage.
    pub fn hardest(impacts: &[Self]) -> Option<&Self> {
        impacts
            .iter()
            .max_by(|a, b| combined_damage(&a.rises()).total_cmp(&combined_damage(&b.rises())))
    }

    /// The overall damage that the impact added.
    pub fn damage(&self) -> f64 {
        self.rises().total(Channel::Beam)
    }
}

/// The impacts in a run whose `history` has the totals of every tick from 0 on.
pub fn impacts_in(history: &[Totals]) -> Vec<VehicleImpact> {
    impacts_since(history, Tick(0))
}

/// `None` unless the run is a vehicle's.
pub(in crate::study) fn headline_of_run(
    history: &[Totals],
    bands: SeverityBands,
) -> Option<Headline> {
    let total = history.last()?.sections()?;
    let impacts = impacts_in(history).iter().map(VehicleImpact::located).collect();
    Some(Headline::new(impacts, total, &Scoring::with_bands(bands)))
}

/// The impacts that begin at `since` or later. Damage that continues from before, with no pause, is left out.
pub(in crate::study) fn impacts_since(history: &[Totals], since: Tick) -> Vec<VehicleImpact> {
    let moments = moments_in(history);
    let groups = group_into_impacts(&moments);
    let mut impacts = Vec::new();
    for (position, group) in groups.iter().enumerate() {
        // An impact's figures must not take in the beginning of the next.
        let end = groups.get(position + 1).map_or(history.len(), |next| next[0].index);
        let mut stretches = Vec::from_iter(group.chunk_by(|a, b| !is_pause(a.index, b.index)));
        stretches.retain(|stretch| stretch[0].index >= since.0 as usize);
        stretches.retain(|stretch| !is_sag(stretch[0].before, &rise_in(stretch)));
        impacts.extend(impact_of(&stretches, &history[..end]));
    }
    impacts
}

fn moments_in(history: &[Totals]) -> Vec<DamageMoment<'_>> {
    let mut moments = Vec::new();
    for (index, totals) in history.iter().enumerate().skip(1) {
        let (Some(before), Some(after)) = (history[index - 1].sections(), totals.sections()) else {
            continue;
        };
        if before != after {
            let stage =
                ScenarioStage { forces_begun: totals.forces_begun, launches: launches(totals) };
            let time = Tick(index as u32).seconds();
            moments.push(DamageMoment { index, time, before, after, stage: Some(stage) });
        }
    }
    moments
}

fn launches(totals: &Totals) -> Option<u32> {
    Some(totals.vehicle?.readings?.launches)
}

/// True if two ticks with damage are so far apart that the gauges of a crumpling body start from 0 again.
fn is_pause(earlier: usize, later: usize) -> bool {
    later - earlier > Tick::nearest(IMPACT_END_SECONDS).0 as usize
}

/// `stretches` are the impact's moments, divided at its pauses.
fn impact_of(stretches: &[&[DamageMoment<'_>]], history: &[Totals]) -> Option<VehicleImpact> {
    let first = stretches.first()?.first()?.index;
    let last = stretches.last()?.last()?.index;
    let before = &history[first - 1];
    let after = &history[last];
    let damage_by = |source: &Source| after.damage.by(*source) - before.damage.by(*source);
    let causes = Source::ALL.into_iter().filter(|source| damage_by(source) > 0.0);

    let mut hardest_first = stretches.to_vec();
    let hardness = |stretch: &[DamageMoment<'_>]| combined_damage(&rise_in(stretch));
    hardest_first.sort_by(|a, b| hardness(b).total_cmp(&hardness(a)));
    let figures = hardest_first.into_iter().filter_map(|stretch| figures_of(stretch, history));

    // A wheel or a wall of the cabin may still be moving in the quiet time after the last damage.
    let settled = (last + Tick::nearest(IMPACT_END_SECONDS).0 as usize).min(history.len() - 1);

    Some(VehicleImpact {
        first: Tick(first as u32),
        last: Tick(last as u32),
        speed: history[first].vehicle?.speed * 3.6,
        cause: causes.max_by(|a, b| damage_by(a).total_cmp(&damage_by(b))),
        before: *before.sections()?,
        after: *after.sections()?,
        figures: figures.reduce(CrashFigures::with_lighter_blow),
        lost: Lost { before: before.losses, after: history[settled].losses },
    })
}

fn figures_of(stretch: &[DamageMoment<'_>], history: &[Totals]) -> Option<CrashFigures> {
    let first = stretch.first()?.index;
    let last = stretch.last()?.index;
    let previous = &history[first - 1];
    let earliest =
        &history[(first - 1).saturating_sub(Tick::nearest(IMPACT_END_SECONDS).0 as usize)];
    let is_settling = earliest.sections() != previous.sections()
        && launches(earliest) == launches(&history[first]);
    if !is_settling {
        return CrashFigures::of(&history[first..], last + 1 - first);
    }

    // The gauges have run on from the impact before, and still show its dent. Starting a tick early
    // leaves no moment between the two impacts unmeasured.
    let figures = CrashFigures::of(&history[first - 1..], last + 2 - first)?;
    Some(figures.without_dent_of(&previous.vehicle?.readings?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{sections::Cell, sim::VehicleTotals};

    /// Each hit is a tick, a cell, and the beam damage that the cell takes in it. A force begins in
    /// each of the ticks `forces`.
    fn impacts_with(hits: &[(u32, usize, f64)], forces: &[u32]) -> Vec<VehicleImpact> {
        let mut sections = Snapshot::default();
        let totals = |tick: u32| {
            for &(_, cell, damage) in hits.iter().filter(|&&(hit_tick, ..)| hit_tick == tick) {
                sections.add(Channel::Beam, Cell::new(cell).unwrap(), damage);
            }
            Totals {
                vehicle: Some(VehicleTotals { sections, speed: tick.into(), readings: None }),
                forces_begun: forces.iter().filter(|&&begins| begins <= tick).count(),
                ..Totals::default()
            }
        };
        impacts_in(&(0..100).map(totals).collect::<Vec<_>>())
    }

    /// Each hit is a force's tick and the cell that takes 100 of beam damage in it.
    fn impacts_of(hits: &[(u32, usize)]) -> Vec<VehicleImpact> {
        let forces = Vec::from_iter(hits.iter().map(|&(tick, _)| tick));
        impacts_with(&Vec::from_iter(hits.iter().map(|&(tick, cell)| (tick, cell, 100.0))), &forces)
    }

    fn spans(impacts: &[VehicleImpact]) -> Vec<(u32, u32)> {
        impacts.iter().map(|impact| (impact.first.0, impact.last.0)).collect()
    }

    #[test]
    fn a_force_begins_a_new_impact_after_18_quiet_ticks() {
        assert_eq!(impacts_of(&[(10, 6), (28, 6)]).len(), 1);
        assert_eq!(impacts_of(&[(10, 6), (29, 6)]).len(), 2);
        assert_eq!(impacts_of(&[]), []);
    }

    #[test]
    fn all_that_one_force_leads_to_is_one_impact() {
        let tumble = [(10, 6, 100.0), (50, 17, 300.0), (90, 11, 80.0)];
        assert_eq!(spans(&impacts_with(&tumble, &[10])), [(10, 90)]);
    }

    #[test]
    fn a_body_that_still_settles_does_not_hide_the_next_hit() {
        let mut hits = vec![(10, 6, 50_000.0), (60, 18, 9000.0)];
        hits.extend((11..60).map(|tick| (tick, 6, 0.5)));
        assert_eq!(spans(&impacts_with(&hits, &[10, 60])), [(10, 59), (60, 60)]);
    }

    #[test]
    fn each_impact_has_only_its_own_damage_and_its_entry_speed() {
        let impacts = impacts_of(&[(10, 6), (11, 7), (60, 18)]);
        let summary = |impact: &VehicleImpact| {
            (impact.first.0, impact.last.0, impact.speed, impact.damage(), impact.location())
        };
        let expected = [
            (10, 11, 36.0, 200.0, Some(Location::FrontLeft)),
            (60, 60, 216.0, 100.0, Some(Location::RearRight)),
        ];
        assert_eq!(impacts.iter().map(summary).collect::<Vec<_>>(), expected);
    }
}

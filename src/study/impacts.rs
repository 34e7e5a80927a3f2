use super::CrashFigures;
use crate::{
    project::CrashFigure,
    sections::{Assessment, Channel, Location, Snapshot},
    sim::{QUIET, Source, Tick, Totals},
};

/// A stretch of damage to a vehicle.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VehicleImpact {
    /// The first and the last tick with damage.
    pub first: Tick,
    pub last: Tick,
    /// The vehicle's, on going into it, in km/h.
    pub speed: f64,
    /// What did most of its damage to bonds, if it did any.
    pub cause: Option<Source>,
    pub before: Snapshot,
    pub after: Snapshot,
    /// Only for a crumpling body.
    pub figures: Option<CrashFigures>,
}

impl VehicleImpact {
    /// By collision damage, or by beam damage if it has none or is a blast, whose only collisions
    /// are those of the vehicle rocking on its wheels.
    pub fn location(&self) -> Option<Location> {
        let channels = if self.is_blast() { &[Channel::Beam][..] } else { &Channel::ALL };
        location_between(&self.before, &self.after, channels)
    }

    /// Whether it is the one that began at `tick` in a run of slightly other documents.
    #[cfg(any(feature = "gui", test))]
    pub fn begins_near(&self, tick: Tick) -> bool {
        self.first.0.abs_diff(tick.0) <= Tick::nearest(QUIET / 2.0).0
    }

    /// Whether it was mainly vector damage.
    pub fn is_blast(&self) -> bool {
        use Source::{Capsule, ImpactSpread, Shear, ShockWave, Triangle};
        matches!(self.cause, Some(ShockWave | Capsule | Shear | Triangle | ImpactSpread))
    }

    /// Whether it is only a crumpled body settling a little further.
    fn is_a_sag(&self) -> bool {
        let is_slight = self.damage() < 0.002 * self.before.total(Channel::Beam);
        self.figures.is_some() && is_slight && self.hardness() == self.damage()
    }

    /// A dash where it has none.
    pub fn figure_text(&self, figure: CrashFigure) -> String {
        self.figures
            .as_ref()
            .and_then(|it| it.get(figure))
            .map_or("–".to_owned(), |it| figure.text(it))
    }

    pub fn hardest(impacts: &[Self]) -> Option<&Self> {
        impacts.iter().max_by(|a, b| a.hardness().total_cmp(&b.hardness()))
    }

    /// The sum of its collision damage and its beam damage.
    fn hardness(&self) -> f64 {
        self.damage() + self.after.since(&self.before).total(Channel::Collision)
    }

    /// The overall damage that it added.
    pub fn damage(&self) -> f64 {
        self.after.since(&self.before).total(Channel::Beam)
    }
}

/// By the first of `channels` that has one.
pub(super) fn location_between(
    old: &Snapshot,
    new: &Snapshot,
    channels: &[Channel],
) -> Option<Location> {
    channels.iter().find_map(|&it| Assessment::between(old, new, it).most_damaged())
}

/// Groups moments of damage, each a position and its time, into the first and last of each impact.
pub(super) fn stretches(moments: impl IntoIterator<Item = (usize, f64)>) -> Vec<[usize; 2]> {
    /// Times in a log are often rounded to this.
    const MILLISECOND: f64 = 0.001;
    let moments = Vec::from_iter(moments);
    let groups = moments.chunk_by(|a, b| b.1 - a.1 <= QUIET + MILLISECOND);
    groups.map(|it| [it[0].0, it[it.len() - 1].0]).collect()
}

/// The impacts in a run whose `history` has the totals of every tick from 0 on.
pub(crate) fn impacts_in(history: &[Totals]) -> Vec<VehicleImpact> {
    let damaged =
        (1..history.len()).filter(|&it| history[it].sections() != history[it - 1].sections());
    let launches = |tick: usize| Some(history[tick].vehicle?.readings?.launches);
    let impact = |[first, last]: [usize; 2]| {
        let (before, after) = (&history[first - 1], &history[last]);
        let done = |source: &Source| after.damage.by(*source) - before.damage.by(*source);
        let causes = Source::ALL.into_iter().filter(|it| done(it) > 0.0);
        Some(VehicleImpact {
            first: Tick(first as u32),
            last: Tick(last as u32),
            speed: history[first].vehicle?.speed * 3.6,
            cause: causes.max_by(|a, b| done(a).total_cmp(&done(b))),
            before: *before.sections()?,
            after: *after.sections()?,
            figures: CrashFigures::of(&history[first..], last + 1 - first),
        })
    };
    Vec::from_iter(damaged)
        .chunk_by(|&a, &b| launches(a) == launches(b))
        .flat_map(|ticks| stretches(ticks.iter().map(|&it| (it, Tick(it as u32).seconds()))))
        .filter_map(impact)
        .filter(|it| !it.is_a_sag())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{sections::Cell, sim::VehicleTotals};

    /// Each hit is a tick and the cell that takes 100 of beam damage in it.
    fn impacts_of(hits: &[(u32, usize)]) -> Vec<VehicleImpact> {
        let mut sections = Snapshot::default();
        let totals = |tick: u32| {
            for &(_, cell) in hits.iter().filter(|hit| hit.0 == tick) {
                sections.add(Channel::Beam, Cell::new(cell).unwrap(), 100.0);
            }
            Totals {
                vehicle: Some(VehicleTotals { sections, speed: tick.into(), readings: None }),
                ..Totals::default()
            }
        };
        impacts_in(&(0..100).map(totals).collect::<Vec<_>>())
    }

    #[test]
    fn an_impact_ends_after_18_quiet_ticks() {
        assert_eq!(impacts_of(&[(10, 6), (28, 6)]).len(), 1);
        assert_eq!(impacts_of(&[(10, 6), (29, 6)]).len(), 2);
        assert_eq!(impacts_of(&[]), []);
    }

    #[test]
    fn each_impact_has_only_its_own_damage_and_its_entry_speed() {
        let impacts = impacts_of(&[(10, 6), (11, 7), (60, 18)]);
        let summary =
            |it: &VehicleImpact| (it.first.0, it.last.0, it.speed, it.damage(), it.location());
        let expected = [
            (10, 11, 36.0, 200.0, Some(Location::FrontLeft)),
            (60, 60, 216.0, 100.0, Some(Location::RearRight)),
        ];
        assert_eq!(impacts.iter().map(summary).collect::<Vec<_>>(), expected);
    }
}

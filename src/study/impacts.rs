use crate::{
    sections::{Assessment, Channel, Location, Snapshot},
    sim::{Source, Tick, Totals},
};

/// An impact is over after this many seconds without damage.
const QUIET: f64 = 0.3;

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
}

impl VehicleImpact {
    /// By collision damage, or by beam damage if it has none or is a blast, whose only collisions
    /// are those of the vehicle rocking on its wheels.
    pub fn location(&self) -> Option<Location> {
        let mut channels =
            Channel::ALL.into_iter().filter(|&it| it == Channel::Beam || !self.is_blast());
        channels.find_map(|it| Assessment::between(&self.before, &self.after, it).most_damaged())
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

    /// The overall damage that it added.
    pub fn damage(&self) -> f64 {
        self.after.since(&self.before).total(Channel::Beam)
    }
}

/// The impacts in a run whose `history` has the totals of every tick from 0 on.
pub(crate) fn impacts_in(history: &[Totals]) -> Vec<VehicleImpact> {
    let mut impacts: Vec<VehicleImpact> = Vec::new();
    for (tick, pair) in (1..).map(Tick).zip(history.windows(2)) {
        let (Some(before), Some(after)) = (&pair[0].vehicle, &pair[1].vehicle) else { break };
        if before.sections == after.sections {
            continue;
        }
        match impacts.last_mut().filter(|open| tick.0 - open.last.0 <= Tick::nearest(QUIET).0) {
            Some(open) => (open.last, open.after) = (tick, after.sections),
            None => impacts.push(VehicleImpact {
                first: tick,
                last: tick,
                speed: after.speed * 3.6,
                cause: None,
                before: before.sections,
                after: after.sections,
            }),
        }
    }
    for impact in &mut impacts {
        let [before, after] =
            [impact.first.0 - 1, impact.last.0].map(|tick| history[tick as usize].damage);
        let done = |source: &Source| after.by(*source) - before.by(*source);
        impact.cause = Source::ALL
            .into_iter()
            .filter(|it| done(it) > 0.0)
            .max_by(|a, b| done(a).total_cmp(&done(b)));
    }
    impacts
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
                vehicle: Some(VehicleTotals { sections, speed: tick.into() }),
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

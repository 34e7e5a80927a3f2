//! What a person reads first about a vehicle: "Front, Severe; then Rear, Moderate".

use std::{cmp::Ordering, fmt};

use super::Scoring;
use crate::sections::{Channel, Location, Severity, Snapshot};

/// A headline names no more impacts than this, and counts the lighter ones.
const MOST_NAMED: usize = 3;

/// What one impact did, and where.
pub struct LocatedDamage {
    pub location: Option<Location>,
    /// The channel that the impact is located by, and so the one that shows it on a heatmap.
    pub channel: Channel,
    /// The damage that the impact added.
    pub rises: Snapshot,
}

impl LocatedDamage {
    /// Damage that is not known to be one impact's, such as a lone snapshot's.
    pub fn of_all(rises: &Snapshot, scoring: &Scoring) -> Self {
        let assessment = scoring.assess(rises);
        Self { location: assessment.most_damaged(), channel: assessment.channel(), rises: *rises }
    }

    /// Orders by overall damage, and harmless knocks by their collision damage.
    fn compare_damage(&self, other: &Self) -> Ordering {
        let compare_on = |channel| self.rises.total(channel).total_cmp(&other.rises.total(channel));
        compare_on(Channel::Beam).then_with(|| compare_on(Channel::Collision))
    }
}

/// The worst impacts of a run or a log, in the order in which they happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Headline {
    /// The location and the severity of each impact that is spelled out.
    named: Vec<(Option<Location>, Severity)>,
    /// How many more impacts did damage.
    lighter: usize,
    /// The severity of all damage together.
    overall: Severity,
    /// Where the worst impact struck.
    pub location: Option<Location>,
    /// The channel that shows the worst impact.
    pub channel: Channel,
}

impl Headline {
    /// `impacts` are in order of time. `total` is all the damage, including any between the impacts.
    pub fn new(mut impacts: Vec<LocatedDamage>, total: &Snapshot, scoring: &Scoring) -> Self {
        if impacts.is_empty() {
            impacts.push(LocatedDamage::of_all(total, scoring));
        }
        let mut ranking = Vec::from_iter(0..impacts.len());
        ranking.sort_by(|&a, &b| impacts[b].compare_damage(&impacts[a]));
        let worst = &impacts[ranking[0]];
        let overall = scoring.severity_of(total);

        let severity_at = |index: usize| scoring.severity_of(&impacts[index].rises);
        ranking.retain(|&index| severity_at(index) > Severity::NoDamage);
        let lighter = ranking.len().saturating_sub(MOST_NAMED);
        ranking.truncate(MOST_NAMED);

        // Back into the order of time.
        ranking.sort_unstable();
        let mut named = Vec::new();
        for index in ranking {
            named.push((impacts[index].location, severity_at(index)));
        }
        if named.is_empty() && overall > Severity::NoDamage {
            // Harmless impacts have added up.
            named.push((worst.location, overall));
        }
        Self { named, lighter, overall, location: worst.location, channel: worst.channel }
    }

    /// True if more than one impact did damage, so that the score of all damage together may mislead.
    pub fn has_several_impacts(&self) -> bool {
        self.named.len() > 1
    }
}

impl fmt::Display for Headline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.named.is_empty() {
            return formatter.write_str(self.overall.name());
        }
        for (index, (location, severity)) in self.named.iter().enumerate() {
            if index > 0 {
                formatter.write_str("; then ")?;
            }
            // Only the middle cell is in no location.
            write!(formatter, "{}, {}", location.map_or("Core", Location::name), severity.name())?;
        }
        if self.lighter > 0 {
            write!(formatter, "; and {} more", self.lighter)?;
        }
        if self.named.iter().all(|&(_, severity)| severity < self.overall) {
            write!(formatter, "; {} in all", self.overall.name())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sections::Cell;

    /// Each hit is a location and the overall damage done there.
    fn headline_of(hits: &[(Location, f64)]) -> Headline {
        let mut total = Snapshot::default();
        let mut impacts = Vec::new();
        for &(location, damage) in hits {
            let mut rises = Snapshot::default();
            for snapshot in [&mut rises, &mut total] {
                snapshot.add(Channel::Beam, Cell::new(0).unwrap(), damage);
            }
            impacts.push(LocatedDamage { location: Some(location), channel: Channel::Beam, rises });
        }
        Headline::new(impacts, &total, &Scoring::default())
    }

    #[test]
    fn impacts_are_told_in_order_and_the_worst_gives_the_location() {
        let headline = headline_of(&[(Location::Rear, 12_000.0), (Location::Front, 40_000.0)]);
        assert_eq!(headline.to_string(), "Rear, Moderate; then Front, Severe");
        assert_eq!(headline.location, Some(Location::Front));
    }

    #[test]
    fn harmless_impacts_are_left_out_unless_they_add_up() {
        let text = |hits: &[(Location, f64)]| headline_of(hits).to_string();
        assert_eq!(text(&[]), "No damage");
        assert_eq!(text(&[(Location::Top, 30.0)]), "No damage");
        assert_eq!(text(&[(Location::Top, 30.0), (Location::Left, 900.0)]), "Left, Minor");
        assert_eq!(text(&[(Location::Top, 30.0), (Location::Left, 40.0)]), "Left, Minor");
    }

    #[test]
    fn of_many_impacts_the_worst_three_are_named_and_so_is_a_worse_total() {
        use Location::{Front, Left, Rear, Right, Top};
        let hits = [(Top, 100.0), (Left, 6000.0), (Right, 200.0), (Rear, 9000.0), (Front, 300.0)];
        assert_eq!(
            headline_of(&hits).to_string(),
            "Left, Minor; then Rear, Minor; then Front, Minor; and 2 more; Moderate in all"
        );
    }
}

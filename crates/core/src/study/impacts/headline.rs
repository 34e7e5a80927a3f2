//! What a person reads first about a vehicle: "Front, Severe; then Rear, Moderate".

use std::fmt;

use super::Scoring;
use crate::sections::{Channel, Location, Severity, Snapshot};

/// A headline names no more impacts than this, and counts the lighter ones.
const MOST_NAMED: usize = 3;

/// What one impact did, and where.
pub struct LocatedDamage {
    pub location: Option<Location>,
    /// The channel that it is located by, and so the one that shows it on a heatmap.
    pub channel: Channel,
    pub rises: Snapshot,
}

impl LocatedDamage {
    /// Damage that is not known to be one impact's, such as a lone snapshot's.
    pub fn of_all(rises: &Snapshot, scoring: &Scoring) -> Self {
        let assessment = scoring.assess(rises);
        Self { location: assessment.most_damaged(), channel: assessment.channel(), rises: *rises }
    }

    /// Orders by overall damage, and harmless knocks by their collision damage.
    fn weight(&self) -> [f64; 2] {
        [Channel::Beam, Channel::Collision].map(|channel| self.rises.total(channel))
    }
}

/// The worst impacts of a run or a log, in the order in which they happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Headline {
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
    /// `impacts` are in order of time. `total` is all the damage, also that between them.
    pub fn new(mut impacts: Vec<LocatedDamage>, total: &Snapshot, scoring: &Scoring) -> Self {
        if impacts.is_empty() {
            impacts.push(LocatedDamage::of_all(total, scoring));
        }
        let weights = Vec::from_iter(impacts.iter().map(LocatedDamage::weight));
        let mut ranking = Vec::from_iter(0..impacts.len());
        ranking.sort_by(|&a, &b| {
            let ([beam_a, collision_a], [beam_b, collision_b]) = (weights[a], weights[b]);
            beam_b.total_cmp(&beam_a).then(collision_b.total_cmp(&collision_a))
        });
        let worst = &impacts[ranking[0]];
        let overall = scoring.severity_of(total);

        let severity_at = |index: usize| scoring.severity_of(&impacts[index].rises);
        ranking.retain(|&index| severity_at(index) > Severity::NoDamage);
        let lighter = ranking.len().saturating_sub(MOST_NAMED);
        ranking.truncate(MOST_NAMED);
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

    /// Whether more than one impact did damage, so that the score of all of it may mislead.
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
        let (mut total, mut impacts) = (Snapshot::default(), Vec::new());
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

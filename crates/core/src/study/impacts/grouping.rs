//! Decides which moments of damage are one impact, for runs and for games' logs alike.
//!
//! A crash goes on doing damage after its blow: the car drops back on its wheels half a second
//! later, its body sags, or it rolls on. Moments that follow each other closely form a burst, and
//! each burst either begins an impact or belongs to the one before.

use crate::{
    sections::{Cell, Channel, Location, Snapshot},
    sim::IMPACT_END_SECONDS,
};

/// The slack on every interval, in seconds, because times in a log are often rounded to this.
const MILLISECOND: f64 = 0.001;
/// Seconds between two moments of one burst, at most. Games are asked to log this often.
const BURST_GAP: f64 = 0.1;
/// Seconds after an impact's latest damage in which a log may still show its aftermath.
const SETTLING_TIME: f64 = 2.0;
/// A vehicle whose body has been struck again and again for this many seconds is tumbling. A barrier stops one
/// in less than 0.4 s.
const TUMBLING_TIME: f64 = 0.5;
/// Seconds for which a tumbling vehicle may be in the air.
const LONGEST_FLIGHT: f64 = 1.0;

/// A burst that adds less than this share to an impact's damage is its aftermath.
const AFTERMATH_SHARE: f64 = 0.01;
/// The aftermath's share for a burst that strikes only the underside. A hard landing after a blast adds 2 %.
const LANDING_SHARE: f64 = 0.1;
/// A landing has at least this share of its collision damage in the bottom cells.
const UNDERSIDE_SHARE: f64 = 0.9;
/// A vehicle that has overturned has more than this share of its collision damage in the top cells.
/// A van that meets a tall barrier with its side has a fifth there.
const ROOF_SHARE: f64 = 0.25;
/// A burst with no collision that adds less than this share to the whole vehicle's damage is a sag.
const SAG_SHARE: f64 = 0.002;
/// A blow is over once no moment adds this share to it.
const TRACE_SHARE: f64 = 0.001;

/// A tick of a run, or a snapshot of a log, in which damage rose.
pub(in crate::study) struct DamageMoment<'a> {
    /// The position in the run's history, or among the log's samples.
    pub index: usize,
    /// In seconds.
    pub time: f64,
    pub before: &'a Snapshot,
    pub after: &'a Snapshot,
    /// `None` in a log, whose impacts are told apart by their damage alone.
    pub stage: Option<ScenarioStage>,
}

/// How far a run has come through its scenario.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::study) struct ScenarioStage {
    /// How many of the scenario's forces have begun.
    pub forces_begun: usize,
    /// See [`crate::sim::Readings::launches`]. Only a crumpling body counts them.
    pub launches: Option<u32>,
}

/// The moments of each impact, in order. A sag long after any impact belongs to none.
pub(in crate::study) fn group_into_impacts<'a, 'b>(
    moments: &'a [DamageMoment<'b>],
) -> Vec<&'a [DamageMoment<'b>]> {
    let mut impacts: Vec<ImpactSpan> = Vec::new();
    let mut end = 0;
    for burst in moments.chunk_by(is_one_burst) {
        let start = end;
        end += burst.len();
        let role = impacts.last().map_or(BurstRole::NewImpact, |last| last.role_of(burst, moments));
        match role {
            BurstRole::LoneSag => continue,
            BurstRole::NewImpact => impacts.push(ImpactSpan { start, end, last_blow: start }),
            BurstRole::FurtherBlow | BurstRole::Aftermath => {}
        }

        let Some(impact) = impacts.last_mut() else { continue };
        impact.end = end;
        if role != BurstRole::Aftermath {
            let trace = TRACE_SHARE * combined_damage(&rise_in(&moments[impact.start..end]));
            let is_blow = |moment: &DamageMoment<'_>| combined_damage(&moment.rise()) > trace;
            impact.last_blow = start + burst.iter().rposition(is_blow).unwrap_or(burst.len() - 1);
        }
    }
    impacts.into_iter().map(|impact| &moments[impact.start..impact.end]).collect()
}

fn is_one_burst(earlier: &DamageMoment<'_>, later: &DamageMoment<'_>) -> bool {
    let has_new_cause = match later.stage {
        Some(_) => later.stage != earlier.stage,
        None => is_sudden(earlier, later),
    };
    is_within(BURST_GAP, earlier, later) && !has_new_cause
}

/// An impact so far, as positions in the list of all moments. `end` is exclusive.
struct ImpactSpan {
    start: usize,
    end: usize,
    /// The latest moment that was neither aftermath nor a trace.
    last_blow: usize,
}

/// What a burst is to the impact before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BurstRole {
    NewImpact,
    FurtherBlow,
    /// The burst counts towards the impact, but does not keep the next impact from beginning.
    Aftermath,
    /// The body settles long after the impact. The burst counts towards no impact.
    LoneSag,
}

impl ImpactSpan {
    fn role_of(&self, burst: &[DamageMoment<'_>], moments: &[DamageMoment<'_>]) -> BurstRole {
        let first = &burst[0];
        let latest = &moments[self.end - 1];
        let last_blow = &moments[self.last_blow];
        let rise = rise_in(burst);
        let launches = |moment: &DamageMoment<'_>| moment.stage?.launches;
        let is_new_crash = launches(first) != launches(latest);

        if is_sag(first.before, &rise) {
            let follows_closely = is_within(IMPACT_END_SECONDS, latest, first) && !is_new_crash;
            return if follows_closely { BurstRole::Aftermath } else { BurstRole::LoneSag };
        }
        if is_new_crash {
            return BurstRole::NewImpact;
        }

        // A vehicle that strikes the ground this soon has not come to rest, however lightly it does.
        let follows_the_blow = is_within(IMPACT_END_SECONDS, last_blow, first);
        if follows_the_blow && rise.total(Channel::Collision) > 0.0 {
            return BurstRole::FurtherBlow;
        }

        let so_far = rise_in(&moments[self.start..self.end]);
        let is_slight = is_slight_beside(&so_far, &rise);
        let is_the_same_impact = if first.stage.is_some() {
            first.stage == last_blow.stage
        } else if is_slight {
            is_within(SETTLING_TIME, latest, first)
        } else {
            let rights_itself = is_landing(&rise) && has_overturned(&so_far);
            is_within(LONGEST_FLIGHT, latest, first) && (rights_itself || self.is_tumbling(moments))
        };
        if is_the_same_impact && is_slight {
            BurstRole::Aftermath
        } else if is_the_same_impact || follows_the_blow {
            BurstRole::FurtherBlow
        } else {
            BurstRole::NewImpact
        }
    }

    /// True if the impact's collisions, other than landings, span more than [`TUMBLING_TIME`].
    fn is_tumbling(&self, moments: &[DamageMoment<'_>]) -> bool {
        let blows = &moments[self.start..=self.last_blow];
        let mut collisions =
            blows.iter().filter(|moment| moment.has_collision() && !is_landing(&moment.rise()));
        let ends = collisions.next().zip(collisions.next_back());
        ends.is_some_and(|(first, last)| !is_within(TUMBLING_TIME, first, last))
    }
}

impl DamageMoment<'_> {
    fn rise(&self) -> Snapshot {
        self.after.since(self.before)
    }

    pub fn has_collision(&self) -> bool {
        let has_risen = |cell| {
            self.after.get(Channel::Collision, cell) > self.before.get(Channel::Collision, cell)
        };
        Cell::all().any(has_risen)
    }
}

fn is_within(seconds: f64, earlier: &DamageMoment<'_>, later: &DamageMoment<'_>) -> bool {
    later.time - earlier.time <= seconds + MILLISECOND
}

/// The damage that `moments` add, from the first to the last. The slice must not be empty.
pub(in crate::study) fn rise_in(moments: &[DamageMoment<'_>]) -> Snapshot {
    moments[moments.len() - 1].after.since(moments[0].before)
}

/// Beam damage and collision damage together, as a measure of how much has happened.
pub(in crate::study) fn combined_damage(rise: &Snapshot) -> f64 {
    rise.total(Channel::Beam) + rise.total(Channel::Collision)
}

/// True if `rise` is only the body settling a little further. `before` is the damage that it had already.
pub(super) fn is_sag(before: &Snapshot, rise: &Snapshot) -> bool {
    rise.total(Channel::Collision) == 0.0
        && rise.total(Channel::Beam) < SAG_SHARE * before.total(Channel::Beam)
}

/// True if `later` is a blow that comes while the body has only been settling.
fn is_sudden(earlier: &DamageMoment<'_>, later: &DamageMoment<'_>) -> bool {
    let trace = TRACE_SHARE * combined_damage(earlier.after);
    combined_damage(&earlier.rise()) < trace && combined_damage(&later.rise()) > trace
}

/// True if something has struck the underside, and hardly anything else.
fn is_landing(rise: &Snapshot) -> bool {
    collisions_at(Location::Bottom, rise) > UNDERSIDE_SHARE * rise.total(Channel::Collision)
}

fn has_overturned(rise: &Snapshot) -> bool {
    collisions_at(Location::Top, rise) > ROOF_SHARE * rise.total(Channel::Collision)
}

fn collisions_at(location: Location, rise: &Snapshot) -> f64 {
    location.cells().map(|cell| rise.get(Channel::Collision, cell)).sum()
}

/// True if the damage of a `burst` is small enough to be the aftermath of `impact`.
fn is_slight_beside(impact: &Snapshot, burst: &Snapshot) -> bool {
    let share = if is_landing(burst) { LANDING_SHARE } else { AFTERMATH_SHARE };
    if impact.total(Channel::Beam) > 0.0 {
        burst.total(Channel::Beam) < share * impact.total(Channel::Beam)
    } else {
        combined_damage(burst) < share * combined_damage(impact)
    }
}

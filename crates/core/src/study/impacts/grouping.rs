//! Decides which moments of damage are one impact, for runs and for games' logs alike.
//!
//! A crash goes on doing damage after its blow: the car drops back on its wheels half a second
//! later, its body sags, or it rolls on. Moments that follow each other closely form a burst, and
//! each burst either begins an impact or belongs to the one before.

use crate::{
    sections::{Cell, Channel, Location, Snapshot},
    sim::QUIET,
};

/// Seconds. Times in a log are often rounded to this.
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
/// The same for a burst that strikes only the underside. A hard landing after a blast adds 2 %.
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
pub(in crate::study) struct Moment<'a> {
    /// Its position in the run's history or in the log.
    pub index: usize,
    /// Seconds.
    pub time: f64,
    pub before: &'a Snapshot,
    pub after: &'a Snapshot,
    /// A log has none, so its impacts are told apart by their damage alone.
    pub script: Option<Script>,
}

/// How far a run has come through its scenario.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::study) struct Script {
    pub forces_begun: usize,
    /// See [`crate::sim::Readings::launches`]. Only a crumpling body counts them.
    pub launches: Option<u32>,
}

/// The moments of each impact, in order. A sag that stands by itself is in none.
pub(in crate::study) fn group_into_impacts<'a, 'b>(
    moments: &'a [Moment<'b>],
) -> Vec<&'a [Moment<'b>]> {
    let is_one_burst = |earlier: &Moment<'_>, later: &Moment<'_>| {
        let has_new_cause = match later.script {
            Some(_) => later.script != earlier.script,
            None => is_sudden(earlier, later),
        };
        is_within(BURST_GAP, earlier, later) && !has_new_cause
    };
    let mut impacts: Vec<Group> = Vec::new();
    let mut end = 0;
    for burst in moments.chunk_by(is_one_burst) {
        let start = end;
        end += burst.len();
        let role = impacts.last().map_or(Role::NewImpact, |group| group.role_of(burst, moments));
        if role == Role::NewImpact {
            impacts.push(Group { start, end, last_blow: start });
        }
        let Some(group) = impacts.last_mut().filter(|_| role != Role::LoneSag) else { continue };
        group.end = end;
        if role != Role::Aftermath {
            let trace = TRACE_SHARE * damage_in(&rise_in(&moments[group.start..end]));
            let is_blow = |moment: &Moment<'_>| damage_in(&moment.rise()) > trace;
            group.last_blow = start + burst.iter().rposition(is_blow).unwrap_or(burst.len() - 1);
        }
    }
    impacts.into_iter().map(|group| &moments[group.start..group.end]).collect()
}

/// An impact so far, by positions in the list of all moments.
struct Group {
    start: usize,
    end: usize,
    /// The latest moment that was neither aftermath nor a trace.
    last_blow: usize,
}

/// What a burst is to the impact before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    NewImpact,
    FurtherBlow,
    /// It counts towards the impact, but does not keep the next one from beginning.
    Aftermath,
    LoneSag,
}

impl Group {
    fn role_of(&self, burst: &[Moment<'_>], moments: &[Moment<'_>]) -> Role {
        let (first, latest, last_blow) =
            (&burst[0], &moments[self.end - 1], &moments[self.last_blow]);
        let rise = rise_in(burst);
        let launches = |moment: &Moment<'_>| moment.script?.launches;
        let is_new_crash = launches(first) != launches(latest);

        if is_sag(first.before, &rise) {
            let follows_closely = is_within(QUIET, latest, first) && !is_new_crash;
            return if follows_closely { Role::Aftermath } else { Role::LoneSag };
        }
        if is_new_crash {
            return Role::NewImpact;
        }

        // A vehicle that strikes the ground this soon has not come to rest, however lightly it does.
        let follows_the_blow = is_within(QUIET, last_blow, first);
        if follows_the_blow && rise.total(Channel::Collision) > 0.0 {
            return Role::FurtherBlow;
        }

        let so_far = rise_in(&moments[self.start..self.end]);
        let is_slight = is_slight_beside(&so_far, &rise);
        let is_the_same_impact = if first.script.is_some() {
            first.script == last_blow.script
        } else if is_slight {
            is_within(SETTLING_TIME, latest, first)
        } else {
            let rights_itself = is_landing(&rise) && has_overturned(&so_far);
            is_within(LONGEST_FLIGHT, latest, first) && (rights_itself || self.is_tumbling(moments))
        };
        if is_the_same_impact && is_slight {
            Role::Aftermath
        } else if is_the_same_impact || follows_the_blow {
            Role::FurtherBlow
        } else {
            Role::NewImpact
        }
    }

    fn is_tumbling(&self, moments: &[Moment<'_>]) -> bool {
        let blows = &moments[self.start..=self.last_blow];
        let mut collisions =
            blows.iter().filter(|moment| moment.has_collision() && !is_landing(&moment.rise()));
        let ends = collisions.next().zip(collisions.next_back());
        ends.is_some_and(|(first, last)| !is_within(TUMBLING_TIME, first, last))
    }
}

impl Moment<'_> {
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

fn is_within(seconds: f64, earlier: &Moment<'_>, later: &Moment<'_>) -> bool {
    later.time - earlier.time <= seconds + MILLISECOND
}

/// The damage from the first of some moments to the last. There is at least one.
pub(in crate::study) fn rise_in(moments: &[Moment<'_>]) -> Snapshot {
    moments[moments.len() - 1].after.since(moments[0].before)
}

fn damage_in(rise: &Snapshot) -> f64 {
    rise.total(Channel::Beam) + rise.total(Channel::Collision)
}

/// Whether `rise` is only a body that had the damage `before` settling a little further.
pub(super) fn is_sag(before: &Snapshot, rise: &Snapshot) -> bool {
    rise.total(Channel::Collision) == 0.0
        && rise.total(Channel::Beam) < SAG_SHARE * before.total(Channel::Beam)
}

/// Whether `later` is a blow that comes while the body has only been settling.
fn is_sudden(earlier: &Moment<'_>, later: &Moment<'_>) -> bool {
    let trace = TRACE_SHARE * damage_in(earlier.after);
    damage_in(&earlier.rise()) < trace && damage_in(&later.rise()) > trace
}

/// Whether something has struck the underside, and hardly anything else.
fn is_landing(rise: &Snapshot) -> bool {
    collisions_at(Location::Bottom, rise) > UNDERSIDE_SHARE * rise.total(Channel::Collision)
}

fn has_overturned(rise: &Snapshot) -> bool {
    collisions_at(Location::Top, rise) > ROOF_SHARE * rise.total(Channel::Collision)
}

fn collisions_at(location: Location, rise: &Snapshot) -> f64 {
    location.cells().map(|cell| rise.get(Channel::Collision, cell)).sum()
}

/// Whether a `burst` is small enough to have come of `impact`.
fn is_slight_beside(impact: &Snapshot, burst: &Snapshot) -> bool {
    let share = if is_landing(burst) { LANDING_SHARE } else { AFTERMATH_SHARE };
    if impact.total(Channel::Beam) > 0.0 {
        burst.total(Channel::Beam) < share * impact.total(Channel::Beam)
    } else {
        damage_in(burst) < share * damage_in(impact)
    }
}

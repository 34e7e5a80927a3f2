//! What a vehicle has lost, in a player's words.

use std::fmt;

use crate::sim::{Component, Losses};

/// Components that are named as one when all of them are lost. Earlier entries are tried first.
const SETS: [(&str, &[Component]); 12] = {
    use Component::*;
    [
        ("all side windows", &[FrontLeftWindow, FrontRightWindow, RearLeftWindow, RearRightWindow]),
        ("both left windows", &[FrontLeftWindow, RearLeftWindow]),
        ("both right windows", &[FrontRightWindow, RearRightWindow]),
        ("both front windows", &[FrontLeftWindow, FrontRightWindow]),
        ("both headlamps", &[LeftHeadlamp, RightHeadlamp]),
        ("both tail lamps", &[LeftTailLamp, RightTailLamp]),
        ("both bumpers", &[FrontBumper, RearBumper]),
        ("all wheels", &[FrontLeftWheel, FrontRightWheel, RearLeftWheel, RearRightWheel]),
        ("both front wheels", &[FrontLeftWheel, FrontRightWheel]),
        ("both rear wheels", &[RearLeftWheel, RearRightWheel]),
        ("both left wheels", &[FrontLeftWheel, RearLeftWheel]),
        ("both right wheels", &[FrontRightWheel, RearRightWheel]),
    ]
};

/// What a vehicle lost between two moments. It is shown as two sentences, as in "Lost the windscreen
/// and both headlamps. The cabin held."
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lost {
    pub before: Losses,
    pub after: Losses,
}

impl Lost {
    /// The windows, lamps, bumpers and wheels that were lost in between.
    pub fn fittings(self) -> impl Iterator<Item = Component> {
        self.after.since(self.before).fittings()
    }

    /// False if the cabin has given way, in between or earlier.
    pub fn has_cabin_held(self) -> bool {
        !self.after.contains(Component::Cabin)
    }

    fn names(self) -> Vec<String> {
        let mut left = Vec::from_iter(self.fittings());
        let mut names = Vec::new();
        while let Some(&first) = left.first() {
            let is_whole =
                |members: &[Component]| members.iter().all(|member| left.contains(member));
            match SETS.iter().find(|(_, members)| members.contains(&first) && is_whole(members)) {
                Some(&(name, members)) => {
                    names.push(name.to_owned());
                    left.retain(|component| !members.contains(component));
                }
                None => names.push(format!("the {}", left.remove(0).name())),
            }
        }
        names
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.names().as_slice() {
            [] => write!(formatter, "No parts lost.")?,
            [only] => write!(formatter, "Lost {only}.")?,
            [others @ .., last] => write!(formatter, "Lost {} and {last}.", others.join(", "))?,
        }
        formatter.write_str(if self.has_cabin_held() {
            " The cabin held."
        } else if self.before.contains(Component::Cabin) {
            " The cabin had given way before."
        } else {
            " The cabin gave way."
        })
    }
}

#[cfg(test)]
mod tests {
    use Component::*;

    use super::*;

    fn text(before: &[Component], now: &[Component]) -> String {
        let before = before.iter().copied().fold(Losses::default(), Losses::with);
        Lost { before, after: now.iter().copied().fold(before, Losses::with) }.to_string()
    }

    #[test]
    fn pairs_are_named_as_one_and_earlier_losses_are_left_out() {
        assert_eq!(text(&[], &[]), "No parts lost. The cabin held.");
        assert_eq!(
            text(&[], &[Windscreen, LeftHeadlamp, RightHeadlamp, FrontLeftWheel, Cabin]),
            "Lost the windscreen, both headlamps and the front left wheel. The cabin gave way."
        );
        assert_eq!(
            text(&[LeftHeadlamp, Cabin], &[RightHeadlamp]),
            "Lost the right headlamp. The cabin had given way before."
        );
    }
}

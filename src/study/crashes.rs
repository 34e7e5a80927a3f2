//! One vehicle in several crashes at several speeds.

use super::Case;
use crate::project::{Action, Crash, CrashKind, Force};

/// Seconds: when each crash happens, and when its run ends.
const TIMES: [f64; 2] = [0.5, 2.5];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Crashes {
    pub kinds: Vec<CrashKind>,
    /// km/h; 0 is passed over.
    pub speeds: Vec<f64>,
}

impl Default for Crashes {
    fn default() -> Self {
        use CrashKind::{Front, FrontLeft, Rear, Roof, SideLeft};
        Self { kinds: vec![Front, FrontLeft, SideLeft, Rear, Roof], speeds: vec![15.0, 50.0, 80.0] }
    }
}

impl Crashes {
    /// Each takes the place of the forces and the expectations of `vehicle`.
    pub fn cases(&self, vehicle: &Case) -> Vec<Case> {
        let case = |kind: CrashKind, speed: f64| {
            let mut case =
                Case { name: format!("{}, {speed} km/h", kind.label()), ..vehicle.clone() };
            case.scenario.forces =
                vec![Force::new(TIMES[0], Action::Crash(Crash { speed, ..Crash::of_kind(kind) }))];
            (case.scenario.duration, case.scenario.expectations) = (TIMES[1], Vec::new());
            case.scenario.description.clear();
            case
        };
        let speeds = self.speeds.iter().filter(|&&speed| speed != 0.0);
        self.kinds
            .iter()
            .flat_map(|&kind| speeds.clone().map(move |&speed| case(kind, speed)))
            .collect()
    }
}

//! The standard batch of a vehicle: crashes of several kinds at several speeds, gunfire and a blast.

use blastlab_geometry::Progress;
use glam::{DVec3, dvec3};

use super::Case;
use crate::{
    document::{Action, Crash, CrashKind, Force, Shot, WeaponForce},
    sections::Grid,
};

/// When each test begins, in seconds.
const START_TIME: f64 = 0.5;
/// How long each run lasts, in seconds.
const RUN_DURATION: f64 = 2.5;
/// Seconds between two shots. They follow each other closely enough to be one impact.
const SHOT_INTERVAL: f64 = 0.1;
/// Where the shots strike the left side, as shares of the length from the nose and of the height.
/// Seven go along the wings and doors, and three at the windows.
const SHOT_PLACES: [[f64; 2]; 10] = [
    [0.14, 0.52],
    [0.26, 0.52],
    [0.38, 0.52],
    [0.5, 0.52],
    [0.62, 0.52],
    [0.74, 0.52],
    [0.86, 0.52],
    [0.4, 0.8],
    [0.47, 0.8],
    [0.6, 0.8],
];
/// How far the grenade is from the middle of the left side, in metres.
const BLAST_DISTANCE: f64 = 1.0;

/// The runs that replace a vehicle's own forces and expectations.
#[derive(Clone, Debug, PartialEq)]
pub struct StandardBatch {
    pub kinds: Vec<CrashKind>,
    /// Every kind of crash is run at each of these speeds, in km/h. A speed of 0 is skipped.
    pub speeds: Vec<f64>,
    /// True if the vehicle is also shot at, and has a grenade go off beside it.
    pub has_weapons: bool,
    /// True if each run lasts as long as the scenario, instead of just long enough for its test.
    pub keep_duration: bool,
}

impl Default for StandardBatch {
    fn default() -> Self {
        use CrashKind::{Front, FrontLeft, Rear, Roof, SideLeft};
        let kinds = vec![Front, FrontLeft, SideLeft, Rear, Roof];
        Self { kinds, speeds: vec![15.0, 50.0, 80.0], has_weapons: true, keep_duration: false }
    }
}

impl StandardBatch {
    /// The crashes come first, and then the weapons.
    pub(super) fn cases(&self, case: &Case) -> Vec<Case> {
        let mut cases = Vec::new();
        for &kind in &self.kinds {
            for &speed in self.speeds.iter().filter(|&&speed| speed != 0.0) {
                let crash = Action::Crash(Crash { speed, ..Crash::of_kind(kind) });
                let name = format!("{}, {speed} km/h", kind.label());
                cases.push(self.case_with(case, name, vec![Force::new(START_TIME, crash)]));
            }
        }
        if self.has_weapons
            && let Some(front) = case.scenario.family().front
        {
            // An asset that cannot be built needs no aim, as each of its runs reports the cause.
            let asset = case.scenario.build_asset(&Progress::default());
            let grid = asset.ok().map(|asset| front.grid(asset.bounds()));
            for test in WeaponTest::ALL {
                let forces = grid.map(|grid| test.forces(&grid)).unwrap_or_default();
                cases.push(self.case_with(case, test.run_name().to_owned(), forces));
            }
        }
        cases
    }

    fn case_with(&self, case: &Case, name: String, forces: Vec<Force>) -> Case {
        let mut varied = case.copy_named(name);
        // A standard test is of the vehicle by itself, wherever its scenario has it.
        varied.scenario = case.scenario.alone();
        varied.scenario.forces = forces;
        if !self.keep_duration {
            varied.scenario.duration = RUN_DURATION;
        }
        varied
    }
}

/// These use the stock weapons, whatever the project's are, so that only the vehicle decides the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WeaponTest {
    Pistol,
    Rifle,
    Grenade,
}

impl WeaponTest {
    const ALL: [Self; 3] = [Self::Pistol, Self::Rifle, Self::Grenade];

    /// Baselines store these names, so they must not change.
    fn run_name(self) -> &'static str {
        match self {
            Self::Pistol => "Pistol, 10 shots",
            Self::Rifle => "Rifle, 10 shots",
            Self::Grenade => "Grenade, 1 m away",
        }
    }

    fn forces(self, grid: &Grid) -> Vec<Force> {
        let size = DVec3::from(grid.size());
        let left = grid.axes().x_axis;
        let on_the_side =
            |[along, up]: [f64; 2]| grid.to_world(dvec3(0.5, along - 0.5, up - 0.5) * size);
        let fired = |name: &str, weapon: WeaponForce, time: f64, point: DVec3| {
            // Whole millimetres keep the last digits of the asset's box out of a baseline's inputs.
            let shot = Shot { point: (point * 1e3).round() / 1e3, direction: -left };
            Force { name: name.to_owned(), ..Force::new(time, weapon.aimed(shot)) }
        };

        let (name, gun) = match self {
            Self::Pistol => ("Pistol", WeaponForce::PISTOL),
            Self::Rifle => ("Rifle", WeaponForce::RIFLE),
            Self::Grenade => {
                let point = on_the_side([0.5, 0.35]) + left * BLAST_DISTANCE;
                return vec![fired("Grenade", WeaponForce::GRENADE, START_TIME, point)];
            }
        };
        let mut shots = Vec::new();
        for (number, place) in (0_u8..).zip(SHOT_PLACES) {
            let time = START_TIME + SHOT_INTERVAL * f64::from(number);
            shots.push(fired(name, gun, time, on_the_side(place)));
        }
        shots
    }
}

/// What one run of the batch does to its vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StandardTest {
    Crash(CrashKind),
    Weapon(WeaponTest),
}

impl StandardTest {
    /// As the subject of a sentence, without its capital.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Crash(CrashKind::Front) => "full frontal crashes",
            Self::Crash(CrashKind::FrontLeft) => "left offset crashes",
            Self::Crash(CrashKind::FrontRight) => "right offset crashes",
            Self::Crash(CrashKind::Pole) => "pole crashes",
            Self::Crash(CrashKind::SideLeft) => "left side crashes",
            Self::Crash(CrashKind::SideRight) => "right side crashes",
            Self::Crash(CrashKind::Rear) => "rear crashes",
            Self::Crash(CrashKind::Roof) => "roof drops",
            Self::Crash(CrashKind::Rollover) => "rollovers",
            Self::Weapon(WeaponTest::Pistol) => "pistol shots",
            Self::Weapon(WeaponTest::Rifle) => "rifle shots",
            Self::Weapon(WeaponTest::Grenade) => "grenades",
        }
    }
}

/// The name of one of the batch's runs, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BatchRunName<'a> {
    /// The vehicle's scenario. The runs of a single scenario do not name it.
    pub scenario: Option<&'a str>,
    pub test: StandardTest,
}

impl<'a> BatchRunName<'a> {
    /// `None` unless `name` is like "van, Rear, 50 km/h" or "Pistol, 10 shots".
    pub fn parse(name: &'a str) -> Option<Self> {
        let (rest, detail) = name.rsplit_once(", ")?;
        let (scenario, label) = match rest.rsplit_once(", ") {
            Some((scenario, label)) => (Some(scenario), label),
            None => (None, rest),
        };
        let test = if detail.ends_with(" km/h") {
            StandardTest::Crash(CrashKind::ALL.into_iter().find(|kind| kind.label() == label)?)
        } else {
            let own_name = format!("{label}, {detail}");
            StandardTest::Weapon(
                WeaponTest::ALL.into_iter().find(|test| test.run_name() == own_name)?,
            )
        };
        Some(Self { scenario, test })
    }

    pub fn is_of_a_weapon(&self) -> bool {
        matches!(self.test, StandardTest::Weapon(_))
    }
}

//! The things that a scenario can do to its objects. Positions are in the world, in metres.

mod parameters;

use blastlab_runtime::{
    Bullet, Capsule, Hit, ImpactSpread, Shear, Shell, ShockWave, Source, Triangle,
};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Crash, Flaw, Parameter, PathStep, parameter::LONGEST_RUN};

/// Something that happens at a moment of the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Force {
    /// Seconds from the start of the run.
    pub time: f64,
    /// The name by which people and expectations know the force. Several forces may share one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// True if the force stays in the list, but the run goes as if it were not there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub muted: bool,
    /// How many times a weapon is fired, at its rate of fire. Any other action happens once.
    #[serde(default = "one_round", skip_serializing_if = "is_one_round")]
    pub rounds: u32,
    /// The name of the vehicle that a crash is of. If it is empty, that is the first vehicle.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub object: String,
    pub action: Action,
}

fn one_round() -> u32 {
    1
}

fn is_one_round(rounds: &u32) -> bool {
    *rounds == 1
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    ShockWave(ShockWave),
    Capsule(Capsule),
    Shear(Shear),
    Triangle(Triangle),
    ImpactSpread(ImpactSpread),
    Bullet(Bullet),
    Shell(Shell),
    Projectile(Projectile),
    Impulse(Impulse),
    Wind(Wind),
    Crash(Crash),
    /// A shot of the project's weapon that has the force's name. A run sees the action that it
    /// stands for.
    Weapon(Shot),
}

/// Where a weapon lands, and the way that it comes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    pub point: DVec3,
    pub direction: DVec3,
}

/// A ball that is launched so as to reach `target` at the force's time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Projectile {
    pub target: DVec3,
    pub direction: DVec3,
    /// In m/s.
    pub speed: f64,
    /// In kg.
    pub mass: f64,
    pub radius: f64,
}

/// An impact of an exact size on the nearest chunk. It causes stress and moves nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Impulse {
    pub point: DVec3,
    pub direction: DVec3,
    /// In N·s.
    pub impulse: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wind {
    /// The direction in which the wind blows.
    pub direction: DVec3,
    /// In m/s.
    pub speed: f64,
    /// How long the wind blows, in seconds.
    pub duration: f64,
}

impl Action {
    /// The kind of action, in words. It is also the title of a force that has no name, and
    /// expectations store titles, so these words must not change.
    pub fn label(&self) -> &'static str {
        match self {
            Self::ShockWave(_) => "Shock wave",
            Self::Capsule(_) => "Capsule",
            Self::Shear(_) => "Shear",
            Self::Triangle(_) => "Triangle",
            Self::ImpactSpread(_) => "Impact spread",
            Self::Bullet(_) => "Bullet",
            Self::Shell(_) => "Shell",
            Self::Projectile(_) => "Projectile",
            Self::Impulse(_) => "Impulse",
            Self::Wind(_) => "Wind",
            Self::Crash(crash) => crash.kind.label(),
            Self::Weapon(_) => "Weapon",
        }
    }

    /// Whether both are the same kind of action. Each kind of crash counts as a kind of its own.
    pub(super) fn is_same_kind(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Crash(own), Self::Crash(other)) => own.kind == other.kind,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// The action as the rules take it, if it is a hit of vector damage.
    pub fn hit(&self) -> Option<Hit> {
        match self {
            Self::ShockWave(wave) => Some(Hit::ShockWave(wave.clone())),
            Self::Capsule(capsule) => Some(Hit::Capsule(capsule.clone())),
            Self::Shear(shear) => Some(Hit::Shear(shear.clone())),
            Self::Triangle(blade) => Some(Hit::Triangle(blade.clone())),
            Self::ImpactSpread(spread) => Some(Hit::ImpactSpread(spread.clone())),
            Self::Bullet(bullet) => Some(Hit::Bullet(bullet.clone())),
            Self::Shell(shell) => Some(Hit::Shell(shell.clone())),
            _ => None,
        }
    }

    /// The source that the action's own damage is counted under.
    pub fn source(&self) -> Source {
        match self {
            // A run never sees a weapon, as its setup has what the weapon does in its place.
            Self::ShockWave(_) | Self::Weapon(_) => Source::ShockWave,
            Self::Capsule(_) => Source::Capsule,
            Self::Shear(_) => Source::Shear,
            Self::Triangle(_) => Source::Triangle,
            Self::ImpactSpread(_) => Source::ImpactSpread,
            Self::Bullet(_) => Source::Bullet,
            Self::Shell(_) => Source::Shell,
            Self::Projectile(_) => Source::Projectile,
            Self::Impulse(_) => Source::Impulse,
            Self::Wind(_) => Source::Wind,
            Self::Crash(_) => Source::Barrier,
        }
    }

    /// The amount of a hit of vector damage, before any falloff.
    pub fn damage(&self) -> Option<f64> {
        Some(self.hit()?.damage())
    }

    /// The inner and the outer radius of an action that has a falloff.
    pub fn radii(&self) -> Option<[f64; 2]> {
        self.hit()?.radii()
    }

    pub(super) fn crossed_radii(&self) -> Option<Flaw> {
        let [inner, outer] = self.radii()?;
        if inner > outer {
            return Some(Flaw::at("inner_radius", "The inner radius is larger than the outer one"));
        }
        None
    }

    /// The direction in which the action travels, if it has one.
    pub fn direction(&self) -> Option<DVec3> {
        match *self {
            Self::Shear(Shear { direction, .. })
            | Self::Bullet(Bullet { direction, .. })
            | Self::Shell(Shell { direction, .. })
            | Self::Projectile(Projectile { direction, .. })
            | Self::Impulse(Impulse { direction, .. })
            | Self::Wind(Wind { direction, .. })
            | Self::Weapon(Shot { direction, .. }) => Some(direction),
            _ => None,
        }
    }

    /// The place that stands for the action, if it happens at one.
    pub fn focus(&self) -> Option<DVec3> {
        match self {
            Self::Projectile(Projectile { target: point, .. })
            | Self::Weapon(Shot { point, .. })
            | Self::Impulse(Impulse { point, .. }) => Some(*point),
            _ => Some(self.hit()?.center()),
        }
    }
}

impl Force {
    pub const TIME: Parameter = Parameter {
        key: "time",
        label: "Time",
        unit: "s",
        range: 0.0..=LONGEST_RUN,
        step: 0.01,
        help: "When it happens. A projectile arrives, and a vehicle meets its obstacle, at this time.",
    };

    pub const ROUNDS: Parameter = Parameter {
        key: "rounds",
        label: "Rounds",
        unit: "",
        range: 1.0..=1000.0,
        step: 0.1,
        help: "More than one make a burst at the same point, at the weapon's rate of fire.",
    };

    pub fn new(time: f64, action: Action) -> Self {
        Self { time, name: String::new(), muted: false, rounds: 1, object: String::new(), action }
    }

    /// The force's name, or else the kind of its action.
    pub fn title(&self) -> &str {
        let name = self.name.trim();
        if name.is_empty() { self.action.label() } else { name }
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        let mut action_flaws = Parameter::check_all(&self.action.clone().parameters());
        action_flaws.extend(self.action.crossed_radii());

        let mut flaws = Vec::from_iter(Self::TIME.check_number(self.time));
        if matches!(self.action, Action::Weapon(_)) {
            flaws.extend(Self::ROUNDS.check_number(self.rounds.into()));
        } else if self.rounds != 1 {
            flaws.push(Flaw::at(
                "rounds",
                "Only a weapon has rounds, as only it has a rate of fire",
            ));
        }
        flaws.extend(action_flaws.into_iter().map(|flaw| flaw.inside(&[PathStep::Key("action")])));
        flaws
    }
}

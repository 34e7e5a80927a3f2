//! The things that a scenario can do to its asset. Positions are in the world, in metres.

mod parameters;

use blastlab_geometry::index_id;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Crash, Flaw, Parameter, Step, parameter::LONGEST_RUN};

index_id!(
/// A position in a scenario's forces.
ForceId);

/// Something that happens to the asset at a moment of the timeline.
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
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    ShockWave(ShockWave),
    Capsule(Capsule),
    Shear(Shear),
    Triangle(Triangle),
    ImpactSpread(ImpactSpread),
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

/// Vector damage that falls off with the distance from a point, and throws what is loose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShockWave {
    pub center: DVec3,
    pub damage: f64,
    #[serde(default)]
    pub inner_radius: f64,
    pub outer_radius: f64,
    /// The impulse on loose chunks, in N·s for each m² of their cross-section.
    #[serde(default)]
    pub push: f64,
}

/// Vector damage that falls off with the distance from a line segment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Capsule {
    pub start: DVec3,
    pub end: DVec3,
    pub damage: f64,
    #[serde(default)]
    pub inner_radius: f64,
    pub outer_radius: f64,
}

/// Vector damage to the bonds that would slide if a row of chunks were driven along `direction`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shear {
    pub center: DVec3,
    pub direction: DVec3,
    pub damage: f64,
    #[serde(default)]
    pub inner_radius: f64,
    pub outer_radius: f64,
}

/// Vector damage to the bonds that a flat blade passes through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Triangle {
    pub a: DVec3,
    pub b: DVec3,
    pub c: DVec3,
    pub damage: f64,
}

/// Vector damage that falls off with the distance travelled through unbroken bonds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImpactSpread {
    pub center: DVec3,
    pub damage: f64,
    #[serde(default)]
    pub inner_radius: f64,
    pub outer_radius: f64,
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

    /// The amount of a hit of vector damage, before any falloff.
    pub fn damage(&self) -> Option<f64> {
        match *self {
            Self::ShockWave(ShockWave { damage, .. })
            | Self::Capsule(Capsule { damage, .. })
            | Self::Shear(Shear { damage, .. })
            | Self::Triangle(Triangle { damage, .. })
            | Self::ImpactSpread(ImpactSpread { damage, .. }) => Some(damage),
            _ => None,
        }
    }

    /// The inner and the outer radius of an action that has a falloff.
    pub fn radii(&self) -> Option<[f64; 2]> {
        match *self {
            Self::ShockWave(ShockWave { inner_radius, outer_radius, .. })
            | Self::Capsule(Capsule { inner_radius, outer_radius, .. })
            | Self::Shear(Shear { inner_radius, outer_radius, .. })
            | Self::ImpactSpread(ImpactSpread { inner_radius, outer_radius, .. }) => {
                Some([inner_radius, outer_radius])
            }
            _ => None,
        }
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
            Self::ShockWave(ShockWave { center: point, .. })
            | Self::Shear(Shear { center: point, .. })
            | Self::ImpactSpread(ImpactSpread { center: point, .. })
            | Self::Projectile(Projectile { target: point, .. })
            | Self::Weapon(Shot { point, .. })
            | Self::Impulse(Impulse { point, .. }) => Some(*point),
            Self::Capsule(capsule) => Some(capsule.start.midpoint(capsule.end)),
            Self::Triangle(blade) => Some((blade.a + blade.b + blade.c) / 3.0),
            Self::Wind(_) | Self::Crash(_) => None,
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

    pub fn new(time: f64, action: Action) -> Self {
        Self { time, name: String::new(), muted: false, action }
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
        flaws.extend(action_flaws.into_iter().map(|flaw| flaw.inside(&[Step::Key("action")])));
        flaws
    }
}

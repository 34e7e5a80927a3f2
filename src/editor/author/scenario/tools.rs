//! The tools, which decide what a click on the asset does.

use blastlab_core::{
    document::{Action, Force, Impulse, Projectile, Shot, Weapon, Wind},
    material::RuleSet,
};
use blastlab_runtime::{Capsule, ImpactSpread, Shear, ShockWave, Triangle};
use glam::DVec3;
use lucide_icons::Icon;

use crate::{editor::words, render::Camera};

/// Where a click lands, on the asset or on the ground.
pub(crate) struct ClickedSpot {
    pub point: DVec3,
    pub normal: DVec3,
    /// The direction from the camera to the point.
    pub direction: DVec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Select,
    ShockWave,
    Projectile,
    Capsule,
    Shear,
    Triangle,
    ImpactSpread,
    Impulse,
    Wind,
    /// The weapon at this position of the project's list.
    Weapon(usize),
}

impl Tool {
    /// All tools but the weapons, in the order of the toolbar and of the digit keys.
    pub const BUILT_IN: [Self; 9] = [
        Self::Select,
        Self::ShockWave,
        Self::Projectile,
        Self::Capsule,
        Self::Shear,
        Self::Triangle,
        Self::ImpactSpread,
        Self::Impulse,
        Self::Wind,
    ];

    /// The built-in tool that makes such an action, if one does.
    fn of(action: &Action) -> Option<Self> {
        match action {
            Action::ShockWave(_) => Some(Self::ShockWave),
            Action::Projectile(_) => Some(Self::Projectile),
            Action::Capsule(_) => Some(Self::Capsule),
            Action::Shear(_) => Some(Self::Shear),
            Action::Triangle(_) => Some(Self::Triangle),
            Action::ImpactSpread(_) => Some(Self::ImpactSpread),
            Action::Impulse(_) => Some(Self::Impulse),
            Action::Wind(_) => Some(Self::Wind),
            Action::Bullet(_) | Action::Shell(_) | Action::Crash(_) | Action::Weapon(_) => None,
        }
    }

    pub fn icon_of(action: &Action) -> Icon {
        match (Self::of(action), action) {
            (Some(tool), _) => tool.icon(),
            (None, Action::Crash(_)) => Icon::Car,
            (None, Action::Bullet(_)) => Icon::CircleDot,
            (None, Action::Shell(_)) => Icon::Target,
            (None, _) => Icon::CircleQuestionMark,
        }
    }

    pub fn label(self) -> &'static str {
        self.first_action().map_or("Select", |action| words::of_action(&action))
    }

    pub fn icon(self) -> Icon {
        match self {
            Self::Select => Icon::MousePointer2,
            Self::ShockWave => Icon::Radio,
            Self::Projectile | Self::Weapon(_) => Icon::Crosshair,
            Self::Capsule => Icon::Pill,
            Self::Shear => Icon::ArrowRightLeft,
            Self::Triangle => Icon::Triangle,
            Self::ImpactSpread => Icon::Waypoints,
            Self::Impulse => Icon::Hammer,
            Self::Wind => Icon::Wind,
        }
    }

    /// What the tool does, and what `rules` make of that.
    pub fn help(self, rules: RuleSet) -> String {
        match self.first_action().and_then(|action| rules.caveat(&action)) {
            Some(caveat) => format!("{}\n{caveat}", self.purpose()),
            None => self.purpose().to_owned(),
        }
    }

    fn purpose(self) -> &'static str {
        match self {
            Self::Select => {
                "Drag a force by its marker, or click it for its handles. Click a chunk to read its history."
            }
            Self::Weapon(_) => "One of the project's weapons.",
            Self::ShockWave => {
                "Damages all round a point, and throws what it frees. Blast calls it a shock wave."
            }
            Self::Projectile => "A ball from the camera's direction, which damages by its impact.",
            Self::Capsule => {
                "Damages all round a line, as a beam or a sword does. Blast calls it a capsule."
            }
            Self::Shear => "Punches a chunk in, by damaging the bonds that would slide.",
            Self::Triangle => {
                "Damages the bonds that a flat blade passes through. Blast calls it a triangle."
            }
            Self::ImpactSpread => {
                "Damage that travels through the asset from one chunk, and does not jump gaps."
            }
            Self::Impulse => "An impact of an exact size, which moves nothing.",
            Self::Wind => {
                "A steady wind from the camera's direction, which wears bonds down. The Load \
                 overlay shows how near it comes to that."
            }
        }
    }

    /// The settings of a tool's first use, sized to damage the starter library's masonry.
    fn first_action(self) -> Option<Action> {
        let center = DVec3::ZERO;
        let direction = DVec3::Y;
        let damage = 14_000.0;
        let inner_radius = 0.3;
        let outer_radius = 1.2;
        Some(match self {
            Self::Select | Self::Weapon(_) => return None,
            Self::ShockWave => Action::ShockWave(ShockWave {
                center,
                damage,
                inner_radius,
                outer_radius,
                push: 4000.0,
            }),
            Self::Projectile => Action::Projectile(Projectile {
                target: center,
                direction,
                speed: 45.0,
                mass: 1200.0,
                radius: 0.3,
            }),
            Self::Capsule => Action::Capsule(Capsule {
                start: -DVec3::X,
                end: DVec3::X,
                damage,
                inner_radius: 0.1,
                outer_radius: 0.5,
            }),
            Self::Shear => {
                Action::Shear(Shear { center, direction, damage, inner_radius, outer_radius: 0.6 })
            }
            Self::Triangle => Action::Triangle(Triangle {
                a: -2.0 * DVec3::X,
                b: 2.0 * DVec3::X,
                c: direction,
                damage,
            }),
            Self::ImpactSpread => {
                Action::ImpactSpread(ImpactSpread { center, damage, inner_radius, outer_radius })
            }
            Self::Impulse => {
                Action::Impulse(Impulse { point: center, direction, impulse: 18_000.0 })
            }
            Self::Wind => Action::Wind(Wind { direction, speed: 75.0, duration: 2.0 }),
        })
    }

    /// The force for a click on `spot`. It has the name, strength and size of the last one of its
    /// kind in `earlier`, so that a hit which has been tuned can be repeated.
    pub fn aim<'a>(
        self,
        earlier: impl DoubleEndedIterator<Item = &'a Force>,
        weapons: &[Weapon],
        spot: &ClickedSpot,
        camera: &Camera,
    ) -> Option<Force> {
        let mut force = if let Self::Weapon(position) = self {
            weapons.get(position)?.fired(0.0, Shot { point: spot.point, direction: spot.direction })
        } else if let Some(last) = earlier.rev().find(|force| Self::of(&force.action) == Some(self))
        {
            last.clone()
        } else {
            Force::new(0.0, self.first_action()?)
        };
        move_to(&mut force.action, spot, camera);
        Some(force)
    }
}

/// Lines and blades lie along the surface, from left to right on screen.
fn move_to(action: &mut Action, spot: &ClickedSpot, camera: &Camera) {
    let point = spot.point;
    let direction = to_millimetres(spot.direction);
    let [right, _, _] = camera.axes();
    let along_surface = right.reject_from(spot.normal).normalize_or(right);
    match action {
        // The centre is off the surface, so that the push has a way to go: through the asset.
        Action::ShockWave(wave) => {
            wave.center = to_millimetres(point + spot.normal * (wave.outer_radius / 4.0).min(0.1));
        }
        Action::Projectile(ball) => {
            ball.target = to_millimetres(point);
            ball.direction = direction;
        }
        Action::Capsule(capsule) => {
            let half = along_surface * (capsule.start.distance(capsule.end) / 2.0);
            capsule.start = to_millimetres(point - half);
            capsule.end = to_millimetres(point + half);
        }
        Action::Shear(shear) => {
            shear.center = to_millimetres(point);
            shear.direction = direction;
        }
        Action::Triangle(blade) => {
            let half = blade.a.distance(blade.b) / 2.0;
            let base = point + spot.normal * (half / 10.0);
            blade.a = to_millimetres(base - along_surface * half);
            blade.b = to_millimetres(base + along_surface * half);
            // From the ground the blade rises, as there is nothing to cut below.
            let is_on_the_ground = spot.normal == DVec3::Z && point.z.abs() < 1e-6;
            let inward = if is_on_the_ground { DVec3::Z } else { -spot.normal };
            blade.c = to_millimetres(point + inward * (2.0 * half));
        }
        Action::ImpactSpread(spread) => spread.center = to_millimetres(point),
        Action::Impulse(blow) => {
            blow.point = to_millimetres(point);
            blow.direction = direction;
        }
        Action::Wind(wind) => wind.direction = to_millimetres(DVec3::Z.cross(right)),
        Action::Weapon(shot) => *shot = Shot { point: to_millimetres(point), direction },
        // No tool makes these.
        Action::Bullet(_) | Action::Shell(_) | Action::Crash(_) => {}
    }
}

/// Rounds to three decimals, so that files stay readable. Adding 0 turns -0 into 0.
fn to_millimetres(vector: DVec3) -> DVec3 {
    (vector * 1000.0).round() / 1000.0 + 0.0
}

//! What a click on the asset does.

use std::mem::discriminant;

use blastlab_core::document::{
    Action, Capsule, Force, ImpactSpread, Impulse, Projectile, RuleSet, Shear, ShockWave, Shot,
    Triangle, Weapon, Wind,
};
use glam::DVec3;
use lucide_icons::Icon;

use crate::{editor::words, render::Camera};

/// Where a click lands, on the asset or on the ground.
pub(crate) struct Spot {
    pub point: DVec3,
    pub normal: DVec3,
    /// From the camera.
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
    /// By its position in the project's list.
    Weapon(usize),
}

impl Tool {
    /// All but the weapons.
    pub const ALL: [Self; 9] = [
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

    /// The tool that makes such an action, if one does.
    fn of(action: &Action) -> Option<Self> {
        let makes = |tool: &Self| {
            tool.first_action().is_some_and(|made| discriminant(&made) == discriminant(action))
        };
        Self::ALL.into_iter().find(makes)
    }

    pub fn icon_of(action: &Action) -> Icon {
        let other =
            if matches!(action, Action::Crash(_)) { Icon::Car } else { Icon::CircleQuestionMark };
        Self::of(action).map_or(other, Self::icon)
    }

    pub fn label(self) -> &'static str {
        self.first_action().map_or("Select", |action| words::of_kind(action.label()))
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

    pub fn help(self, rules: RuleSet) -> String {
        let caveat = self.first_action().and_then(|action| rules.caveat(&action));
        [Some(self.purpose()), caveat].into_iter().flatten().collect::<Vec<_>>().join("\n")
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
        let (center, direction, damage) = (DVec3::ZERO, DVec3::Y, 14_000.0);
        let (inner_radius, outer_radius) = (0.3, 1.2);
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
            Self::Capsule => {
                let (start, end) = (-DVec3::X, DVec3::X);
                Action::Capsule(Capsule {
                    start,
                    end,
                    damage,
                    inner_radius: 0.1,
                    outer_radius: 0.5,
                })
            }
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
        spot: &Spot,
        camera: &Camera,
    ) -> Option<Force> {
        let like = earlier.rev().find(|force| Self::of(&force.action) == Some(self));
        let mut force = match self {
            Self::Weapon(index) => weapons
                .get(index)?
                .fired(0.0, Shot { point: spot.point, direction: spot.direction }),
            _ => like.cloned().or_else(|| Some(Force::new(0.0, self.first_action()?)))?,
        };
        // To the millimetre, so that files stay readable.
        let tidy = |vector: DVec3| (vector * 1000.0).round() / 1000.0 + 0.0;
        let (point, direction) = (spot.point, tidy(spot.direction));
        let right = camera.axes()[0];
        let along_surface = right.reject_from(spot.normal).normalize_or(right);
        match &mut force.action {
            // Off the surface, so that the push has a way to go: through the asset.
            Action::ShockWave(wave) => {
                wave.center = tidy(point + spot.normal * (wave.outer_radius / 4.0).min(0.1))
            }
            Action::Projectile(ball) => (ball.target, ball.direction) = (tidy(point), direction),
            Action::Capsule(capsule) => {
                let half = along_surface * (capsule.start.distance(capsule.end) / 2.0);
                (capsule.start, capsule.end) = (tidy(point - half), tidy(point + half));
            }
            Action::Shear(shear) => (shear.center, shear.direction) = (tidy(point), direction),
            Action::Triangle(blade) => {
                let half = blade.a.distance(blade.b) / 2.0;
                let base = point + spot.normal * (half / 10.0);
                (blade.a, blade.b) =
                    (tidy(base - along_surface * half), tidy(base + along_surface * half));
                // From the ground it rises, as there is nothing to cut below.
                let is_on_the_ground = spot.normal == DVec3::Z && point.z.abs() < 1e-6;
                let inward = if is_on_the_ground { DVec3::Z } else { -spot.normal };
                blade.c = tidy(point + inward * (2.0 * half));
            }
            Action::ImpactSpread(spread) => spread.center = tidy(point),
            Action::Impulse(blow) => (blow.point, blow.direction) = (tidy(point), direction),
            Action::Wind(wind) => wind.direction = tidy(DVec3::Z.cross(right)),
            Action::Weapon(shot) => *shot = Shot { point: tidy(point), direction },
            Action::Crash(_) => {}
        }
        Some(force)
    }
}

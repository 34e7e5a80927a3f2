//! The label, unit, range and help of every setting of a force.

use blastlab_runtime::Bullet;

use super::Action;
use crate::document::{Crash, Parameter, ParameterValue, parameter::LONGEST_RUN};

const fn point(key: &'static str, label: &'static str, help: &'static str) -> Parameter {
    Parameter { key, label, unit: "m", range: -1e4..=1e4, step: 0.01, help }
}

const CENTER: Parameter = point("center", "Centre", "Where the damage is greatest.");
const DIRECTION: Parameter = Parameter {
    unit: "",
    ..point("direction", "Direction", "The way it travels, as X, Y and Z. Its length is ignored.")
};
const DAMAGE: Parameter = Parameter {
    key: "damage",
    label: "Damage",
    unit: "",
    range: 0.0..=1e15,
    step: 50.0,
    help: "The amount that reaches a bond at full strength, before the material's thresholds.",
};
const INNER_RADIUS: Parameter = Parameter {
    key: "inner_radius",
    label: "Inner radius",
    unit: "m",
    range: 0.0..=1e4,
    step: 0.01,
    help: "Bonds nearer than this get the full damage.",
};
const OUTER_RADIUS: Parameter = Parameter {
    key: "outer_radius",
    label: "Outer radius",
    help: "The damage falls evenly from the inner radius to nothing at this one.",
    ..INNER_RADIUS
};
const PUSH: Parameter = Parameter {
    key: "push",
    label: "Push",
    unit: "N·s/m²",
    range: 0.0..=1e7,
    step: 20.0,
    help: "The impulse on loose chunks at full strength, for each m² of their cross-section. It \
           does no damage itself.",
};
const AIM: Parameter =
    point("point", "Point", "The point that it is aimed at. It strikes what is first in its way.");
const STRIKE_DAMAGE: Parameter = Parameter {
    help: "The amount that reaches every bond of the chunk that it strikes, before the material's \
           thresholds.",
    ..DAMAGE
};
const BLAST_DAMAGE: Parameter = Parameter {
    key: "blast_damage",
    label: "Blast damage",
    help: "The amount of the explosion at full strength. A bond takes the strike or the explosion, \
           whichever is more.",
    ..DAMAGE
};
const PENETRATION: Parameter = Parameter {
    key: "penetration",
    label: "Penetration",
    unit: "m",
    range: 0.0..=1000.0,
    step: 0.005,
    help: "How far it goes through a material of 1000 kg/m³, losing its damage on the way. It goes \
           half as far at twice the density, and a material that ignores it stops it. At 0 it \
           strikes one chunk.",
};
const PELLETS: Parameter = Parameter {
    key: "pellets",
    label: "Pellets",
    unit: "",
    range: 1.0..=Bullet::MOST_PELLETS as f64,
    step: 0.1,
    help: "More pellets strike more chunks. A bond takes the damage only once for each shot.",
};
const SPREAD: Parameter = Parameter {
    key: "spread",
    label: "Spread",
    unit: "°",
    range: 0.0..=45.0,
    step: 0.02,
    help: "The angle from the aim to the outermost pellet. The first pellet is always on the aim.",
};
const DISTANCE: Parameter = Parameter {
    key: "distance",
    label: "Distance",
    unit: "m",
    range: 0.0..=1e4,
    step: 0.05,
    help: "How far the muzzle is from the point that is aimed at. Pellets spread over this distance.",
};
const BULLET_IMPULSE: Parameter = Parameter {
    range: 0.0..=1e7,
    step: 1.0,
    help: "The push on a loose chunk that it strikes. It adds no more than 6 m/s to the chunk's speed.",
    ..IMPULSE
};
const SPEED: Parameter = Parameter {
    key: "speed",
    label: "Speed",
    unit: "m/s",
    range: 0.1..=2000.0,
    step: 0.2,
    help: "Mass × speed is the impulse that it takes to stop the projectile.",
};
const MASS: Parameter = Parameter {
    key: "mass",
    label: "Mass",
    unit: "kg",
    range: 0.001..=1e6,
    step: 0.5,
    help: "A heavy projectile keeps more of its speed when it breaks through.",
};
const RADIUS: Parameter = Parameter {
    key: "radius",
    label: "Radius",
    unit: "m",
    range: 0.002..=20.0,
    step: 0.005,
    help: "The size of the ball. It does not change the mass.",
};
const IMPULSE: Parameter = Parameter {
    key: "impulse",
    label: "Impulse",
    unit: "N·s",
    range: 0.0..=1e15,
    step: 50.0,
    help: "The size of the blow. It causes stress and moves nothing.",
};
const WIND_SPEED: Parameter = Parameter {
    range: 0.0..=1000.0,
    help: "The load grows with the square of the speed. A hurricane starts at 33 m/s.",
    ..SPEED
};
const WIND_DURATION: Parameter = Parameter {
    key: "duration",
    label: "Lasts",
    unit: "s",
    range: 0.0..=LONGEST_RUN,
    step: 0.02,
    help: "How long it blows. Winds that overlap add their velocities.",
};

const CRASH_ANGLE: Parameter = Parameter {
    key: "angle",
    label: "Angle",
    unit: "°",
    range: -180.0..=180.0,
    step: 0.25,
    help: "Moves the obstacle round the vehicle, counter-clockwise seen from above: a pole at 90° \
           meets the left side. For a roof drop or a rollover, it adds to the roll.",
};

impl Crash {
    pub const SPEED: Parameter = Parameter {
        unit: "km/h",
        range: 0.0..=2000.0,
        help: "The vehicle's speed as it meets the obstacle. At 0 nothing happens.",
        ..SPEED
    };
}

impl Action {
    /// The action's settings, in the order of the form.
    pub fn parameters(&mut self) -> Vec<(Parameter, ParameterValue<'_>)> {
        use ParameterValue::{Count, Direction, Number, Point};
        let corner = |key, label| point(key, label, "A corner of the blade.");
        let end = |key, label| point(key, label, "An end of the line that the damage surrounds.");
        match self {
            Self::ShockWave(wave) => vec![
                (DAMAGE, Number(&mut wave.damage)),
                (INNER_RADIUS, Number(&mut wave.inner_radius)),
                (OUTER_RADIUS, Number(&mut wave.outer_radius)),
                (PUSH, Number(&mut wave.push)),
                (CENTER, Point(&mut wave.center)),
            ],
            Self::Capsule(capsule) => vec![
                (DAMAGE, Number(&mut capsule.damage)),
                (INNER_RADIUS, Number(&mut capsule.inner_radius)),
                (OUTER_RADIUS, Number(&mut capsule.outer_radius)),
                (end("start", "Start"), Point(&mut capsule.start)),
                (end("end", "End"), Point(&mut capsule.end)),
            ],
            Self::Shear(shear) => vec![
                (DAMAGE, Number(&mut shear.damage)),
                (INNER_RADIUS, Number(&mut shear.inner_radius)),
                (OUTER_RADIUS, Number(&mut shear.outer_radius)),
                (CENTER, Point(&mut shear.center)),
                (DIRECTION, Direction(&mut shear.direction)),
            ],
            Self::Triangle(blade) => vec![
                (DAMAGE, Number(&mut blade.damage)),
                (corner("a", "Corner A"), Point(&mut blade.a)),
                (corner("b", "Corner B"), Point(&mut blade.b)),
                (corner("c", "Corner C"), Point(&mut blade.c)),
            ],
            Self::ImpactSpread(spread) => vec![
                (DAMAGE, Number(&mut spread.damage)),
                (INNER_RADIUS, Number(&mut spread.inner_radius)),
                (OUTER_RADIUS, Number(&mut spread.outer_radius)),
                (CENTER, Point(&mut spread.center)),
            ],
            Self::Bullet(bullet) => vec![
                (STRIKE_DAMAGE, Number(&mut bullet.damage)),
                (PENETRATION, Number(&mut bullet.penetration)),
                (PELLETS, Count(&mut bullet.pellets)),
                (SPREAD, Number(&mut bullet.spread)),
                (DISTANCE, Number(&mut bullet.distance)),
                (BULLET_IMPULSE, Number(&mut bullet.impulse)),
                (AIM, Point(&mut bullet.point)),
                (DIRECTION, Direction(&mut bullet.direction)),
            ],
            Self::Shell(shell) => vec![
                (STRIKE_DAMAGE, Number(&mut shell.damage)),
                (PENETRATION, Number(&mut shell.penetration)),
                (DISTANCE, Number(&mut shell.distance)),
                (BLAST_DAMAGE, Number(&mut shell.blast_damage)),
                (INNER_RADIUS, Number(&mut shell.inner_radius)),
                (OUTER_RADIUS, Number(&mut shell.outer_radius)),
                (PUSH, Number(&mut shell.push)),
                (AIM, Point(&mut shell.point)),
                (DIRECTION, Direction(&mut shell.direction)),
            ],
            Self::Projectile(ball) => vec![
                (SPEED, Number(&mut ball.speed)),
                (MASS, Number(&mut ball.mass)),
                (RADIUS, Number(&mut ball.radius)),
                (
                    point("target", "Target", "The point that it is aimed at."),
                    Point(&mut ball.target),
                ),
                (DIRECTION, Direction(&mut ball.direction)),
            ],
            Self::Impulse(blow) => vec![
                (IMPULSE, Number(&mut blow.impulse)),
                (point("point", "Point", "Where the blow lands."), Point(&mut blow.point)),
                (DIRECTION, Direction(&mut blow.direction)),
            ],
            Self::Weapon(shot) => vec![
                (point("point", "Point", "Where it lands."), Point(&mut shot.point)),
                (DIRECTION, Direction(&mut shot.direction)),
            ],
            Self::Crash(crash) => vec![
                (Crash::SPEED, Number(&mut crash.speed)),
                (CRASH_ANGLE, Number(&mut crash.angle)),
            ],
            Self::Wind(wind) => vec![
                (WIND_SPEED, Number(&mut wind.speed)),
                (WIND_DURATION, Number(&mut wind.duration)),
                (DIRECTION, Direction(&mut wind.direction)),
            ],
        }
    }
}

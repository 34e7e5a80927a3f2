//! Weapons: forces that a project defines once, by name. Scenarios say only where and when they
//! land.

mod standard;

use blastlab_runtime::{Bullet, Round, Shell, ShockWave};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Action, Flaw, Force, Parameter, ParameterValue, PathStep, Projectile, Shot};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub name: String,
    #[serde(default)]
    pub icon: WeaponIcon,
    /// In rounds a minute.
    #[serde(default = "default_rate_of_fire")]
    pub rate_of_fire: f64,
    pub force: WeaponForce,
}

/// Four rounds a second leave time for a ball to arrive, and for weight to finish what a hit began.
fn default_rate_of_fire() -> f64 {
    240.0
}

/// A weapon's icon. It also picks the colour of the weapon's line in plots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WeaponIcon {
    Pistol,
    Rifle,
    Shotgun,
    Grenade,
    Rocket,
    Shell,
    Axe,
    Sword,
    Fire,
    #[default]
    Bolt,
}

/// The settings of the [`Action`] of the same name, without its place and direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum WeaponForce {
    Bullet {
        damage: f64,
        #[serde(default)]
        penetration: f64,
        #[serde(default = "Bullet::default_pellets")]
        pellets: u32,
        #[serde(default)]
        spread: f64,
        #[serde(default = "Bullet::default_distance")]
        distance: f64,
        #[serde(default)]
        impulse: f64,
    },
    Shell {
        damage: f64,
        #[serde(default)]
        penetration: f64,
        #[serde(default = "Bullet::default_distance")]
        distance: f64,
        blast_damage: f64,
        #[serde(default)]
        inner_radius: f64,
        outer_radius: f64,
        #[serde(default)]
        push: f64,
    },
    ShockWave {
        damage: f64,
        #[serde(default)]
        inner_radius: f64,
        outer_radius: f64,
        #[serde(default)]
        push: f64,
    },
    Projectile {
        speed: f64,
        mass: f64,
        radius: f64,
    },
}

impl Weapon {
    /// The most weapons that a project may have.
    pub const MAX_COUNT: usize = 100;

    /// The highest rate of fire is one round in each tick.
    pub const RATE_OF_FIRE: Parameter = Parameter {
        key: "rate_of_fire",
        label: "Rate of fire",
        unit: "/min",
        range: 1.0..=3600.0,
        step: 2.0,
        help: "Rounds in a minute. It spaces the rounds of a burst.",
    };

    /// A weapon with the default rate of fire.
    pub fn new(name: &str, icon: WeaponIcon, force: WeaponForce) -> Self {
        Self { name: name.to_owned(), icon, rate_of_fire: default_rate_of_fire(), force }
    }

    /// The time from one round of a burst to the next.
    pub fn seconds_between_rounds(&self) -> f64 {
        60.0 / self.rate_of_fire
    }

    /// Whether the weapon has this name. Letter case and surrounding spaces do not count, so no two
    /// weapons may differ only in those.
    pub fn is_called(&self, name: &str) -> bool {
        Self::is_same_name(&self.name, name)
    }

    /// Whether two names stand for one weapon; see [`Self::is_called`].
    pub(super) fn is_same_name(first: &str, second: &str) -> bool {
        blastlab_runtime::Weapon::is_same_name(first, second)
    }

    /// The weapon as an exported asset carries it.
    pub fn for_a_game(&self) -> blastlab_runtime::Weapon {
        let round = self.force.round();
        blastlab_runtime::Weapon { name: self.name.clone(), rate_of_fire: self.rate_of_fire, round }
    }

    /// A force that is a shot of this weapon.
    pub fn fired(&self, time: f64, shot: Shot) -> Force {
        Force { name: self.name.clone(), ..Force::new(time, Action::Weapon(shot)) }
    }

    /// What is wrong with a project's weapons.
    pub fn flaws_of(weapons: &[Self]) -> Vec<Flaw> {
        if weapons.len() > Self::MAX_COUNT {
            let cause = format!("There are more than the limit of {} weapons", Self::MAX_COUNT);
            return vec![Flaw::at("weapons", cause)];
        }
        let mut flaws = Vec::new();
        for (index, weapon) in weapons.iter().enumerate() {
            let place = [PathStep::Key("weapons"), PathStep::Index(index)];
            if weapon.name.trim().is_empty() {
                flaws.push(Flaw::at("name", "A weapon has no name; give it one").inside(&place));
            } else if weapons[..index].iter().any(|earlier| earlier.is_called(&weapon.name)) {
                let cause = format!("Two weapons are called {:?}; rename one", weapon.name);
                flaws.push(Flaw::at("name", cause).inside(&place));
            }
            flaws.extend(weapon.flaws().into_iter().map(|flaw| flaw.inside(&place)));
        }
        flaws
    }

    /// What is wrong with the weapon's numbers.
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = Vec::from_iter(Self::RATE_OF_FIRE.check_number(self.rate_of_fire));
        for flaw in self.force.flaws() {
            flaws.push(flaw.inside(&[PathStep::Key("force")]));
        }
        flaws
    }
}

impl WeaponForce {
    /// The action of one shot.
    pub fn aimed(self, Shot { point, direction }: Shot) -> Action {
        match self.round().aimed(point, direction) {
            Round::Bullet(bullet) => Action::Bullet(bullet),
            Round::Shell(shell) => Action::Shell(shell),
            Round::ShockWave(wave) => Action::ShockWave(wave),
            Round::Projectile { speed, mass, radius } => {
                Action::Projectile(Projectile { target: point, direction, speed, mass, radius })
            }
        }
    }

    /// The same settings as the runtime takes them.
    fn round(self) -> Round {
        let (point, direction) = (DVec3::ZERO, DVec3::Y);
        match self {
            Self::ShockWave { damage, inner_radius, outer_radius, push } => {
                Round::ShockWave(ShockWave {
                    center: point,
                    damage,
                    inner_radius,
                    outer_radius,
                    push,
                })
            }
            Self::Bullet { damage, penetration, pellets, spread, distance, impulse } => {
                Round::Bullet(Bullet {
                    point,
                    direction,
                    damage,
                    penetration,
                    pellets,
                    spread,
                    distance,
                    impulse,
                })
            }
            Self::Shell {
                damage,
                penetration,
                distance,
                blast_damage,
                inner_radius,
                outer_radius,
                push,
            } => Round::Shell(Shell {
                point,
                direction,
                damage,
                penetration,
                distance,
                blast_damage,
                inner_radius,
                outer_radius,
                push,
            }),
            Self::Projectile { speed, mass, radius } => Round::Projectile { speed, mass, radius },
        }
    }

    /// The action at an arbitrary place, for questions that do not depend on the place.
    pub fn anywhere(self) -> Action {
        self.aimed(Shot { point: DVec3::ZERO, direction: DVec3::Y })
    }

    /// The settings, in the order of the form.
    pub fn parameters(&mut self) -> Vec<(Parameter, ParameterValue<'_>)> {
        use ParameterValue::{Count, Number};

        // An action lists its numbers before its place, so the zip below leaves the place out.
        let descriptions = Vec::from_iter(
            self.anywhere().parameters().into_iter().map(|(parameter, _)| parameter),
        );
        let values = match self {
            Self::ShockWave { damage, inner_radius, outer_radius, push } => {
                [damage, inner_radius, outer_radius, push].map(Number).into()
            }
            Self::Bullet { damage, penetration, pellets, spread, distance, impulse } => {
                vec![
                    Number(damage),
                    Number(penetration),
                    Count(pellets),
                    Number(spread),
                    Number(distance),
                    Number(impulse),
                ]
            }
            Self::Shell {
                damage,
                penetration,
                distance,
                blast_damage,
                inner_radius,
                outer_radius,
                push,
            } => [damage, penetration, distance, blast_damage, inner_radius, outer_radius, push]
                .map(Number)
                .into(),
            Self::Projectile { speed, mass, radius } => [speed, mass, radius].map(Number).into(),
        };
        descriptions.into_iter().zip(values).collect()
    }

    pub fn flaws(mut self) -> Vec<Flaw> {
        let mut flaws = Parameter::check_all(&self.parameters());
        flaws.extend(self.anywhere().crossed_radii());
        flaws
    }
}

impl Force {
    /// The weapon that this force is a shot of, if it is among `weapons`.
    pub fn weapon_in<'a>(&self, weapons: &'a [Weapon]) -> Option<&'a Weapon> {
        let Action::Weapon(_) = self.action else { return None };
        weapons.iter().find(|weapon| weapon.is_called(&self.name))
    }

    /// The time of each round, in seconds. Only a burst of one of `weapons` has more than one.
    pub fn round_times(&self, weapons: &[Weapon]) -> Vec<f64> {
        let Some(weapon) = self.weapon_in(weapons) else { return vec![self.time] };
        let time_of = |round: u32| self.time + f64::from(round) * weapon.seconds_between_rounds();
        // The editor draws forces that have not been checked.
        let rounds = self.rounds.clamp(1, *Self::ROUNDS.range.end() as u32);
        (0..rounds).map(time_of).collect()
    }

    /// The force's action, with a shot replaced by what its weapon does. A shot of an unknown
    /// weapon stays as it is.
    pub fn action_with(&self, weapons: &[Weapon]) -> Action {
        match (&self.action, self.weapon_in(weapons)) {
            (&Action::Weapon(shot), Some(weapon)) => weapon.force.aimed(shot),
            (other, _) => other.clone(),
        }
    }
}

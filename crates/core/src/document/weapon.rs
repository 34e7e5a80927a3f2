//! The forces that a project has names for. Scenarios say only where and when they land.

use std::sync::LazyLock;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Action, Flaw, Force, Parameter, Projectile, ShockWave, Shot, Slot, Step};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub name: String,
    #[serde(default)]
    pub icon: WeaponIcon,
    pub force: WeaponForce,
}

/// Also picks the colour of its line in plots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WeaponIcon {
    Pistol,
    Rifle,
    Grenade,
    Rocket,
    Axe,
    Sword,
    Fire,
    #[default]
    Bolt,
}

/// The settings of an [`Action`] of the same name, less its place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum WeaponForce {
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
    pub const MOST: usize = 100;

    /// Those of a project that lists none.
    pub fn standard() -> &'static [Self] {
        static STANDARD: LazyLock<[Weapon; 4]> = LazyLock::new(|| {
            [
                (WeaponIcon::Pistol, 150.0, [0.3, 0.45], 20.0),
                (WeaponIcon::Rifle, 1000.0, [0.3, 0.45], 300.0),
                (WeaponIcon::Grenade, 2500.0, [1.3, 2.0], 1500.0),
                (WeaponIcon::Rocket, 14_000.0, [0.8, 2.2], 4000.0),
            ]
            .map(|(icon, damage, [inner_radius, outer_radius], push)| Weapon {
                name: format!("{icon:?}"),
                icon,
                force: WeaponForce::ShockWave { damage, inner_radius, outer_radius, push },
            })
        });
        &*STANDARD
    }

    /// Letter case and surrounding spaces do not count, so no two may differ only in those.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.trim().to_lowercase() == name.trim().to_lowercase()
    }

    /// A force that lands it.
    pub fn fired(&self, time: f64, shot: Shot) -> Force {
        Force { name: self.name.clone(), ..Force::new(time, Action::Weapon(shot)) }
    }

    /// What is wrong with a project's weapons.
    pub fn flaws_of(weapons: &[Self]) -> Vec<Flaw> {
        if weapons.len() > Self::MOST {
            let cause = format!("There are more than the limit of {} weapons", Self::MOST);
            return vec![Flaw::at("weapons", cause)];
        }
        let mut flaws = Vec::new();
        for (index, weapon) in weapons.iter().enumerate() {
            let complaint = if weapon.name.trim().is_empty() {
                Some("A weapon has no name; give it one".to_owned())
            } else {
                let is_taken = weapons[..index].iter().any(|it| it.is_called(&weapon.name));
                is_taken.then(|| format!("Two weapons are called {:?}; rename one", weapon.name))
            };
            let of_force =
                weapon.force.flaws().into_iter().map(|it| it.inside(&[Step::Key("force")]));
            let found = complaint.map(|it| Flaw::at("name", it)).into_iter().chain(of_force);
            flaws.extend(found.map(|it| it.inside(&[Step::Key("weapons"), Step::Index(index)])));
        }
        flaws
    }
}

impl WeaponForce {
    pub fn aimed(self, Shot { point, direction }: Shot) -> Action {
        match self {
            Self::ShockWave { damage, inner_radius, outer_radius, push } => {
                // A little off the surface, so that the push has a way to go: through the asset.
                let center = point - direction.normalize_or_zero() * (outer_radius / 20.0);
                Action::ShockWave(ShockWave { center, damage, inner_radius, outer_radius, push })
            }
            Self::Projectile { speed, mass, radius } => {
                Action::Projectile(Projectile { target: point, direction, speed, mass, radius })
            }
        }
    }

    /// For questions that do not depend on the place.
    pub fn anywhere(self) -> Action {
        self.aimed(Shot { point: DVec3::ZERO, direction: DVec3::Y })
    }

    /// Its settings, in the order of the form.
    pub fn parameters(&mut self) -> Vec<(Parameter, Slot<'_>)> {
        // An action lists its numbers before its place.
        let descriptions = Vec::from_iter(self.anywhere().parameters().into_iter().map(|it| it.0));
        let values = match self {
            Self::ShockWave { damage, inner_radius, outer_radius, push } => {
                vec![damage, inner_radius, outer_radius, push]
            }
            Self::Projectile { speed, mass, radius } => vec![speed, mass, radius],
        };
        descriptions.into_iter().zip(values.into_iter().map(Slot::Number)).collect()
    }

    pub fn flaws(mut self) -> Vec<Flaw> {
        let crossed = self.anywhere().crossed_radii();
        Parameter::check_all(&self.parameters()).into_iter().chain(crossed).collect()
    }
}

impl Force {
    /// The weapon that it lands, if it is a shot of one of these.
    pub fn weapon_in<'a>(&self, weapons: &'a [Weapon]) -> Option<&'a Weapon> {
        let Action::Weapon(_) = self.action else { return None };
        weapons.iter().find(|weapon| weapon.is_called(&self.name))
    }

    /// Its action, with a weapon looked up. A shot of an unknown weapon stays as it is.
    pub fn action_with(&self, weapons: &[Weapon]) -> Action {
        match (&self.action, self.weapon_in(weapons)) {
            (&Action::Weapon(shot), Some(weapon)) => weapon.force.aimed(shot),
            (other, _) => other.clone(),
        }
    }
}

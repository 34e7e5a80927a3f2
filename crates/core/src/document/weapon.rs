//! Weapons: forces that a project defines once, by name. Scenarios say only where and when they
//! land.

use std::sync::LazyLock;

use blastlab_runtime::ShockWave;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Action, Flaw, Force, Parameter, ParameterValue, PathStep, Projectile, Shot};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub name: String,
    #[serde(default)]
    pub icon: WeaponIcon,
    pub force: WeaponForce,
}

/// A weapon's icon. It also picks the colour of the weapon's line in plots.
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

/// The settings of the [`Action`] of the same name, without its place and direction.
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
    /// The most weapons that a project may have.
    pub const MAX_COUNT: usize = 100;

    /// The weapons of a project that lists none.
    pub fn standard() -> &'static [Self] {
        use WeaponForce::ShockWave;
        static STANDARD: LazyLock<[Weapon; 4]> = LazyLock::new(|| {
            // Scenarios store these names.
            let weapon = |name: &str, icon, force| Weapon { name: name.to_owned(), icon, force };
            let pistol =
                ShockWave { damage: 150.0, inner_radius: 0.3, outer_radius: 0.45, push: 20.0 };
            let rifle =
                ShockWave { damage: 1000.0, inner_radius: 0.3, outer_radius: 0.45, push: 300.0 };
            let grenade =
                ShockWave { damage: 2500.0, inner_radius: 1.3, outer_radius: 2.0, push: 1500.0 };
            let rocket =
                ShockWave { damage: 14_000.0, inner_radius: 0.8, outer_radius: 2.2, push: 4000.0 };
            [
                weapon("Pistol", WeaponIcon::Pistol, pistol),
                weapon("Rifle", WeaponIcon::Rifle, rifle),
                weapon("Grenade", WeaponIcon::Grenade, grenade),
                weapon("Rocket", WeaponIcon::Rocket, rocket),
            ]
        });
        &*STANDARD
    }

    /// Whether the weapon has this name. Letter case and surrounding spaces do not count, so no two
    /// weapons may differ only in those.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.trim().to_lowercase() == name.trim().to_lowercase()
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
            for flaw in weapon.force.flaws() {
                flaws.push(flaw.inside(&[PathStep::Key("force")]).inside(&place));
            }
        }
        flaws
    }
}

impl WeaponForce {
    /// The action of one shot.
    pub fn aimed(self, Shot { point, direction }: Shot) -> Action {
        match self {
            Self::ShockWave { damage, inner_radius, outer_radius, push } => {
                // The centre is a little off the surface, so that the push points into the asset.
                let center = point - direction.normalize_or_zero() * (outer_radius / 20.0);
                Action::ShockWave(ShockWave { center, damage, inner_radius, outer_radius, push })
            }
            Self::Projectile { speed, mass, radius } => {
                Action::Projectile(Projectile { target: point, direction, speed, mass, radius })
            }
        }
    }

    /// The action at an arbitrary place, for questions that do not depend on the place.
    pub fn anywhere(self) -> Action {
        self.aimed(Shot { point: DVec3::ZERO, direction: DVec3::Y })
    }

    /// The settings, in the order of the form.
    pub fn parameters(&mut self) -> Vec<(Parameter, ParameterValue<'_>)> {
        // An action lists its numbers before its place, so the zip below leaves the place out.
        let descriptions = Vec::from_iter(
            self.anywhere().parameters().into_iter().map(|(parameter, _)| parameter),
        );
        let values = match self {
            Self::ShockWave { damage, inner_radius, outer_radius, push } => {
                vec![damage, inner_radius, outer_radius, push]
            }
            Self::Projectile { speed, mass, radius } => vec![speed, mass, radius],
        };
        descriptions.into_iter().zip(values.into_iter().map(ParameterValue::Number)).collect()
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

    /// The force's action, with a shot replaced by what its weapon does. A shot of an unknown
    /// weapon stays as it is.
    pub fn action_with(&self, weapons: &[Weapon]) -> Action {
        match (&self.action, self.weapon_in(weapons)) {
            (&Action::Weapon(shot), Some(weapon)) => weapon.force.aimed(shot),
            (other, _) => other.clone(),
        }
    }
}

//! The stock weapons, and the change from guns that are small explosions to bullets.

use std::sync::LazyLock;

use blastlab_runtime::Bullet;

use super::{Weapon, WeaponForce, WeaponIcon};

/// An explosion that reaches no further than this, in metres, is taken to stand for a gun.
const GUN_RADIUS: f64 = 0.5;

impl WeaponForce {
    pub const PISTOL: Self = Self::Bullet {
        damage: 150.0,
        penetration: 0.1,
        pellets: 1,
        spread: 0.0,
        distance: Bullet::default_distance(),
        impulse: 60.0,
    };
    pub const SHOTGUN: Self = Self::Bullet {
        damage: 500.0,
        penetration: 0.05,
        pellets: 9,
        spread: 1.5,
        distance: Bullet::default_distance(),
        impulse: 120.0,
    };
    pub const RIFLE: Self = Self::Bullet {
        damage: 1000.0,
        penetration: 0.35,
        pellets: 1,
        spread: 0.0,
        distance: Bullet::default_distance(),
        impulse: 200.0,
    };
    pub const GRENADE: Self =
        Self::ShockWave { damage: 2500.0, inner_radius: 1.3, outer_radius: 2.0, push: 1500.0 };
    pub const ROCKET: Self =
        Self::ShockWave { damage: 14_000.0, inner_radius: 0.8, outer_radius: 2.2, push: 4000.0 };
    pub const TANK_SHELL: Self = Self::Shell {
        damage: 30_000.0,
        penetration: 3.0,
        distance: Bullet::default_distance(),
        blast_damage: 16_000.0,
        inner_radius: 0.8,
        outer_radius: 2.2,
        push: 5000.0,
    };
}

impl Weapon {
    /// The weapons of a project that lists none, from the weakest to the strongest.
    pub fn standard() -> &'static [Self] {
        static STANDARD: LazyLock<[Weapon; 6]> = LazyLock::new(|| {
            let weapon = |name, icon, rate_of_fire, force| Weapon {
                rate_of_fire,
                ..Weapon::new(name, icon, force)
            };
            // Scenarios store these names.
            [
                weapon("Pistol", WeaponIcon::Pistol, 300.0, WeaponForce::PISTOL),
                weapon("Shotgun", WeaponIcon::Shotgun, 80.0, WeaponForce::SHOTGUN),
                weapon("Rifle", WeaponIcon::Rifle, 600.0, WeaponForce::RIFLE),
                weapon("Grenade", WeaponIcon::Grenade, 60.0, WeaponForce::GRENADE),
                weapon("Rocket", WeaponIcon::Rocket, 30.0, WeaponForce::ROCKET),
                weapon("Tank shell", WeaponIcon::Shell, 20.0, WeaponForce::TANK_SHELL),
            ]
        });
        &*STANDARD
    }

    /// The bullet to offer in place of a gun that is a small explosion, or `None` for any other
    /// weapon. It keeps the damage, so the thresholds treat it as before. Its other settings are
    /// those of the stock gun of the same name, or else of the one with the nearest damage.
    pub fn as_bullet(&self) -> Option<Self> {
        let WeaponForce::ShockWave { damage, outer_radius, .. } = self.force else { return None };
        let is_a_charge = matches!(self.icon, WeaponIcon::Grenade | WeaponIcon::Rocket);
        if outer_radius > GUN_RADIUS || is_a_charge {
            return None;
        }

        // 390 is about the geometric mean of the pistol's damage and the rifle's.
        let nearest = if damage < 390.0 { WeaponForce::PISTOL } else { WeaponForce::RIFLE };
        let namesake = Self::standard().iter().find(|stock| {
            stock.is_called(&self.name) && matches!(stock.force, WeaponForce::Bullet { .. })
        });
        let mut force = namesake.map_or(nearest, |stock| stock.force);
        if let WeaponForce::Bullet { damage: bullet_damage, .. } = &mut force {
            *bullet_damage = damage;
        }
        Some(Self { force, ..self.clone() })
    }

    /// Names the guns among `weapons` that are small explosions, and says why bullets are better.
    pub fn bullet_advice(weapons: &[Self]) -> Option<String> {
        let guns = weapons.iter().filter(|weapon| weapon.as_bullet().is_some());
        let names = Vec::from_iter(guns.map(|gun| gun.name.as_str()));
        let subject = match names.as_slice() {
            [] => return None,
            [only] => format!("{only} is a small explosion"),
            [others @ .., last] => format!("{} and {last} are small explosions", others.join(", ")),
        };
        Some(format!(
            "{subject}, whose effect depends on how an asset is cut. A bullet's depends only on \
             the material."
        ))
    }
}

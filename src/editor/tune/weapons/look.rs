//! How weapons are shown in toolbars, lists and plots.

use blastlab_core::{
    document::{WeaponForce, WeaponIcon},
    figures::compact,
};
use egui::Color32;
use lucide_icons::Icon;

use crate::editor::theme::hex;

/// The icons that a weapon can have, in the order in which they are offered.
pub(super) const ICONS: [WeaponIcon; 10] = [
    WeaponIcon::Pistol,
    WeaponIcon::Rifle,
    WeaponIcon::Shotgun,
    WeaponIcon::Grenade,
    WeaponIcon::Rocket,
    WeaponIcon::Shell,
    WeaponIcon::Axe,
    WeaponIcon::Sword,
    WeaponIcon::Fire,
    WeaponIcon::Bolt,
];

pub(crate) trait WeaponLook {
    /// What screen readers call the icon.
    fn spoken_name(self) -> &'static str;
    fn picture(self) -> Icon;
    /// The colour of the weapon's line in plots.
    fn color(self) -> Color32;
}

impl WeaponLook for WeaponIcon {
    fn spoken_name(self) -> &'static str {
        match self {
            Self::Pistol => "Pistol icon",
            Self::Rifle => "Rifle icon",
            Self::Shotgun => "Shotgun icon",
            Self::Grenade => "Grenade icon",
            Self::Rocket => "Rocket icon",
            Self::Shell => "Shell icon",
            Self::Axe => "Axe icon",
            Self::Sword => "Sword icon",
            Self::Fire => "Fire icon",
            Self::Bolt => "Bolt icon",
        }
    }

    fn picture(self) -> Icon {
        match self {
            Self::Pistol => Icon::CircleDot,
            Self::Rifle => Icon::LocateFixed,
            Self::Shotgun => Icon::Grip,
            Self::Grenade => Icon::Bomb,
            Self::Rocket => Icon::Rocket,
            Self::Shell => Icon::Target,
            Self::Axe => Icon::Axe,
            Self::Sword => Icon::Sword,
            Self::Fire => Icon::Flame,
            Self::Bolt => Icon::Zap,
        }
    }

    fn color(self) -> Color32 {
        match self {
            Self::Pistol => hex(0x56b4e9),
            Self::Rifle => hex(0x2fbf95),
            Self::Shotgun => hex(0xd9c93a),
            Self::Grenade => hex(0xe69f00),
            Self::Rocket => hex(0xe0564f),
            Self::Shell => hex(0xb07ce8),
            Self::Axe => hex(0xa9794f),
            Self::Sword => hex(0x9a7fd6),
            Self::Fire => hex(0xcc79a7),
            Self::Bolt => hex(0x9bd13b),
        }
    }
}

pub(crate) fn strength_text(force: WeaponForce) -> String {
    match force {
        WeaponForce::Bullet { damage, pellets: 1, .. } => format!("bullet of {}", compact(damage)),
        WeaponForce::Bullet { damage, pellets, .. } => {
            format!("{pellets} pellets of {}", compact(damage))
        }
        WeaponForce::Shell { damage, outer_radius, .. } => {
            format!("shell of {}, {} m blast", compact(damage), compact(outer_radius))
        }
        WeaponForce::ShockWave { damage, outer_radius, .. } => {
            format!("{} within {} m", compact(damage), compact(outer_radius))
        }
        WeaponForce::Projectile { speed, mass, .. } => {
            format!("{} kg at {} m/s", compact(mass), compact(speed))
        }
    }
}

use blastlab_core::document::WeaponIcon;
use egui::Color32;
use lucide_icons::Icon;

use crate::editor::theme::hex;

/// Each with its name, its picture and the colour of its line in plots.
pub(crate) const LOOKS: [(WeaponIcon, &str, Icon, Color32); 8] = [
    (WeaponIcon::Pistol, "Pistol", Icon::CircleDot, hex(0x56b4e9)),
    (WeaponIcon::Rifle, "Rifle", Icon::LocateFixed, hex(0x2fbf95)),
    (WeaponIcon::Grenade, "Grenade", Icon::Bomb, hex(0xe69f00)),
    (WeaponIcon::Rocket, "Rocket", Icon::Rocket, hex(0xe0564f)),
    (WeaponIcon::Axe, "Axe", Icon::Axe, hex(0xa9794f)),
    (WeaponIcon::Sword, "Sword", Icon::Sword, hex(0x9a7fd6)),
    (WeaponIcon::Fire, "Fire", Icon::Flame, hex(0xcc79a7)),
    (WeaponIcon::Bolt, "Bolt", Icon::Zap, hex(0x9bd13b)),
];

pub(crate) trait WeaponLook {
    fn picture(self) -> Icon;
    fn color(self) -> Color32;
}

impl WeaponLook for WeaponIcon {
    fn picture(self) -> Icon {
        LOOKS[self as usize].2
    }

    fn color(self) -> Color32 {
        LOOKS[self as usize].3
    }
}

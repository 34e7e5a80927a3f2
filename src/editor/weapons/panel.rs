//! Tools > Weapons. It is not modal, so that a change can be watched in the preview or the table.

use std::mem::discriminant;

use blastlab_core::{
    document::{Weapon, WeaponForce},
    figures::compact,
};
use egui::{Align2, Context, RichText, ScrollArea, Sense, TextEdit, Ui, Window, vec2};
use lucide_icons::Icon;

use super::{command::WeaponCommand, look::LOOKS};
use crate::editor::{
    PanelContext,
    theme::ROW,
    weapons::look::WeaponLook,
    widgets::{self, ListRow, Mark, form, icon_button, small_button},
};

/// What a weapon starts as when its kind is changed: a grenade, or a thrown rock.
fn kinds() -> [WeaponForce; 2] {
    [Weapon::standard()[2].force, WeaponForce::Projectile { speed: 15.0, mass: 0.5, radius: 0.035 }]
}

pub(crate) fn show(context: &Context, panel: &mut PanelContext<'_>) {
    let Some(selected) = panel.view.edited_weapon else { return };
    let (weapons, mut open) = (panel.weapons(), true);
    let selected = selected.min(weapons.len().saturating_sub(1));
    Window::new(RichText::new("Weapons").heading())
        .open(&mut open)
        .collapsible(false)
        .resizable(false)
        // Over the library, which leaves the asset and the balance in view.
        .pivot(Align2::LEFT_TOP)
        .default_pos(context.content_rect().left_top() + vec2(6.0, 36.0))
        .show(context, |ui| {
            ui.set_width(250.0);
            list(ui, panel, selected);
            if let Some(weapon) = weapons.get(selected) {
                ui.separator();
                ui.push_id(selected, |ui| settings(ui, panel, selected, weapon));
            }
            widgets::remark(
                ui,
                "A change here reaches every scenario that has shots of the weapon.",
            );
        });
    panel.view.edited_weapon.take_if(|_| !open);
}

fn list(ui: &mut Ui, panel: &mut PanelContext<'_>, selected: usize) {
    let weapons = panel.weapons();
    widgets::heading(ui, "The project's weapons", |ui| {
        if small_button(ui, Icon::Plus, "Add weapon", weapons.len() < Weapon::MOST).clicked() {
            panel.send(WeaponCommand::Add);
        }
        if small_button(ui, Icon::Trash2, "Remove weapon", !weapons.is_empty()).clicked() {
            panel.send(WeaponCommand::Remove(selected));
        }
    });
    ScrollArea::vertical().max_height(8.5 * ROW).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, weapon) in weapons.iter().enumerate() {
            let row = ListRow {
                mark: Mark::Icon(weapon.icon.picture(), weapon.icon.color()),
                text: &weapon.name,
                detail: RichText::new(strength_text(weapon.force)).small().weak(),
                selected: index == selected,
                sense: Sense::click(),
            };
            if row.show(ui).clicked() {
                panel.send(WeaponCommand::Edit(index));
            }
        }
    });
}

pub(crate) fn strength_text(force: WeaponForce) -> String {
    match force {
        WeaponForce::ShockWave { damage, outer_radius, .. } => {
            format!("{} within {} m", compact(damage), compact(outer_radius))
        }
        WeaponForce::Projectile { speed, mass, .. } => {
            format!("{} kg at {} m/s", compact(mass), compact(speed))
        }
    }
}

fn settings(ui: &mut Ui, panel: &mut PanelContext<'_>, index: usize, before: &Weapon) {
    // What is typed counts only when the field is left, since half a name may be another weapon's.
    let draft = ui.make_persistent_id("typed name");
    let mut name: String = ui.data(|it| it.get_temp(draft)).unwrap_or_else(|| before.name.clone());
    let field = form::row(ui, "Name", "What scenarios and tables call it.", |ui| {
        let field =
            TextEdit::singleline(&mut name).margin(vec2(6.0, 3.0)).desired_width(f32::INFINITY);
        ui.add(field).accessible_name("Name of the weapon")
    });
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(draft, name));
    } else {
        ui.data_mut(|data| data.remove::<String>(draft));
        if name != before.name && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            panel.send(WeaponCommand::Rename(index, name));
        }
    }

    let mut weapon = before.clone();
    form::row(ui, "Icon", "It also sets the colour of the weapon's line in plots.", |ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding) = (0.0, vec2(0.0, 0.0));
        for (icon, name, picture, _) in LOOKS {
            if icon_button(ui, picture, &format!("{name} icon"), icon == weapon.icon, 20.0)
                .clicked()
            {
                weapon.icon = icon;
            }
        }
    });
    let label = |force: WeaponForce| force.anywhere().label();
    let help =
        "A shock wave takes health from the bonds in its reach. A projectile strikes as a ball.";
    let picked = form::row(ui, "Kind", help, |ui| {
        let options = || kinds().map(|it| (it, label(it))).to_vec();
        form::choice(ui, "Kind of weapon", label(weapon.force), None, options)
    });
    weapon.force =
        picked.filter(|it| discriminant(it) != discriminant(&weapon.force)).unwrap_or(weapon.force);
    form::parameters(ui, weapon.force.parameters(), &before.force.flaws());
    form::flaws(ui, &before.force.flaws());
    if weapon != *before {
        panel.send(WeaponCommand::Set(index, weapon));
    }
}

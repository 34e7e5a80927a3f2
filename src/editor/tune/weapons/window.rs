//! Tools > Weapons. It is not modal, so that a change can be watched in the preview or the table.

use std::mem::discriminant;

use blastlab_core::document::{ParameterValue, Weapon, WeaponForce, WeaponIcon};
use egui::{Align2, Context, Key, RichText, ScrollArea, Sense, TextEdit, Ui, Window, vec2};
use lucide_icons::Icon;

use super::{
    WeaponEditor,
    command::WeaponCommand,
    look::{self, WeaponLook, strength_text},
};
use crate::editor::{
    shell::PanelContext,
    theme::ROW,
    widgets::{self, ListRow, RowMark, form, small_button},
    words,
};

impl WeaponEditor {
    pub fn ui(&mut self, window: &Context, panel: &mut PanelContext<'_>) {
        let Some(edited) = self.edited else { return };
        let weapons = panel.weapons();
        let edited = edited.min(weapons.len().saturating_sub(1));

        let mut is_open = true;
        Window::new(RichText::new("Weapons").heading())
            .open(&mut is_open)
            .collapsible(false)
            .resizable(false)
            // It opens over the library, which leaves the asset and the table of hits in view.
            .pivot(Align2::LEFT_TOP)
            .default_pos(window.content_rect().left_top() + vec2(6.0, 36.0))
            .show(window, |ui| {
                ui.set_width(250.0);
                list(ui, panel, edited);
                offer_bullets(ui, panel);
                if let Some(weapon) = weapons.get(edited) {
                    ui.separator();
                    ui.push_id(edited, |ui| settings(ui, panel, edited, weapon));
                }
                widgets::remark(
                    ui,
                    "A change here reaches every scenario that has shots of the weapon.",
                );
            });
        if !is_open {
            self.edited = None;
        }
    }
}

fn list(ui: &mut Ui, panel: &mut PanelContext<'_>, edited: usize) {
    let weapons = panel.weapons();
    widgets::heading(ui, "The project's weapons", |ui| {
        if small_button(ui, Icon::Plus, "Add weapon", weapons.len() < Weapon::MAX_COUNT).clicked() {
            panel.send(WeaponCommand::Add);
        }
        if small_button(ui, Icon::Trash2, "Remove weapon", !weapons.is_empty()).clicked() {
            panel.send(WeaponCommand::Remove(edited));
        }
    });
    ScrollArea::vertical().max_height(8.5 * ROW).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (position, weapon) in weapons.iter().enumerate() {
            let row = ListRow {
                mark: RowMark::Icon(weapon.icon.picture(), weapon.icon.color()),
                text: &weapon.name,
                detail: RichText::new(strength_text(weapon.force)).small().weak(),
                selected: position == edited,
                sense: Sense::click(),
            };
            if row.show(ui).clicked() {
                panel.send(WeaponCommand::Edit(position));
            }
        }
    });
}

/// Offers to change the guns that are small explosions, if the project has any.
fn offer_bullets(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let Some(advice) = Weapon::bullet_advice(panel.weapons()) else { return };
    ui.separator();
    widgets::remark(ui, &advice);
    let button = ui.button("Make the guns bullets");
    if button.on_hover_text("Each keeps its name and its damage. Undo takes it back.").clicked() {
        panel.send(WeaponCommand::MakeBullets);
    }
}

fn settings(ui: &mut Ui, panel: &mut PanelContext<'_>, position: usize, before: &Weapon) {
    if let Some(name) = name_field(ui, &before.name) {
        panel.send(WeaponCommand::Rename(position, name));
    }

    let mut weapon = before.clone();
    icon_choice(ui, &mut weapon.icon);
    kind_choice(ui, &mut weapon.force);
    let flaws = before.force.flaws();
    form::parameters(ui, weapon.force.parameters(), &flaws);
    form::parameter(ui, &Weapon::RATE_OF_FIRE, ParameterValue::Number(&mut weapon.rate_of_fire));
    form::flaws(ui, &before.flaws());
    if weapon != *before {
        panel.send(WeaponCommand::Set(position, weapon));
    }
}

/// Returns a new name only when the field is left, since half a name may be another weapon's.
fn name_field(ui: &mut Ui, current: &str) -> Option<String> {
    let typed_id = ui.make_persistent_id("typed name");
    let mut name: String =
        ui.data(|data| data.get_temp(typed_id)).unwrap_or_else(|| current.to_owned());
    let field = form::row(ui, "Name", "What scenarios and tables call it.", |ui| {
        let field =
            TextEdit::singleline(&mut name).margin(vec2(6.0, 3.0)).desired_width(f32::INFINITY);
        ui.add(field).accessible_name("Name of the weapon")
    });
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(typed_id, name));
        return None;
    }

    ui.data_mut(|data| data.remove::<String>(typed_id));
    let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    if name == current || is_cancelled { None } else { Some(name) }
}

fn icon_choice(ui: &mut Ui, chosen: &mut WeaponIcon) {
    form::row(ui, "Icon", "It also sets the colour of the weapon's line in plots.", |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding = vec2(0.0, 0.0);
        ui.vertical(|ui| {
            for icons in look::ICONS.chunks(5) {
                ui.horizontal(|ui| {
                    for &icon in icons {
                        if widgets::icon_button(
                            ui,
                            icon.picture(),
                            icon.spoken_name(),
                            icon == *chosen,
                            20.0,
                        )
                        .clicked()
                        {
                            *chosen = icon;
                        }
                    }
                });
            }
        });
    });
}

/// A weapon whose kind is changed starts as the stock weapon of that kind, or as a thrown rock.
fn kind_choice(ui: &mut Ui, force: &mut WeaponForce) {
    let label = |force: WeaponForce| words::of_action(&force.anywhere());
    let options = || {
        let rock = WeaponForce::Projectile { speed: 15.0, mass: 0.5, radius: 0.035 };
        let kinds = [WeaponForce::RIFLE, WeaponForce::TANK_SHELL, WeaponForce::GRENADE, rock];
        kinds.map(|kind| (kind, label(kind))).into()
    };
    let help = "A bullet damages the chunk that it strikes, and an explosion all bonds in its reach. \
                A shell strikes and then explodes. A projectile is a ball that damages by its impact.";
    let picked = form::row(ui, "Kind", help, |ui| {
        form::choice(ui, "Kind of weapon", label(*force), None, options)
    });
    if let Some(picked) = picked
        && discriminant(&picked) != discriminant(force)
    {
        *force = picked;
    }
}

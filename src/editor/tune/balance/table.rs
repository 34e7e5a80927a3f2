//! The table: a row for each material, and a column for each weapon.

use blastlab_core::{
    document::{HitGoal, HitRange},
    report::WEIGHTLESS,
    study::Question,
};
use egui::{Align, Button, Key, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::{
    BalanceTable, TypedTarget,
    cell::{self, CellView},
    command::BalanceCommand,
};
use crate::editor::{
    author::{
        files::PathPurpose,
        library::{LibraryCommand, MaterialFilter},
    },
    shell::PanelContext,
    theme::{self, GAP, palette},
    tune::weapons::{WeaponCommand, WeaponLook},
    widgets::{self, ListRow, RowMark, form::NumberField, split_row},
};

const NAME_WIDTH: f32 = 176.0;
const NARROWEST_CELL: f32 = 120.0;
const WIDEST_CELL: f32 = 200.0;

impl BalanceTable {
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, filter: &MaterialFilter) {
        let targeted_goals = panel.configuration().targets.goals();
        let mut goal = self.goal;
        split_row(ui, |ui| self.menus(ui, panel), |ui| goal_choice(ui, &mut goal, &targeted_goals));
        self.goal = goal;

        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.typed = None;
        }
        if let Some(obstacle) = panel.preview.obstacle() {
            widgets::warning(ui, &format!("{obstacle}."));
        } else if let Some(panic) = &self.counter.panic {
            widgets::problem(ui, &panic.to_string());
        } else if panel.weapons().is_empty() {
            widgets::warning(ui, "The project has no weapons. Add one under Tools > Weapons.");
        } else {
            // A material that only vehicles are made of has no asset to be counted on.
            let mut listed = filter.positions_in(panel.library());
            listed.retain(|&position| {
                let row = self.counter.row_of(panel.library().materials[position].id);
                row.is_none_or(|row| !row.subjects.is_empty() || !row.table.errors.is_empty())
            });
            self.table(ui, panel, &listed);
        }
    }

    /// The CSV menu, the test assets and the progress, from right to left.
    fn menus(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let targets = &panel.configuration().targets;
        let progress = self.counter.progress();
        ui.menu_button("CSV", |ui| {
            let has_targets = targets.goals().contains(&self.goal);
            panel.menu_item(ui, "Import targets…", PathPurpose::ImportTargets);
            panel.menu_item_if(ui, has_targets, "Export targets…", PathPurpose::ExportTargets);
            panel.menu_item_if(ui, progress.is_none(), "Export counts…", PathPurpose::ExportCounts);
        });

        let title = match targets.test_assets.len() {
            0 => "Test assets".to_owned(),
            count => format!("Test assets ({count})"),
        };
        ui.menu_button(title, |ui| {
            ui.set_width(240.0);
            widgets::remark(
                ui,
                "A material is counted on the assets that use it. Also count every material on:",
            );
            let known = &self.counter.scenario_names;
            let others = targets.test_assets.iter().filter(|name| !known.contains(name));
            ScrollArea::vertical().show(ui, |ui| {
                for name in known.iter().chain(others) {
                    let mut is_ticked = targets.test_assets.contains(name);
                    if ui.checkbox(&mut is_ticked, name).changed() {
                        panel.send(BalanceCommand::SetTestAsset(name.clone(), is_ticked));
                    }
                }
            });
        });
        if let Some(share) = progress {
            widgets::progress_bar(ui, share, 90.0);
        } else if let Some(typed) = &self.typed
            && !typed.text.trim().is_empty()
            && typed.text.parse::<HitRange>().is_err()
        {
            ui.colored_label(palette(ui).warning, "Type 4, 3 to 5, or never");
        }
    }

    fn table(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, listed: &[usize]) {
        let weapon_count = panel.weapons().len();
        let width = (ui.available_width() - NAME_WIDTH - 3.0 * GAP) / weapon_count as f32;
        let columns =
            TableColumns { weapon_count, cell_width: width.clamp(NARROWEST_CELL, WIDEST_CELL) };

        ScrollArea::horizontal().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            columns.row(ui, |ui, column| {
                if let Some(weapon) = column {
                    weapon_title(ui, panel, weapon);
                }
            });
            ScrollArea::vertical().auto_shrink([true, false]).show_rows(
                ui,
                cell::HEIGHT,
                listed.len(),
                |ui, rows| {
                    for &position in &listed[rows] {
                        ui.push_id(position, |ui| {
                            columns.row(ui, |ui, column| match column {
                                None => self.material_name(ui, panel, position),
                                Some(weapon) => self.cell(ui, panel, position, weapon),
                            });
                        });
                    }
                },
            );
        });
    }

    fn material_name(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, position: usize) {
        let material = &panel.library().materials[position];
        let mut detail = RichText::default();
        let mut lines = Vec::new();
        if let Some(row) = self.counter.row_of(material.id) {
            let names = Vec::from_iter(row.subjects.iter().map(|subject| subject.name()));
            lines.push(format!("Counted on {}.", names.join(", ")));

            let falling = row.table.cells.iter().filter(|cell| cell.tally.is_weightless);
            let mut falling = Vec::from_iter(falling.map(|cell| cell.scenario.as_str()));
            falling.dedup();
            if !falling.is_empty() {
                lines.push(format!("{WEIGHTLESS}: {}.", falling.join(", ")));
                detail = widgets::icon(Icon::Feather).color(palette(ui).weak);
            }
            if !row.table.errors.is_empty() {
                lines.extend(row.table.errors.iter().map(|error| format!("{error}.")));
                detail = widgets::icon(Icon::TriangleAlert).color(palette(ui).error);
            }
        }
        let row = ListRow {
            mark: RowMark::Swatch(theme::color(material.preview_color())),
            text: &material.name,
            detail,
            selected: panel.selected_material == position,
            sense: Sense::click(),
        };
        let mut response = row.show(ui);
        if !lines.is_empty() {
            response = response.on_hover_text(lines.join("\n"));
        }
        if response.clicked() {
            panel.send(LibraryCommand::Select(position));
        }
    }

    fn cell(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, position: usize, column: usize) {
        let library = panel.library();
        let material = &library.materials[position];
        let weapon = &panel.weapons()[column];
        let question = Question { weapon: column, goal: self.goal };
        let mut targets = panel.configuration().targets.of(material, library).into_iter();
        let target = targets.find(|own| own.until == self.goal && weapon.is_called(&own.weapon));

        let row = self.counter.row_of(material.id);
        // Until it is counted again, a row may still have the columns of other weapons.
        let mut view = CellView {
            material,
            weapon,
            counted: row
                .map(|row| row.cells(question).filter(|cell| cell.weapon == weapon.name).collect())
                .unwrap_or_default(),
            is_current: row.is_some_and(|row| row.is_current),
            target: target.map(|target| target.hits),
        };
        let own_target = target.filter(|target| target.is_for(material, library));
        if own_target.is_none() {
            view.target =
                view.counted.first().and_then(|cell| cell.target).filter(|_| target.is_some());
        }
        ui.spacing_mut().item_spacing.x = 2.0;
        if view.count_button(ui) {
            panel.send(BalanceCommand::Play { material: position, question });
        }

        let typed =
            self.typed.take_if(|own| own.material == material.id && own.question == question);
        let was_typed = typed.is_some();
        let former = typed.as_ref().map_or(own_target.map(|own| own.hits), |typed| typed.former);
        let stored_text = || own_target.map(|own| cell::short_text(own.hits)).unwrap_or_default();
        let mut text = typed.map_or_else(stored_text, |typed| typed.text);
        let field = view.target_field(ui, &mut text);

        let hits = text.parse::<HitRange>().ok();
        let is_understood = hits.is_some() || text.trim().is_empty();
        if field.changed() {
            let hits = if is_understood { hits } else { former };
            panel.send(BalanceCommand::SetTarget { material: position, question, hits });
        }
        // A text that is no target stays on show, so that the slip is seen.
        if field.changed() || was_typed && (field.has_focus() || !is_understood) {
            self.typed = Some(TypedTarget { material: material.id, question, text, former });
        }
    }
}

#[derive(Clone, Copy)]
struct TableColumns {
    weapon_count: usize,
    cell_width: f32,
}

impl TableColumns {
    /// `fill` is given `None` for the column of names, and then each weapon's position.
    fn row(self, ui: &mut Ui, mut fill: impl FnMut(&mut Ui, Option<usize>)) {
        let size = vec2(NAME_WIDTH + self.cell_width * self.weapon_count as f32, cell::HEIGHT);
        let (row, _) = ui.allocate_exact_size(size, Sense::hover());
        let mut add_cell = |column: Option<usize>, left: f32, width: f32| {
            let place = Rect::from_min_size(
                row.min + vec2(left, 0.0),
                vec2(width - 2.0 * GAP, cell::HEIGHT),
            );
            let builder = UiBuilder::new()
                .id_salt(column)
                .max_rect(place)
                .layout(Layout::left_to_right(Align::Center));
            fill(&mut ui.new_child(builder), column);
        };
        add_cell(None, 0.0, NAME_WIDTH);
        for weapon in 0..self.weapon_count {
            add_cell(Some(weapon), NAME_WIDTH + self.cell_width * weapon as f32, self.cell_width);
        }
    }
}

/// `targeted` are the goals that have targets. A kind of goal starts with the size of the first of those.
fn goal_choice(ui: &mut Ui, goal: &mut HitGoal, targeted: &[HitGoal]) {
    let is_same_kind =
        |a: &HitGoal, b: &HitGoal| std::mem::discriminant(a) == std::mem::discriminant(b);
    ui.weak("Hits until");
    for (usual, label) in [
        (HitGoal::FirstPiece, "the first piece"),
        (HitGoal::Hole(0.5), "a hole"),
        (HitGoal::CoverGone(25.0), "cover is gone"),
        (HitGoal::MassLoose(10.0), "mass is loose"),
    ] {
        let is_chosen = is_same_kind(goal, &usual);
        if ui.selectable_label(is_chosen, label).clicked() && !is_chosen {
            *goal = targeted.iter().copied().find(|own| is_same_kind(own, &usual)).unwrap_or(usual);
        }
    }

    if let Some((parameter, size)) = goal.size_mut() {
        let field = NumberField {
            name: parameter.label,
            unit: parameter.unit,
            range: Some(parameter.range),
            step: parameter.step,
            whole: false,
            width: 64.0,
        };
        field.show(ui, size).on_hover_text(parameter.help);
    }
    let others = targeted.iter().filter(|own| is_same_kind(own, goal) && *own != goal);
    for mut other in Vec::from_iter(others.copied()) {
        let Some(label) =
            other.size_mut().map(|(parameter, size)| format!("{size} {}", parameter.unit))
        else {
            continue;
        };
        if ui.button(label).on_hover_text("This size has targets.").clicked() {
            *goal = other;
        }
    }
}

fn weapon_title(ui: &mut Ui, panel: &mut PanelContext<'_>, position: usize) {
    let weapon = &panel.weapons()[position];
    ui.add_space(GAP);
    ui.label(widgets::icon(weapon.icon.picture()).color(weapon.icon.color()));
    let button = Button::new(widgets::title_text(ui, &weapon.name)).frame(false).truncate();
    if ui.add(button).on_hover_text("Edit this weapon").clicked() {
        panel.send(WeaponCommand::Edit(position));
    }
}

//! The table: a row for each material, and a column for each weapon.

use blastlab_core::{report::WEIGHTLESS, study::HitGoal};
use egui::{Align, Button, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::{BalancePage, cell, command::BalanceCommand, counter::CountedRow};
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
const NARROWEST_CELL: f32 = 130.0;
const WIDEST_CELL: f32 = 220.0;

/// How the targets of the listed materials fare. The others have not been counted yet.
#[derive(Default)]
struct TargetScore {
    total: usize,
    met: usize,
    missed: usize,
}

impl BalancePage {
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, filter: &MaterialFilter) {
        let listed = filter.positions_in(panel.library());
        self.header(ui, panel, &listed);
        if let Some(obstacle) = panel.preview.obstacle() {
            widgets::warning(ui, &format!("{obstacle}."));
        } else if panel.weapons().is_empty() {
            widgets::warning(ui, "The project has no weapons. Add one under Tools > Weapons.");
        } else {
            ui.add_space(GAP);
            self.table(ui, panel, &listed);
        }
    }

    fn header(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, listed: &[usize]) {
        split_row(
            ui,
            |ui| self.actions(ui, panel, listed),
            |ui| _ = ui.heading("Hits on one spot"),
        );
        ui.horizontal(|ui| goal_choice(ui, &mut self.goal));
        let explanation = format!(
            "On {}: the median of five seeds, with their range. \
             Click a count to play its run, or type a number or “never” beside it.",
            panel.scenario().family.asset.summary()
        );
        widgets::remark(ui, &explanation);
    }

    /// Solve, the CSV menu and the score, from right to left.
    fn actions(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, listed: &[usize]) {
        let score = self.score(panel, listed);
        let typo = self.targets.first_typo(&panel.library().materials, panel.weapons());
        let progress = self.counter.progress();

        let can_solve = progress.is_none() && typo.is_none() && score.missed > 0;
        let solve = ui.add_enabled(can_solve, widgets::main_button(ui, "Solve"));
        if solve.on_disabled_hover_text("Type the hits that you want beside the counts").clicked() {
            panel.send(BalanceCommand::Solve);
        }
        ui.menu_button("CSV", |ui| {
            panel.menu_item(ui, "Import targets…", PathPurpose::ImportTargets);
            panel.menu_item_if(ui, score.total > 0, "Export targets…", PathPurpose::ExportTargets);
            panel.menu_item_if(ui, progress.is_none(), "Export counts…", PathPurpose::ExportCounts);
        });

        if let Some(share) = progress {
            widgets::progress_bar(ui, share, 90.0);
        } else if let Some(typo) = typo {
            ui.colored_label(
                palette(ui).warning,
                format!("{typo:?} is no number of hits, nor “never”"),
            );
        } else if score.total > 0 {
            let (_, color) = widgets::verdict_mark(ui, score.met == score.total);
            ui.colored_label(color, format!("Targets met: {} of {}", score.met, score.total));
        }
    }

    fn score(&self, panel: &PanelContext<'_>, listed: &[usize]) -> TargetScore {
        let mut score = TargetScore::default();
        for &position in listed {
            let material = &panel.library().materials[position];
            for (column, target) in
                self.targets.row(material, panel.weapons()).into_iter().enumerate()
            {
                let Some(target) = target else { continue };
                score.total += 1;
                match self.counter.tally_of(material, column) {
                    Some(tally) if tally.median == target => score.met += 1,
                    Some(_) => score.missed += 1,
                    None => {}
                }
            }
        }
        score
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
        let warning = match self.counter.row_of(material) {
            Some(CountedRow { error: Some(error), .. }) => {
                Some((error.to_string(), palette(ui).error))
            }
            Some(row) if row.tallies.first().is_some_and(|tally| tally.is_weightless) => {
                Some((WEIGHTLESS.to_owned(), palette(ui).warning))
            }
            _ => None,
        };
        let row = ListRow {
            mark: RowMark::Swatch(theme::color(material.preview_color())),
            text: &material.name,
            detail: match &warning {
                Some((_, color)) => widgets::icon(Icon::TriangleAlert).color(*color),
                None => RichText::default(),
            },
            selected: panel.selected_material == position,
            sense: Sense::click(),
        };
        let mut response = row.show(ui);
        if let Some((text, _)) = warning {
            response = response.on_hover_text(text);
        }
        if response.clicked() {
            panel.send(LibraryCommand::Select(position));
        }
    }

    fn cell(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, position: usize, column: usize) {
        let material = &panel.library().materials[position];
        let weapon = &panel.weapons()[column];
        let name = cell::name(material, weapon);
        let tally = self.counter.tally_of(material, column);

        ui.spacing_mut().item_spacing.x = 2.0;
        if cell::count_button(ui, &name, tally) {
            panel.send(BalanceCommand::Play { material: position, weapon: column });
        }
        let mut text = self.targets.text(material, weapon).to_owned();
        if cell::target_field(ui, &name, &mut text, tally).changed() {
            self.targets.set_text(material, weapon, text);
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

fn goal_choice(ui: &mut Ui, goal: &mut HitGoal) {
    ui.weak("Until");
    ui.selectable_value(goal, HitGoal::FirstPiece, "the first piece is loose");
    let is_a_share = *goal != HitGoal::FirstPiece;
    if ui.selectable_label(is_a_share, "a share is loose").clicked() && !is_a_share {
        *goal = HitGoal::Share(0.1);
    }

    if let HitGoal::Share(share) = goal {
        let field = NumberField {
            name: "Share of the mass",
            unit: "%",
            range: Some(0.1..=100.0),
            step: 0.1,
            whole: false,
            width: 64.0,
        };
        let mut percent = (1000.0 * *share).round() / 10.0;
        if field.show(ui, &mut percent).changed() {
            *share = percent / 100.0;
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

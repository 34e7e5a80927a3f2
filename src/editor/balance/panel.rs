//! The table: a row for each material, and a column for each weapon.

use blastlab_core::{
    material::Material,
    report::{WEIGHTLESS, range_text},
    study::{Goal, Hits, Tally},
};
use egui::{
    Align, Align2, Button, Color32, FontId, Layout, Rect, RichText, Role, ScrollArea, Sense,
    TextEdit, Ui, UiBuilder, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::command::BalanceCommand;
use crate::editor::{
    LibraryCommand, PanelContext, PathPurpose, WeaponCommand,
    theme::{self, GAP, ROW, palette},
    weapons::look::WeaponLook,
    widgets::{self, ListRow, Mark, form::NumberField, split_row},
};

const NAME_WIDTH: f32 = 176.0;
const TARGET_WIDTH: f32 = 50.0;
const CELL_WIDTHS: std::ops::RangeInclusive<f32> = 130.0..=220.0;
const HEIGHT: f32 = ROW + 2.0 * GAP;

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let listed = panel.view.library.listed(&panel.workspace.library.content);
    header(ui, panel, &listed);
    if let Some(cause) = &panel.preview.obstacle {
        return widgets::warning(ui, &format!("{cause}."));
    } else if panel.weapons().is_empty() {
        return widgets::warning(ui, "The project has no weapons. Add one under Tools > Weapons.");
    }
    ui.add_space(GAP);
    let width = (ui.available_width() - NAME_WIDTH - 3.0 * GAP) / panel.weapons().len() as f32;
    let width = width.clamp(*CELL_WIDTHS.start(), *CELL_WIDTHS.end());
    ScrollArea::horizontal().show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        line(ui, panel.weapons().len(), width, |ui, column| {
            column.into_iter().for_each(|it| title(ui, panel, it))
        });
        ScrollArea::vertical().auto_shrink([true, false]).show_rows(
            ui,
            HEIGHT,
            listed.len(),
            |ui, rows| {
                for &index in &listed[rows] {
                    ui.push_id(index, |ui| {
                        line(ui, panel.weapons().len(), width, |ui, column| match column {
                            None => name(ui, panel, index),
                            Some(weapon) => cell(ui, panel, index, weapon),
                        });
                    });
                }
            },
        );
    });
}

fn header(ui: &mut Ui, panel: &mut PanelContext<'_>, listed: &[usize]) {
    let (counter, materials) = (&panel.studies.counter, &panel.workspace.library.content.materials);
    // For each target, whether it is met, once that is known.
    let verdicts = listed.iter().flat_map(|&index| {
        let (row, targets) = (
            counter.row_of(&materials[index]),
            panel.view.balance.targets_of(&materials[index], panel.weapons()),
        );
        let verdict = move |(column, target): (usize, Option<Hits>)| {
            target.map(|target| {
                row.and_then(|it| it.tallies.get(column)).map(|it| it.median == target)
            })
        };
        targets.into_iter().enumerate().filter_map(verdict)
    });
    let verdicts = Vec::from_iter(verdicts);
    let typo = panel.view.balance.typo(materials, panel.weapons()).map(str::to_owned);
    let buttons = |ui: &mut Ui| {
        let can_solve = counter.job.is_none() && typo.is_none() && verdicts.contains(&Some(false));
        let solve = ui.add_enabled(can_solve, widgets::main_button(ui, "Solve"));
        if solve.on_disabled_hover_text("Type the hits that you want beside the counts").clicked() {
            panel.send(BalanceCommand::Solve);
        }
        ui.menu_button("CSV", |ui| {
            panel.menu_item(ui, "Import targets…", true, PathPurpose::ImportTargets);
            panel.menu_item(
                ui,
                "Export targets…",
                !verdicts.is_empty(),
                PathPurpose::ExportTargets,
            );
            panel.menu_item(ui, "Export counts…", counter.job.is_none(), PathPurpose::ExportCounts);
        });
        if let Some(job) = &counter.job {
            widgets::progress_bar(ui, job.progress.share(), 90.0);
        } else if let Some(typo) = &typo {
            ui.colored_label(
                palette(ui).warning,
                format!("{typo:?} is no number of hits, nor “never”"),
            );
        } else if !verdicts.is_empty() {
            let met = verdicts.iter().filter(|&&it| it == Some(true)).count();
            let (_, color) = widgets::verdict_mark(ui, met == verdicts.len());
            ui.colored_label(color, format!("Targets met: {met} of {}", verdicts.len()));
        }
    };
    split_row(ui, buttons, |ui| drop(ui.heading("Hits on one spot")));
    ui.horizontal(|ui| goal(ui, &mut panel.view.balance.goal));
    let asset = panel.scenario().family.asset.summary();
    widgets::remark(
        ui,
        &format!(
            "On {asset}: the median of five seeds, with their range. Click a count to play its run, or type a number or “never” beside it."
        ),
    );
}

fn goal(ui: &mut Ui, goal: &mut Goal) {
    ui.weak("Until");
    ui.selectable_value(goal, Goal::FirstPiece, "the first piece is loose");
    if ui.selectable_label(*goal != Goal::FirstPiece, "a share is loose").clicked()
        && *goal == Goal::FirstPiece
    {
        *goal = Goal::Share(0.1);
    }
    if let Goal::Share(share) = goal {
        let (name, range, mut percent) =
            ("Share of the mass", Some(0.1..=100.0), (1000.0 * *share).round() / 10.0);
        let field = NumberField { name, unit: "%", range, step: 0.1, whole: false, width: 64.0 };
        if field.show(ui, &mut percent).changed() {
            *share = percent / 100.0;
        }
    }
}

/// `cell` is given `None` for the names, and then each weapon's position.
fn line(ui: &mut Ui, weapons: usize, width: f32, mut cell: impl FnMut(&mut Ui, Option<usize>)) {
    let (rect, _) =
        ui.allocate_exact_size(vec2(NAME_WIDTH + width * weapons as f32, HEIGHT), Sense::hover());
    for column in std::iter::once(None).chain((0..weapons).map(Some)) {
        let (left, width) =
            column.map_or((0.0, NAME_WIDTH), |it| (NAME_WIDTH + width * it as f32, width));
        let place =
            Rect::from_min_size(rect.min + vec2(left, 0.0), vec2(width - 2.0 * GAP, HEIGHT));
        let builder = UiBuilder::new()
            .id_salt(column)
            .max_rect(place)
            .layout(Layout::left_to_right(Align::Center));
        cell(&mut ui.new_child(builder), column);
    }
}

fn title(ui: &mut Ui, panel: &mut PanelContext<'_>, column: usize) {
    let weapon = &panel.weapons()[column];
    ui.add_space(GAP);
    ui.label(widgets::icon(weapon.icon.picture()).color(weapon.icon.color()));
    let button = Button::new(widgets::title_text(ui, &weapon.name)).frame(false).truncate();
    if ui.add(button).on_hover_text("Edit this weapon").clicked() {
        panel.send(WeaponCommand::Edit(column));
    }
}

fn name(ui: &mut Ui, panel: &mut PanelContext<'_>, index: usize) {
    let material = &panel.workspace.library.content.materials[index];
    let row = panel.studies.counter.row_of(material);
    let remark = row.and_then(|row| match &row.failure {
        Some(cause) => Some((cause.as_str(), palette(ui).error)),
        None => row.tallies.first()?.is_weightless.then_some((WEIGHTLESS, palette(ui).warning)),
    });
    let mut response = ListRow {
        mark: Mark::Swatch(theme::color(material.preview_color())),
        text: &material.name,
        detail: remark.map_or_else(RichText::default, |(_, color)| {
            widgets::icon(Icon::TriangleAlert).color(color)
        }),
        selected: panel.view.library.material == index,
        sense: Sense::click(),
    }
    .show(ui);
    if let Some((text, _)) = remark {
        response = response.on_hover_text(text);
    }
    if response.clicked() {
        panel.send(LibraryCommand::Select(index));
    }
}

fn cell(ui: &mut Ui, panel: &mut PanelContext<'_>, index: usize, column: usize) {
    let (material, weapon) =
        (&panel.workspace.library.content.materials[index], &panel.weapons()[column]);
    let tally = panel.studies.counter.row_of(material).and_then(|row| row.tallies.get(column));
    let name = format!("{} against {}", material.name, weapon.name);
    ui.spacing_mut().item_spacing.x = 2.0;
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width() - TARGET_WIDTH - 2.0, HEIGHT),
        Sense::click(),
    );
    match tally {
        None => _ = ui.painter().rect_filled(rect, 4.0, palette(ui).well),
        Some(tally) => {
            paint_count(ui, rect, tally, response.hovered() || response.has_focus());
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{name}: {}", tally.median))
            });
            let range = range_text(tally)
                .map_or("on every seed".to_owned(), |it| format!("and {it} by the seed"));
            if response
                .on_hover_text(format!("{name}: {}, {range}.\nClick to play it.", tally.median))
                .clicked()
            {
                panel.send(BalanceCommand::Play(index, column));
            }
        }
    }
    target_field(ui, panel, material, column, tally, &name);
}

fn paint_count(ui: &Ui, rect: Rect, tally: &Tally, is_lit: bool) {
    let palette = palette(ui);
    // The fewer hits it takes, the more it glows.
    let (fill, ink) = match tally.median {
        Hits::Count(count) => (
            palette.control.lerp_to_gamma(palette.warning, 0.42 / (count as f32).sqrt()),
            palette.text,
        ),
        Hits::Beyond => (palette.control, palette.text),
        Hits::Never => (palette.well, palette.weak),
    };
    let (painter, inside) = (ui.painter_at(rect), rect.shrink2(vec2(2.0 * GAP, 0.0)));
    painter.rect_filled(
        rect,
        4.0,
        if is_lit { fill.lerp_to_gamma(palette.accent, 0.3) } else { fill },
    );
    let count = painter.text(
        inside.left_center(),
        Align2::LEFT_CENTER,
        tally.median,
        theme::bold(13.0),
        ink,
    );
    if let Some(range) = range_text(tally) {
        let range = range.replace(" to ", "–").replace("never", "∞");
        let place = count.right_center() + vec2(1.5 * GAP, 1.0);
        painter.text(
            place,
            Align2::LEFT_CENTER,
            range,
            FontId::proportional(10.5),
            ink.gamma_multiply(0.75),
        );
    }
}

fn target_field(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    material: &Material,
    column: usize,
    tally: Option<&Tally>,
    name: &str,
) {
    let key = (material.id, panel.weapons()[column].name.clone());
    let mut text = panel.view.balance.typed.get(&key).cloned().unwrap_or_default();
    let (color, help): (Color32, String) = match (text.parse::<Hits>(), tally) {
        (Err(cause), _) if !text.trim().is_empty() => {
            (palette(ui).warning, format!("This {cause}, so it does not count."))
        }
        (Ok(target), Some(tally)) if target == tally.median => {
            (palette(ui).good, "The target is met.".to_owned())
        }
        (Ok(_), Some(_)) => {
            (palette(ui).error, "The target is missed. Solve finds the values for it.".to_owned())
        }
        _ => (palette(ui).text, "The hits that you want, or “never”.".to_owned()),
    };
    let field = TextEdit::singleline(&mut text)
        .text_color(color)
        .align(Align2::CENTER_CENTER)
        .hint_text(RichText::new("want").small().color(palette(ui).weak.gamma_multiply(0.4)));
    let response = ui
        .add_sized(vec2(TARGET_WIDTH, HEIGHT), field)
        .accessible_name(format!("Target of {name}"));
    if response.on_hover_text(help).changed() {
        panel.view.balance.typed.insert(key, text);
    }
}

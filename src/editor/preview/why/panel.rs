//! The Why tab: a table of the subject's history, with the arithmetic of each entry.

use blastlab_core::{
    material::Material,
    report::counted,
    study::{LedgerSubject, explain_entry, hit_sentence, number_text, summarize_entry},
};
use blastlab_runtime::{BondId, ChunkId, ForceId, LedgerEntry, Tick};
use egui::{Button, Label, Response, RichText, ScrollArea, Ui};

use super::{
    WhyPanel,
    command::WhyCommand,
    history::{EntryGroup, HarmCounts, Likeness, SubjectHistory},
};
use crate::editor::{
    preview::{run::PreviewRun, timeline::TimelineCommand},
    shell::PanelContext,
    theme::{self, ROW, palette},
    widgets::{self, split_row},
    words,
};

const TITLES: [&str; 5] = ["Time", "Source", "Bonds", "What happened", "Health left"];
const WIDTHS: [f32; 5] = [46.0, 92.0, 84.0, 0.0, 64.0];

/// One line of the table.
#[derive(Clone, Copy)]
enum WhyRow<'a> {
    Entry(Tick, &'a LedgerEntry),
    /// Stands for several entries, and shows the hardest.
    Group {
        group: &'a EntryGroup,
        is_unfolded: bool,
    },
}

impl WhyPanel {
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let (Some(run), Some(history)) = (panel.preview.shown(), &self.history) else {
            ui.weak(
                "Select a hit, or click a chunk in the 3D view, to read what reached its bonds. \
                 In the bond graph overlay, a click picks one bond.",
            );
            return;
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        let (title, detail) = match history.subject {
            LedgerSubject::Hit(force) => (
                hit_title(panel, run, force, history),
                hit_detail(panel, run, force, history.counts),
            ),
            LedgerSubject::Bond(bond) => {
                (format!("Bond {}", bond.index()), bond_detail(panel, run, bond))
            }
            LedgerSubject::Chunk(chunk) => {
                (format!("Chunk {}", chunk.index()), chunk_detail(panel, run, chunk))
            }
        };
        split_row(
            ui,
            |ui| _ = ui.checkbox(&mut self.shows_formulas, "Formulas"),
            |ui| {
                ui.add(Label::new(widgets::title_text(ui, &title)).truncate());
                ui.add(Label::new(RichText::new(&detail).small().weak()).truncate());
            },
        );

        if history.groups.is_empty() {
            let text = if run.setup.crumples() {
                "Nothing crushes it or reaches it in this run."
            } else {
                "Nothing notable reaches it in this run. \
                 Stress is listed when it is 2 % of the health or more, and a new peak."
            };
            widgets::remark(ui, text);
            return;
        }

        let rows = self.rows_of(history);
        let mut clicked = None;
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        widgets::table_row(ui, WIDTHS, |ui, column| _ = ui.weak(TITLES[column]));
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, shown| {
            for index in shown {
                ui.push_id(index, |ui| self.row(ui, panel, run, rows[index], &mut clicked));
            }
        });
        if let Some(likeness) = clicked {
            match self.unfolded.iter().position(|unfolded| *unfolded == likeness) {
                Some(index) => _ = self.unfolded.remove(index),
                None => self.unfolded.push(likeness),
            }
        }
    }

    /// What the selected force did, in two sentences. `None` while a bond or a chunk is the subject.
    pub fn hit_summary(&self, panel: &PanelContext<'_>) -> Option<String> {
        let run = panel.preview.shown()?;
        let history = self.history.as_ref()?;
        let LedgerSubject::Hit(force) = history.subject else { return None };
        let detail = hit_detail(panel, run, force, history.counts);
        Some(match leading_sentence(panel, run, force, history) {
            Some(sentence) => format!("{sentence} {detail}"),
            None => detail,
        })
    }

    fn rows_of<'a>(&self, history: &'a SubjectHistory) -> Vec<WhyRow<'a>> {
        let mut rows = Vec::new();
        for group in &history.groups {
            let is_single = group.entries.len() == 1;
            let is_unfolded = self.unfolded.contains(&group.likeness);
            if !is_single {
                rows.push(WhyRow::Group { group, is_unfolded });
            }
            if is_single || is_unfolded {
                rows.extend(group.entries.iter().map(|(tick, entry)| WhyRow::Entry(*tick, entry)));
            }
        }
        rows
    }

    /// Sets `clicked` if the row's group is to be folded or unfolded.
    fn row(
        &self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        run: &PreviewRun,
        row: WhyRow<'_>,
        clicked: &mut Option<Likeness>,
    ) {
        let (tick, entry) = match row {
            WhyRow::Entry(tick, entry) => (tick, entry),
            WhyRow::Group { group, .. } => (group.first_tick, group.hardest()),
        };
        let is_to_come = tick > panel.now;
        widgets::table_row(ui, WIDTHS, |ui, column| {
            ui.multiply_opacity(if is_to_come { 0.65 } else { 1.0 });
            match (column, row) {
                (0, _) => time_cell(ui, panel, tick),
                (1, _) => source_cell(ui, panel, entry),
                (2, WhyRow::Entry(..)) => bond_cell(ui, panel, entry.bond),
                (2, WhyRow::Group { group, is_unfolded }) => {
                    if group_cell(ui, group, is_unfolded).clicked() {
                        *clicked = Some(group.likeness);
                    }
                }
                (3, _) => {
                    self.event_cell(ui, run, entry);
                    if matches!(row, WhyRow::Group { group, .. } if varies(run, group)) {
                        ui.weak("at the hardest");
                    }
                }
                _ => health_cell(ui, entry),
            }
        });
    }

    fn event_cell(&self, ui: &mut Ui, run: &PreviewRun, entry: &LedgerEntry) {
        // Where a force did it by way of debris, say, that way is named too.
        let is_indirect = entry.cause.force.is_some() && !entry.cause.is_first_hand();
        let way =
            if is_indirect { format!("{}: ", entry.cause.source.label()) } else { String::new() };
        let material = material_of(run, entry.bond);
        let formula = format!("{way}{}", explain_entry(entry, material));
        if self.shows_formulas {
            ui.label(formula);
        } else {
            ui.label(format!("{way}{}", summarize_entry(entry, material))).on_hover_text(formula);
        }
    }
}

/// True if the hardest and the softest entry of a group read differently.
fn varies(run: &PreviewRun, group: &EntryGroup) -> bool {
    let text = |entry: &LedgerEntry| summarize_entry(entry, material_of(run, entry.bond));
    group.entries.last().is_some_and(|(_, softest)| text(softest) != text(group.hardest()))
}

fn group_cell(ui: &mut Ui, group: &EntryGroup, is_unfolded: bool) -> Response {
    let help = if is_unfolded { "Show them as one row" } else { "List them one by one" };
    link(ui, counted(group.bonds.len(), "bond"), help)
}

fn time_cell(ui: &mut Ui, panel: &mut PanelContext<'_>, tick: Tick) {
    if link(ui, format!("{:.2} s", tick.seconds()), "Go to this moment").clicked() {
        panel.send(TimelineCommand::Seek(tick));
    }
}

fn source_cell(ui: &mut Ui, panel: &PanelContext<'_>, entry: &LedgerEntry) {
    widgets::swatch(ui, theme::source_color(entry.cause.source));
    let force = entry.cause.force.and_then(|force| panel.scenario().forces.get(force.index()));
    ui.label(force.map_or(words::of_source(entry.cause.source), words::of_force));
}

fn bond_cell(ui: &mut Ui, panel: &mut PanelContext<'_>, bond: BondId) {
    if link(ui, format!("Bond {}", bond.index()), "Read this bond's own history").clicked() {
        panel.send(WhyCommand::Inspect(LedgerSubject::Bond(bond)));
    }
}

fn health_cell(ui: &mut Ui, entry: &LedgerEntry) {
    if entry.after == 0.0 {
        ui.colored_label(palette(ui).error, "broken");
    } else {
        ui.label(number_text(entry.after));
    }
}

fn link(ui: &mut Ui, text: String, help: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(palette(ui).accent)).frame(false))
        .on_hover_text(help)
}

fn material_of(run: &PreviewRun, bond: BondId) -> &Material {
    run.setup.material(run.setup.part_of(&run.asset, run.asset.bond(bond)))
}

/// What a force did itself where it hit hardest. `None` if it reached no bond.
fn leading_sentence(
    panel: &PanelContext<'_>,
    run: &PreviewRun,
    force: ForceId,
    history: &SubjectHistory,
) -> Option<String> {
    let name = words::of_force(panel.scenario().forces.get(force.index())?);
    let entry = history.leading_entry()?;
    Some(hit_sentence(name, entry, material_of(run, entry.bond)))
}

fn hit_title(
    panel: &PanelContext<'_>,
    run: &PreviewRun,
    force: ForceId,
    history: &SubjectHistory,
) -> String {
    if let Some(sentence) = leading_sentence(panel, run, force, history) {
        return sentence;
    }
    match panel.scenario().forces.get(force.index()) {
        Some(force) => format!("{} at {} s", words::of_force(force), force.time),
        None => String::new(),
    }
}

fn hit_detail(
    panel: &PanelContext<'_>,
    run: &PreviewRun,
    force: ForceId,
    counts: HarmCounts,
) -> String {
    if let Some(why) = panel.why_untried(force) {
        return format!("It {why}.");
    }
    let harm = match (counts.broken, counts.worn) {
        (0, 0) => "did no damage".to_owned(),
        (0, worn) => format!("weakened {}", counted(worn, "bond")),
        (broken, 0) => format!("broke {}", counted(broken, "bond")),
        (broken, worn) => format!("broke {} and weakened {worn}", counted(broken, "bond")),
    };
    let scenario = panel.scenario();
    if !scenario.is_scene() {
        return format!("It {harm}.");
    }

    let mut others = Vec::new();
    for (index, (object, recording)) in scenario.objects.iter().zip(&run.scene.objects).enumerate()
    {
        let effect = recording.latest().effects.get(force.index());
        if index != scenario.active() && effect.is_some_and(|effect| effect.damage > 0.0) {
            others.push(object.title());
        }
    }
    let own = format!("In {}, it {harm}.", scenario.object().title());
    match others.len() {
        0 => own,
        1..=3 => format!("{own} It damaged {}.", others.join(", ")),
        count => format!("{own} It damaged {count} other objects."),
    }
}

fn bond_detail(panel: &PanelContext<'_>, run: &PreviewRun, id: BondId) -> String {
    let bond = run.asset.bond(id);
    let far_end = match bond.other {
        Some(chunk) => format!("chunk {}", chunk.index()),
        None => "the world".to_owned(),
    };
    // A run outlasts a change of name, so its own setup may hold an old one.
    let swatch = panel.preview.swatches().get(run.setup.part_of(&run.asset, bond).index());
    let material = swatch.map_or("", |swatch| &swatch.name);
    format!(
        "{material}, from chunk {} to {far_end}. {}",
        bond.chunk.index(),
        load_text(run, panel.now, id)
    )
}

fn chunk_detail(panel: &PanelContext<'_>, run: &PreviewRun, chunk: ChunkId) -> String {
    let frame = run.frame(panel.now);
    let bonds = run.asset.bonds_of(chunk);
    let intact = || bonds.iter().copied().filter(|bond| frame.health[bond.index()] > 0.0);
    let most_loaded = intact().max_by(|&a, &b| frame.load_share(a).total_cmp(&frame.load_share(b)));
    let load = most_loaded.map(|bond| load_text(run, panel.now, bond)).unwrap_or_default();
    format!("{} of {} left. {load}", intact().count(), counted(bonds.len(), "bond"))
}

/// The bond's load beside its limit. A crumpling body has neither.
fn load_text(run: &PreviewRun, tick: Tick, bond: BondId) -> String {
    if run.setup.crumples() {
        return String::new();
    }
    let frame = run.frame(tick);
    let [name, _] = run.setup.rules.load_legend();
    let load = number_text(frame.load[bond.index()].into());
    let limit = number_text(frame.load_limit[bond.index()].into());
    format!("{name}: {load} of {limit}.")
}

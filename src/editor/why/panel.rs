//! The history of the selected bond, chunk or hit, with the arithmetic of each entry.

use blastlab_core::{
    material::Material,
    report::counted,
    sim::{LedgerEntry, Tick},
    study::{Subject, explain, figure, gist},
};
use blastlab_geometry::BondId;
use egui::{Button, RichText, ScrollArea, Ui};

use crate::editor::{
    PanelContext, Run, TimelineCommand,
    theme::{ROW, palette, source_color},
    widgets::{self, cells},
    words,
};

const WIDTHS: [f32; 5] = [46.0, 92.0, 52.0, 0.0, 64.0];

pub(crate) fn material_of(run: &Run, bond: BondId) -> &Material {
    let asset = &run.asset;
    run.setup.material(run.setup.part_of(asset, asset.bond(bond)))
}

/// As in "broke 3 bonds, wore 10 and did nothing to 2".
pub(crate) fn tally_text(panel: &PanelContext<'_>) -> String {
    if let Some(Subject::Hit(force)) = panel.studies.why.subject()
        && let Some(why) = panel.why_untried(force)
    {
        return format!("It {why}.");
    }
    match panel.studies.why.tally {
        [0, 0, _] => "It did no damage.".to_owned(),
        [broke, wore, spared] => {
            format!("It broke {}, wore {wore} and spared {spared}.", counted(broke, "bond"))
        }
    }
}

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let why = &panel.studies.why;
    let (Some(run), Some(subject)) = (&panel.preview.shown, why.subject()) else {
        ui.weak("Select a hit, or click a chunk in the 3D view, to read what reached its bonds. In the bond graph overlay, a click picks one bond.");
        return;
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    let (title, detail) = summary(panel, run, subject);
    let formulas = |ui: &mut Ui| drop(ui.checkbox(&mut panel.view.shows_formulas, "Formulas"));
    widgets::split_row(ui, formulas, |ui| {
        ui.label(widgets::title_text(ui, &title));
        ui.add(egui::Label::new(RichText::new(&detail).small().weak()).truncate());
    });
    if why.entries.is_empty() {
        widgets::remark(
            ui,
            match run.setup.crumples() {
                true => "Nothing crushes it or reaches it in this run.",
                false => {
                    "Nothing notable reaches it in this run. Stress is listed when it is 2 % of the health or more, and a new peak."
                }
            },
        );
        return;
    }
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    cells(ui, WIDTHS, |ui, column| {
        drop(ui.weak(["Time", "Source", "Bond", "What happened", "Health left"][column]))
    });
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, why.entries.len(), |ui, rows| {
        for (index, (tick, entry)) in rows.clone().zip(&why.entries[rows]) {
            ui.push_id(index, |ui| row(ui, panel, run, *tick, entry));
        }
    });
}

fn summary(panel: &PanelContext<'_>, run: &Run, subject: Subject) -> (String, String) {
    let (asset, frame) = (&run.asset, run.frame(panel.view.playback.tick()));
    let [load, _] = run.setup.rules.load_legend();
    let load_of = |bond: BondId| {
        if run.setup.crumples() {
            return String::new();
        }
        format!(
            "{load}: {} of {}.",
            figure(frame.load[bond.index()].into()),
            figure(frame.load_limit[bond.index()].into())
        )
    };
    match subject {
        Subject::Hit(force) => {
            let title = panel
                .scenario()
                .forces
                .get(force.index())
                .map(|it| format!("{} at {} s", words::of_force(it), it.time));
            (title.unwrap_or_default(), tally_text(panel))
        }
        Subject::Bond(id) => {
            let far = asset
                .bond(id)
                .other
                .map_or("the world".to_owned(), |it| format!("chunk {}", it.index()));
            // A run outlasts a change of name, so its own setup may hold an old one.
            let swatch =
                panel.preview.swatches.get(run.setup.part_of(asset, asset.bond(id)).index());
            let (near, material) = (asset.bond(id).chunk.index(), swatch.map_or("", |it| &it.name));
            (
                format!("Bond {}", id.index()),
                format!("{material}, from chunk {near} to {far}. {}", load_of(id)),
            )
        }
        Subject::Chunk(id) => {
            let bonds = asset.bonds_of(id);
            let intact = bonds.iter().filter(|bond| frame.health[bond.index()] > 0.0);
            let most_loaded = intact
                .clone()
                .max_by(|&&a, &&b| frame.load_share(a).total_cmp(&frame.load_share(b)));
            let detail = format!(
                "{} of {} left. {}",
                intact.count(),
                counted(bonds.len(), "bond"),
                most_loaded.map(|&it| load_of(it)).unwrap_or_default()
            );
            (format!("Chunk {}", id.index()), detail)
        }
    }
}

fn row(ui: &mut Ui, panel: &mut PanelContext<'_>, run: &Run, tick: Tick, entry: &LedgerEntry) {
    let palette = palette(ui);
    let link = |ui: &mut Ui, text: String, help: &str| {
        ui.add(Button::new(RichText::new(text).color(palette.accent)).frame(false))
            .on_hover_text(help)
            .clicked()
    };
    let is_to_come = tick > panel.view.playback.tick();
    cells(ui, WIDTHS, |ui, column| {
        ui.multiply_opacity(if is_to_come { 0.65 } else { 1.0 });
        match column {
            0 if link(ui, format!("{:.2} s", tick.seconds()), "Go to this moment") => {
                panel.send(TimelineCommand::Seek(tick))
            }
            1 => {
                widgets::swatch(ui, source_color(entry.cause.source));
                let force =
                    entry.cause.force.and_then(|it| panel.scenario().forces.get(it.index()));
                ui.label(force.map_or(words::of_kind(entry.cause.source.label()), words::of_force));
            }
            2 if link(ui, entry.bond.index().to_string(), "Read this bond's own history") => {
                panel.view.inspect(Some((Subject::Bond(entry.bond), &run.asset)))
            }
            3 => {
                let is_second_hand = entry.cause.force.is_some() && !entry.cause.is_first_hand();
                let way = is_second_hand.then(|| format!("{}: ", entry.cause.source.label()));
                let material = material_of(run, entry.bond);
                let [plain, formula] = [gist, explain]
                    .map(|put| way.clone().unwrap_or_default() + &put(entry, material));
                match panel.view.shows_formulas {
                    true => ui.label(formula),
                    false => ui.label(plain).on_hover_text(formula),
                };
            }
            4 if entry.after == 0.0 => drop(ui.colored_label(palette.error, "broken")),
            4 => drop(ui.label(figure(entry.after))),
            _ => {}
        }
    });
}

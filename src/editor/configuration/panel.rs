//! Tools > Blast Configuration. It is not modal, so that a change can be watched in the preview.

use blastlab_core::document::{Configuration, Parameter, RuleSet};
use egui::{Align2, Button, Context, Id, Key, RichText, Slider, TextEdit, Ui, Window, vec2};
use lucide_icons::Icon;

use super::command::ConfigurationCommand;
use crate::editor::{
    FileCommand, Opening, PanelContext, PathPurpose,
    theme::{GAP, palette},
    widgets::{
        self,
        form::{self, NumberField},
        small_button, split_row,
    },
};

pub(crate) fn show(context: &Context, panel: &mut PanelContext<'_>) {
    let mut open = panel.view.configuration_open;
    Window::new(RichText::new("Blast Configuration").heading())
        .open(&mut open)
        .collapsible(false)
        .resizable(false)
        // Over the scenario, which leaves the asset in view.
        .pivot(Align2::RIGHT_TOP)
        .default_pos(context.content_rect().right_top() + vec2(-8.0, 36.0))
        .show(context, |ui| {
            ui.set_width(290.0);
            let sections: [fn(&mut Ui, &mut PanelContext<'_>); _] =
                [library, iterations, rules, severity];
            for (number, section) in sections.into_iter().enumerate() {
                ui.push_id(number, |ui| section(ui, panel));
                ui.add_space(2.0 * GAP);
            }
            saving(ui, panel);
        });
    panel.view.configuration_open = open;
}

fn library(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let workspace = panel.workspace;
    let stored = &workspace.configuration.content.library;
    let help = "The library that the project's scenarios take their materials from, relative to its folder.";
    ui.weak("Blast material library").on_hover_text(help);

    // What is typed counts only on Enter, since half a path is no library.
    let draft = Id::unique("typed library path");
    let mut text = ui.data(|data| data.get_temp::<String>(draft)).unwrap_or_else(|| stored.clone());
    let (mut browse, mut entered) = (false, false);
    let button = |ui: &mut Ui| {
        browse = small_button(ui, Icon::FolderOpen, "Choose the library", true).clicked()
    };
    split_row(ui, button, |ui| {
        let field = TextEdit::singleline(&mut text)
            .hint_text(if workspace.library_error.is_some() {
                "None"
            } else {
                "Every single material in the project"
            })
            .margin(vec2(6.0, 3.0))
            .desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Library path").on_hover_text(help);
        entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        match field.has_focus() {
            true => ui.data_mut(|data| *data.get_temp_mut_or_default(draft) = text.clone()),
            false => ui.data_mut(|data| data.remove::<String>(draft)),
        }
    });
    if browse {
        panel.send(PathPurpose::ChooseLibrary);
    } else if entered && text.trim() != stored {
        panel.send(Opening::ProjectLibrary(workspace.folder().resolve(text.trim())));
    }
    if workspace.project.is_some() && !workspace.folder().resolve(stored).exists() {
        widgets::problem(ui, "There is no library at this path. Choose its new place.");
    }
}

fn iterations(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let rules = panel.workspace.configuration.content.rules;
    let about = Parameter {
        help: rules.iterations_help(Configuration::ITERATIONS.help),
        ..Configuration::ITERATIONS
    };
    let before = f64::from(panel.workspace.configuration.content.stress_solver_iterations);
    let mut value = before;
    ui.weak(about.label).on_hover_text(about.help);
    ui.horizontal(|ui| {
        const FIELD: f32 = 72.0;
        ui.spacing_mut().slider_width = ui.available_width() - FIELD - 1.5 * GAP;
        ui.visuals_mut().selection.bg_fill = palette(ui).accent.gamma_multiply(0.75);
        let slider = Slider::new(&mut value, about.range.clone())
            .integer()
            .logarithmic(true)
            .show_value(false);
        let slider = slider.clamping(egui::SliderClamping::Edits).trailing_fill(true);
        ui.add(slider).accessible_name("Iterations slider").on_hover_text(about.help);
        let range = Some(about.range.clone());
        let field = NumberField {
            name: about.label,
            unit: "",
            range,
            step: about.step,
            whole: true,
            width: FIELD,
        };
        field.show(ui, &mut value).on_hover_text(about.help);
    });
    if value != before {
        panel.send(ConfigurationCommand::SetIterations(value as u32));
    }
    match about.check_number(before) {
        Some(flaw) => widgets::problem(ui, &flaw.message),
        None => {
            let bonds = panel.frame().map_or(0, |frame| frame.totals.solver.bonds);
            widgets::remark(ui, &rules.iterations_hint(before as u32, bonds));
        }
    }
}

fn rules(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let current = panel.workspace.configuration.content.rules;
    ui.weak("Rule set");
    let options = || RuleSet::ALL.map(|rules| (rules, rules.key())).to_vec();
    if let Some(rules) = form::choice(ui, "Rule set", current.key(), Some(current), options) {
        panel.send(ConfigurationCommand::SetRules(rules));
    }
    widgets::remark(ui, current.summary());
}

fn severity(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let configuration = &panel.workspace.configuration.content;
    let mut bands = configuration.severity_bands;
    ui.weak("A vehicle's severity begins at");
    if form::parameters(
        ui,
        Configuration::severity_parameters(&mut bands),
        &configuration.severity_flaws(),
    ) {
        panel.send(ConfigurationCommand::SetSeverityBands(bands));
    }
    form::flaws(ui, &configuration.severity_flaws());
}

fn saving(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let workspace = panel.workspace;
    if workspace.configuration.content.origin.is_some() {
        widgets::remark(
            ui,
            "Close O3DE before saving: it writes its own settings over the file as it quits.",
        );
    }
    let edited = workspace.configuration.has_edits();
    let button = |ui: &mut Ui| {
        if ui.add_enabled(edited, Button::new("Save project")).clicked() {
            panel.send(FileCommand::Save);
        }
    };
    split_row(ui, button, |ui| {
        ui.weak(match (edited, &workspace.project) {
            (true, _) => "In effect, but not saved yet",
            (false, Some(_)) => "Saved in the project",
            (false, None) => "These are the built-in samples",
        });
    });
}

//! Tools > Blast Configuration. It is not modal, so that a change can be watched in the preview.

use blastlab_core::{
    document::{Configuration, Parameter},
    material::RuleSet,
};
use egui::{Align2, Button, Context, Id, Key, RichText, Slider, TextEdit, Ui, Window, vec2};
use lucide_icons::Icon;

use super::{ConfigurationEditor, command::ConfigurationCommand};
use crate::editor::{
    author::files::{FileCommand, PathPurpose},
    shell::PanelContext,
    theme::{GAP, palette},
    widgets::{
        self,
        form::{self, NumberField},
        small_button, split_row,
    },
    workspace::{Opening, Workspace},
};

const LIBRARY_HELP: &str =
    "The library that the project's scenarios take their materials from, relative to its folder.";

impl ConfigurationEditor {
    pub fn ui(&mut self, window: &Context, panel: &mut PanelContext<'_>) {
        Window::new(RichText::new("Blast Configuration").heading())
            .open(&mut self.is_open)
            .collapsible(false)
            .resizable(false)
            // It opens over the scenario's panel, which leaves the asset in view.
            .pivot(Align2::RIGHT_TOP)
            .default_pos(window.content_rect().right_top() + vec2(-8.0, 36.0))
            .show(window, |ui| {
                ui.set_width(290.0);
                let sections: [fn(&mut Ui, &mut PanelContext<'_>); _] =
                    [library, iterations, rules, severity];
                for (number, section) in sections.into_iter().enumerate() {
                    ui.push_id(number, |ui| section(ui, panel));
                    ui.add_space(2.0 * GAP);
                }
                saving(ui, panel);
            });
    }
}

fn library(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let workspace = panel.workspace;
    ui.weak("Blast material library").on_hover_text(LIBRARY_HELP);

    let mut wants_to_browse = false;
    let mut entered = None;
    split_row(
        ui,
        |ui| {
            wants_to_browse =
                small_button(ui, Icon::FolderOpen, "Choose the library", true).clicked()
        },
        |ui| entered = library_path_field(ui, workspace),
    );
    if wants_to_browse {
        panel.send(PathPurpose::ChooseLibrary);
    } else if let Some(text) = entered
        && text.trim() != panel.configuration().library
    {
        panel.send(Opening::ProjectLibrary(workspace.folder().resolve(text.trim())));
    }

    if workspace.project.is_some() && !workspace.configured_library().exists() {
        widgets::problem(ui, "There is no library at this path. Choose its new place.");
    }
}

/// Returns the text when Enter is pressed, and not before, since half a path is no library.
fn library_path_field(ui: &mut Ui, workspace: &Workspace) -> Option<String> {
    let typed_id = Id::unique("typed library path");
    let typed = ui.data(|data| data.get_temp::<String>(typed_id));
    let mut text = typed.unwrap_or_else(|| workspace.configuration.content.library.clone());

    let hint = if workspace.library_error.is_some() {
        "None"
    } else {
        "Every single material in the project"
    };
    let field = TextEdit::singleline(&mut text)
        .hint_text(hint)
        .margin(vec2(6.0, 3.0))
        .desired_width(f32::INFINITY);
    let field = ui.add(field).accessible_name("Library path").on_hover_text(LIBRARY_HELP);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(typed_id, text.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(typed_id));
    }

    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    is_entered.then_some(text)
}

fn iterations(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    const FIELD_WIDTH: f32 = 72.0;

    let rules = panel.rules();
    let parameter = Parameter {
        help: rules.iterations_help(Configuration::ITERATIONS.help),
        ..Configuration::ITERATIONS
    };
    let before = f64::from(panel.configuration().stress_solver_iterations);
    let mut value = before;

    ui.weak(parameter.label).on_hover_text(parameter.help);
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = ui.available_width() - FIELD_WIDTH - 1.5 * GAP;
        ui.visuals_mut().selection.bg_fill = palette(ui).accent.gamma_multiply(0.75);
        let slider = Slider::new(&mut value, parameter.range.clone())
            .integer()
            .logarithmic(true)
            .show_value(false)
            .clamping(egui::SliderClamping::Edits)
            .trailing_fill(true);
        ui.add(slider).accessible_name("Iterations slider").on_hover_text(parameter.help);

        let field = NumberField {
            name: parameter.label,
            unit: "",
            range: Some(parameter.range.clone()),
            step: parameter.step,
            whole: true,
            width: FIELD_WIDTH,
        };
        field.show(ui, &mut value).on_hover_text(parameter.help);
    });
    if value != before {
        panel.send(ConfigurationCommand::SetIterations(value as u32));
    }

    if let Some(flaw) = parameter.check_number(before) {
        widgets::problem(ui, &flaw.message);
    } else {
        let bonds = panel.frame().map_or(0, |frame| frame.totals.solver.bonds);
        widgets::remark(ui, &rules.iterations_hint(before as u32, bonds));
    }
}

fn rules(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let current = panel.rules();
    ui.weak("Rule set");
    let options = || RuleSet::ALL.map(|rules| (rules, rules.key())).to_vec();
    if let Some(rules) = form::choice(ui, "Rule set", current.key(), Some(current), options) {
        panel.send(ConfigurationCommand::SetRules(rules));
    }
    widgets::remark(ui, current.summary());
}

fn severity(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let mut bands = panel.configuration().severity_bands;
    let flaws = panel.configuration().severity_flaws();
    ui.weak("A vehicle's severity begins at");
    if form::parameters(ui, Configuration::severity_parameters(&mut bands), &flaws) {
        panel.send(ConfigurationCommand::SetSeverityBands(bands));
    }
    form::flaws(ui, &flaws);
}

fn saving(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    if panel.configuration().origin.is_some() {
        widgets::remark(
            ui,
            "Close O3DE before saving: it writes its own settings over the file as it quits.",
        );
    }
    let has_edits = panel.workspace.configuration.has_edits();
    let state = if has_edits {
        "In effect, but not saved yet"
    } else if panel.workspace.project.is_some() {
        "Saved in the project"
    } else {
        "These are the built-in samples"
    };
    let save_button = |ui: &mut Ui| {
        if ui.add_enabled(has_edits, Button::new("Save project")).clicked() {
            panel.send(FileCommand::Save);
        }
    };
    split_row(ui, save_button, |ui| _ = ui.weak(state));
}

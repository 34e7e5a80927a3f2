//! Asks what a scenario is to be called.

use egui::{TextEdit, Ui, vec2};

use crate::editor::{
    Answer, Consent, FileCommand, Workspace,
    files::command::{Naming, ScenarioChange},
    shell::answer::buttons,
    widgets,
};

pub(crate) struct NamePrompt {
    naming: Naming,
    text: String,
    complaint: Option<String>,
    has_had_focus: bool,
}

impl NamePrompt {
    pub fn new(naming: Naming, workspace: &Workspace) -> Self {
        let stem = if naming == Naming::Add { "scenario" } else { &workspace.scenario.name };
        let mut numbered = (2..1000).map(|number| format!("{stem}-{number}"));
        let free = numbered.find(|it| workspace.place_for_scenario(it).is_ok());
        let text = free.filter(|_| naming != Naming::Rename).unwrap_or(stem.to_owned());
        Self { naming, text, complaint: None, has_had_focus: false }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Answer> {
        let (title, verb, remark) = match self.naming {
            Naming::Add => (
                "New scenario",
                "Add",
                "It starts with a plain wall. Its Asset tab has other shapes, and files.",
            ),
            Naming::Duplicate => (
                "Duplicate the scenario",
                "Duplicate",
                "The copy has your edits, and the original stays as it was saved.",
            ),
            Naming::Rename => (
                "Rename the scenario",
                "Rename",
                "Baselines know a scenario by its name, so save them again.",
            ),
        };
        ui.heading(title);
        let field = TextEdit::singleline(&mut self.text)
            .margin(vec2(6.0, 5.0))
            .desired_width(f32::INFINITY);
        let field = ui.add(field.return_key(None)).accessible_name("Name of the scenario");
        if !self.has_had_focus {
            self.has_had_focus = field.has_focus();
            widgets::focus_and_select(&field, &self.text);
        }
        if field.changed() {
            (self.complaint, self.has_had_focus) = (None, true);
        }
        match &self.complaint {
            Some(complaint) => widgets::problem(ui, complaint),
            None => drop(widgets::remark(ui, remark)),
        }
        let name = self.text.trim().trim_end_matches(".ron");
        let is_as_before = self.naming == Naming::Rename && name == workspace.scenario.name;
        if !buttons(ui, [(verb, true), ("Cancel", false)])? || is_as_before {
            return Some(Answer::Dismiss);
        }
        self.complaint =
            workspace.place_for_scenario(name).err().map(|it| format!("{}.", it.cause()));
        let change = ScenarioChange::Named(self.naming, name.to_owned());
        self.complaint
            .is_none()
            .then(|| Answer::Do(FileCommand::Scenario(change, Consent::Ask).into()))
    }
}

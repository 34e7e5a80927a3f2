//! Asks which part is which, after a mesh has come back with other names.

use blastlab_core::document::{Family, Part, RenamedParts};
use egui::{Label, Ui};

use crate::editor::{
    Answer,
    shell::answer::buttons,
    widgets::{self, cells, form},
};

/// What the user says of one of the mesh's names.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Unanswered,
    /// It was the part at this position of [`RenamedPartsPrompt::gone`].
    Was(usize),
    New,
}

pub(crate) struct RenamedPartsPrompt {
    gone: Vec<Part>,
    /// Nothing is chosen at first, as a guess that is accepted unread would swap materials.
    choices: Vec<(String, Choice)>,
}

impl RenamedPartsPrompt {
    pub fn new(RenamedParts { gone, unlisted, .. }: RenamedParts) -> Self {
        let choices = unlisted.into_iter().map(|name| (name, Choice::Unanswered)).collect();
        Self { gone, choices }
    }

    pub fn show(&mut self, ui: &mut Ui, family: &Family) -> Option<Answer> {
        let Some(first) = family.parts.first() else { return Some(Answer::Dismiss) };
        ui.set_width(520.0);
        ui.heading("Which part is which?");
        ui.label("The mesh has other part names than before. Each part keeps the material and the cut of the one that it was.");
        let label_of = |choice: Choice| match choice {
            Choice::Unanswered => "Choose…".to_owned(),
            Choice::Was(index) => {
                format!("was {}, of {}", self.gone[index].name, self.gone[index].material.name)
            }
            Choice::New => format!("is new, and of {}", first.material.name),
        };
        let options = || {
            let all = (0..self.gone.len()).map(Choice::Was).chain([Choice::New]);
            all.map(|choice| (choice, label_of(choice))).collect()
        };
        widgets::growing_list(ui, 240.0).show(ui, |ui| {
            for (name, choice) in &mut self.choices {
                let row = |ui: &mut Ui, column: usize| {
                    if column == 0 {
                        ui.add(Label::new(name.as_str()).truncate());
                    } else {
                        let title = format!("Former part of {name}");
                        let picked =
                            form::choice(ui, &title, label_of(*choice), Some(*choice), options);
                        *choice = picked.unwrap_or(*choice);
                    }
                };
                ui.push_id(name.as_str(), |ui| cells(ui, [200.0, 0.0], row));
            }
        });
        if self.choices.iter().any(|(_, choice)| *choice == Choice::Unanswered) {
            return buttons(ui, [("Not now", Answer::Dismiss)]);
        }
        if !buttons(ui, [("Apply", true), ("Not now", false)])? {
            return Some(Answer::Dismiss);
        }
        Some(Answer::Do(self.applied_to(family, first).into()))
    }

    /// A new part is made like `first`.
    fn applied_to(&self, family: &Family, first: &Part) -> Family {
        let mut parts = family.parts.clone();
        parts.retain(|part| !self.gone.contains(part));
        let mut renames = Vec::new();
        for (name, choice) in &self.choices {
            if let Choice::Was(index) = *choice {
                renames.push((self.gone[index].clone(), name.clone()));
                parts.push(Part { name: name.clone(), ..self.gone[index].clone() });
            } else {
                parts.push(Part { name: name.clone(), acts_as: None, ..first.clone() });
            }
        }
        let mut renamed = family.clone();
        renamed.rename_parts(&renames);
        // A former part that was not chosen is dropped, or it would be asked about again.
        Family { parts, ..renamed }
    }
}

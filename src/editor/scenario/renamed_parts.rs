//! Asks which part is which, after a mesh has come back with other names.

use egui::{Label, Ui};

use crate::{
    editor::{
        Answer,
        shell::answer::buttons,
        widgets::{self, cells, form},
    },
    project::{Family, Part, RenamedParts},
};

pub(crate) struct RenamedPartsPrompt {
    /// The listed parts that the mesh no longer has.
    gone: Vec<Part>,
    /// Each new name, with the position in `gone` of the part that it was. `None` for a part that is new.
    choices: Vec<(String, Option<usize>)>,
}

impl RenamedPartsPrompt {
    pub fn new(RenamedParts { gone, unlisted, .. }: RenamedParts) -> Self {
        // Exporters keep the order of objects, which makes that the best first guess.
        let guess = |(index, name)| (name, (index < gone.len()).then_some(index));
        let choices = unlisted.into_iter().enumerate().map(guess).collect();
        Self { gone, choices }
    }

    pub fn show(&mut self, ui: &mut Ui, family: &Family) -> Option<Answer> {
        ui.set_width(520.0);
        ui.heading("Which part is which?");
        ui.label("The mesh has other part names than before. Each part keeps the material and the cut of the one that it was.");
        let first_material = family.parts.first().map_or("", |part| &part.material.name);
        let label_of = |choice: Option<usize>| match choice {
            Some(index) => {
                format!("was {} ({})", self.gone[index].name, self.gone[index].material.name)
            }
            None => format!("is new ({first_material})"),
        };
        let options = || {
            let all = (0..self.gone.len()).map(Some).chain([None]);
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
        if !buttons(ui, [("Apply", true), ("Not now", false)])? {
            return Some(Answer::Dismiss);
        }
        let mut renames = Vec::new();
        for (name, choice) in &self.choices {
            if let Some(index) = *choice {
                renames.push((self.gone[index].clone(), name.clone()));
            }
        }
        let first = family.parts.first()?;
        let mut family = family.clone();
        family.rename_parts(&renames);
        // The parts that are still gone must not be matched with the new ones.
        family.parts.retain(|part| !self.gone.contains(part));
        for (name, _) in self.choices.iter().filter(|(_, choice)| choice.is_none()) {
            family.parts.push(Part { name: name.clone(), acts_as: None, ..first.clone() });
        }
        Some(Answer::Do(family.into()))
    }
}

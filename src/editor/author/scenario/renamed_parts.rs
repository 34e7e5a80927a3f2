//! Keeps each part's material when a mesh comes back with other part names.

use blastlab_core::{
    document::{Family, Part, RenamedParts},
    report::counted,
};
use egui::{Label, Ui};

use crate::editor::{
    shell::{Answer, Dialog, HandlerContext, dialog},
    widgets::{self, form},
    workspace::Workspace,
};

/// Lists the parts that the mesh has plainly renamed under their new names, and asks about the rest.
pub(super) fn follow(context: &mut HandlerContext<'_>) {
    let scenario = &context.workspace.scenario.content;
    let renames = scenario.families().map(|family| family.renamed_parts().matched);
    let renames = renames.max_by_key(Vec::len).unwrap_or_default();
    if let [(part, new_name), others @ ..] = &renames[..] {
        let mut message =
            format!("{} is now called {new_name} and stays {}", part.name, part.material.name);
        if !others.is_empty() {
            message += &format!(", and so for {}", counted(others.len(), "other part"));
        }
        context.status.tell(message);
        context.workspace.edit_together("Follow the renamed parts", |workspace| {
            workspace.edit_scenario(None, |scenario| {
                scenario.families_mut().for_each(Family::follow_renames);
            });
        });
    }
    // The question is put for one object at a time, which has to be the active one.
    let is_unclear = |family: &Family| family.unclear_parts().is_some();
    let unclear = context.workspace.scenario.content.families().position(is_unclear);
    if let Some(index) = unclear {
        context.workspace.activate_object(index);
    }
    ask_if_unclear(context);
}

/// Does not take the place of another dialog. The 3D view offers the question again.
pub(super) fn ask_if_unclear(context: &mut HandlerContext<'_>) {
    if !context.has_dialog()
        && let Some(RenamedParts { gone, unlisted, .. }) =
            context.workspace.scenario.content.family().unclear_parts()
    {
        let origins = unlisted.into_iter().map(|name| (name, PartOrigin::Unanswered)).collect();
        context.open_dialog(RenamedPartsDialog { gone, origins });
    }
}

/// What the user says of one of the mesh's new names.
#[derive(Clone, Copy, PartialEq)]
enum PartOrigin {
    Unanswered,
    /// The part was the one at this position of [`RenamedPartsDialog::gone`].
    Was(usize),
    New,
}

struct RenamedPartsDialog {
    /// The scenario's parts that the mesh no longer has.
    gone: Vec<Part>,
    /// Each new name with its answer. None is given at first, as a guess that is accepted unread would
    /// swap materials.
    origins: Vec<(String, PartOrigin)>,
}

impl Dialog for RenamedPartsDialog {
    fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Answer> {
        let family = workspace.scenario.content.family();
        let Some(first) = family.parts.first() else { return Some(Answer::Dismiss) };
        ui.set_width(520.0);
        ui.heading("Which part is which?");
        ui.label(
            "The mesh has other part names than before. \
             Each part keeps the material and the cut of the one that it was.",
        );
        widgets::growing_list(ui, 240.0).show(ui, |ui| self.rows(ui, first));

        if self.origins.iter().any(|(_, origin)| *origin == PartOrigin::Unanswered) {
            return dialog::dismiss_button(ui, "Not now");
        }
        let is_applied = dialog::buttons(ui, [("Apply", true), ("Not now", false)])?;
        Some(if is_applied {
            Answer::send(self.applied_to(family, first))
        } else {
            Answer::Dismiss
        })
    }
}

impl RenamedPartsDialog {
    /// A new part would be made like `first`.
    fn rows(&mut self, ui: &mut Ui, first: &Part) {
        let gone = &self.gone;
        let label_of = |origin: PartOrigin| match origin {
            PartOrigin::Unanswered => "Choose…".to_owned(),
            PartOrigin::Was(index) => {
                format!("was {}, of {}", gone[index].name, gone[index].material.name)
            }
            PartOrigin::New => format!("is new, and of {}", first.material.name),
        };
        let options = || {
            let origins = (0..gone.len()).map(PartOrigin::Was).chain([PartOrigin::New]);
            origins.map(|origin| (origin, label_of(origin))).collect()
        };
        for (name, origin) in &mut self.origins {
            let title = format!("Former part of {name}");
            let cell = |ui: &mut Ui, column: usize| {
                if column == 0 {
                    ui.add(Label::new(name.as_str()).truncate());
                } else if let Some(picked) =
                    form::choice(ui, &title, label_of(*origin), Some(*origin), options)
                {
                    *origin = picked;
                }
            };
            ui.push_id(name.as_str(), |ui| widgets::table_row(ui, [200.0, 0.0], cell));
        }
    }

    /// A new part is made like `first`.
    fn applied_to(&self, family: &Family, first: &Part) -> Family {
        // A former part that was not chosen is dropped, or it would be asked about again.
        let mut parts = family.parts.clone();
        parts.retain(|part| !self.gone.contains(part));

        let mut renames = Vec::new();
        for (name, origin) in &self.origins {
            if let PartOrigin::Was(index) = *origin {
                renames.push((self.gone[index].clone(), name.clone()));
                parts.push(Part { name: name.clone(), ..self.gone[index].clone() });
            } else {
                parts.push(Part { name: name.clone(), acts_as: None, ..first.clone() });
            }
        }
        let mut renamed = family.clone();
        renamed.rename_parts(&renames);
        Family { parts, ..renamed }
    }
}

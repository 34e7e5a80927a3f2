//! What the first start offers.

use blastlab_core::project::{Samples, Start};
use egui::{Label, RichText, Sense, Ui};
use lucide_icons::Icon;

use super::command::PathPurpose;
use crate::editor::{
    Answer, Opening,
    shell::answer::buttons,
    theme::palette,
    widgets::{ListRow, Mark},
};

/// Each sample's name and description, and whether it is of a vehicle.
pub(crate) struct Welcome(Vec<(&'static str, String, bool)>);

impl Welcome {
    pub fn new() -> Self {
        let describe = |name: &'static str| {
            let scenario = Samples::scenario(name).ok()?.content;
            Some((name, scenario.description, scenario.family.front.is_some()))
        };
        Self(Samples::scenario_names().filter_map(describe).collect())
    }

    pub fn show(&self, ui: &mut Ui) -> Option<Answer> {
        ui.set_width(720.0);
        ui.heading(concat!("Blastlab ", env!("CARGO_PKG_VERSION")));
        ui.add(Label::new("Pick a sample, change a material, and watch the run follow. Or bring in a mesh, a library or an O3DE project of your own: drop it here, or copy it in your file manager and paste it.").wrap());
        let mut answer = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (text, description, is_vehicle) in &self.0 {
                let mark = Mark::Icon(
                    if *is_vehicle { Icon::Car } else { Icon::BrickWall },
                    palette(ui).accent,
                );
                let detail = RichText::new(description).small().weak();
                if (ListRow { mark, text, detail, selected: false, sense: Sense::click() })
                    .show(ui)
                    .clicked()
                {
                    answer = Some(Answer::Do(Opening::SampleScenario(text).into()));
                }
            }
        });
        let path = |purpose: PathPurpose| Answer::Do(purpose.into());
        answer.or(buttons(
            ui,
            [
                ("Start", Answer::Dismiss),
                ("Import mesh…", path(PathPurpose::ImportMesh)),
                ("Open project…", path(PathPurpose::OpenProject)),
                ("New empty project…", path(PathPurpose::NewProject(Start::Empty))),
            ],
        ))
    }
}

//! What the first start offers.

use blastlab_core::project::{ProjectTemplate, Samples};
use egui::{Label, RichText, Sense, Ui};
use lucide_icons::Icon;

use super::command::PathPurpose;
use crate::editor::{
    shell::{Answer, Dialog, dialog},
    theme::palette,
    widgets::{ListRow, RowMark},
    workspace::{Opening, Workspace},
};

const INTRODUCTION: &str = "Pick a sample, change a material, and watch the run follow. Or bring in a mesh, \
    a library or an O3DE project of your own: drop it here, or copy it in your file manager and paste it.";

struct SampleRow {
    name: &'static str,
    description: String,
    is_vehicle: bool,
}

pub(crate) struct WelcomeDialog {
    samples: Vec<SampleRow>,
}

impl WelcomeDialog {
    pub(super) fn new() -> Self {
        let row_of = |name: &'static str| {
            let scenario = Samples::scenario(name).ok()?.content;
            let is_vehicle = scenario.family().front.is_some();
            Some(SampleRow { name, description: scenario.description, is_vehicle })
        };
        Self { samples: Samples::scenario_names().filter_map(row_of).collect() }
    }
}

impl Dialog for WelcomeDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.set_width(720.0);
        ui.heading(concat!("Blastlab ", env!("CARGO_PKG_VERSION")));
        ui.add(Label::new(INTRODUCTION).wrap());

        let mut picked = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for sample in &self.samples {
                let icon = if sample.is_vehicle { Icon::Car } else { Icon::BrickWall };
                let row = ListRow {
                    mark: RowMark::Icon(icon, palette(ui).accent),
                    text: sample.name,
                    detail: RichText::new(&sample.description).small().weak(),
                    selected: false,
                    sense: Sense::click(),
                };
                if row.show(ui).clicked() {
                    picked = Some(Answer::send(Opening::SampleScenario(sample.name)));
                }
            }
        });

        let choices = [
            ("Start", Answer::Dismiss),
            ("Import mesh…", Answer::send(PathPurpose::ImportMesh)),
            ("Open project…", Answer::send(PathPurpose::OpenProject)),
            ("New empty project…", Answer::send(PathPurpose::NewProject(ProjectTemplate::Empty))),
        ];
        picked.or(dialog::buttons(ui, choices))
    }
}

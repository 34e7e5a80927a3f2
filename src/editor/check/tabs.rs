//! The row of tabs across the top of the Check workspace, and the commands that lead into it.

use egui::Ui;
use strum::VariantArray;

use super::compare::{BatchKind, CompareCommand};
use crate::editor::{
    shell::{
        CheckTab, LayoutCommand, PanelContext,
        menu::{MenuItem, action},
    },
    widgets,
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, shown: CheckTab) {
    let tabs = Vec::from_iter(CheckTab::VARIANTS.iter().map(|&tab| (tab, tab.label())));
    let mut chosen = shown;
    widgets::tabs(ui, &mut chosen, &tabs);
    if chosen != shown {
        panel.send(LayoutCommand::ShowCheck(chosen));
    }
}

/// What the command palette offers of the workspace. No menu has these.
pub(crate) fn palette_items() -> Vec<MenuItem> {
    let batch = |label, kind| action(label, CompareCommand::Compare(kind));
    vec![
        batch("Run every scenario", BatchKind::Project),
        batch("Run crashes, shots and a blast…", BatchKind::Vehicles),
        batch("Compare materials…", BatchKind::Materials),
        batch("Compare fracture seeds", BatchKind::Seeds),
        batch("Compare solver iterations", BatchKind::Iterations),
        action("Game logs", LayoutCommand::ShowCheck(CheckTab::Logs)),
    ]
}

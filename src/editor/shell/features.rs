//! The list of features.

use egui::Context;

use super::{feature::Feature, graphics::Graphics, layout::Page};
use crate::editor::{
    author::{
        configuration::ConfigurationEditor, export::Exporter, files::Files, library::LibraryEditor,
        scenario::ScenarioEditor,
    },
    check::{compare::ComparePage, logs::LogsPage},
    preview::{
        heatmap::HeatmapPanel, plots::Plots, run::Preview, timeline::Timeline, verdict::VerdictBar,
        viewport::Viewport, why::WhyPanel,
    },
    tune::{balance::BalanceTable, fit::Fitter, solve::GoalSolver, weapons::WeaponEditor},
    workspace::Workspace,
};

pub(crate) struct Features {
    pub library: LibraryEditor,
    pub scenario: ScenarioEditor,
    pub configuration: ConfigurationEditor,
    pub files: Files,
    pub export: Exporter,

    pub viewport: Viewport,
    pub timeline: Timeline,
    pub plots: Plots,
    pub heatmap: HeatmapPanel,
    pub why: WhyPanel,
    pub verdict: VerdictBar,

    pub weapons: WeaponEditor,
    pub balance: BalanceTable,
    pub fit: Fitter,
    pub solver: GoalSolver,

    pub compare: ComparePage,
    pub logs: LogsPage,
}

impl Features {
    pub fn new(window: &Context, export: Exporter) -> Self {
        Self {
            library: LibraryEditor::default(),
            scenario: ScenarioEditor::default(),
            configuration: ConfigurationEditor::default(),
            files: Files::new(window),
            export,
            viewport: Viewport::default(),
            timeline: Timeline::default(),
            plots: Plots::default(),
            heatmap: HeatmapPanel::default(),
            why: WhyPanel::default(),
            verdict: VerdictBar::default(),
            weapons: WeaponEditor::default(),
            balance: BalanceTable::default(),
            fit: Fitter::default(),
            solver: GoalSolver::default(),
            compare: ComparePage::default(),
            logs: LogsPage::default(),
        }
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut dyn Feature> {
        // Taken apart, so that the compiler points out a feature that is missing from the list.
        let Self {
            library,
            scenario,
            configuration,
            files,
            export,
            viewport,
            timeline,
            plots,
            heatmap,
            why,
            verdict,
            weapons,
            balance,
            fit,
            solver,
            compare,
            logs,
        } = self;
        let all: [&mut dyn Feature; _] = [
            library,
            scenario,
            configuration,
            files,
            export,
            viewport,
            timeline,
            plots,
            heatmap,
            why,
            verdict,
            weapons,
            balance,
            fit,
            solver,
            compare,
            logs,
        ];
        all.into_iter()
    }

    /// Lets the features catch up with the preview and with their jobs, before a frame is drawn.
    pub fn update(
        &mut self,
        window: &Context,
        workspace: &Workspace,
        preview: &Preview,
        graphics: &Graphics,
        page: Page,
    ) {
        self.timeline.update(window, preview);
        self.verdict.update(window, preview);
        self.why.update(preview, self.scenario.selection());
        self.heatmap.update(workspace, preview, self.timeline.now(), self.viewport.pointed_cell());
        self.fit.update(workspace, preview);
        self.compare.update(window, graphics);
        self.logs.update();
        self.balance.update(window, workspace, preview, page == Page::Tune);
    }
}

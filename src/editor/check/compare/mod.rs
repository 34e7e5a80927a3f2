//! Many runs side by side, with their baselines and their reports. The runs are of the project's
//! scenarios, or of variations on the open one.

mod batch;
mod caption;
mod cards;
mod command;
mod details;
mod entry;
mod outputs;
mod running;
mod settings;
mod settings_row;
mod verdict_row;

use std::collections::BTreeMap;

use blastlab_core::{diagnostic::FileError, sections::Channel};
use egui::{CentralPanel, Context, Frame, Margin, Panel, Ui};

use self::{
    batch::{Batch, LoadedBaseline},
    running::BatchOrder,
    settings::{BatchSettings, Judging},
};
use crate::editor::{
    shell::{
        CheckTab, Feature, Graphics, HandlerContext, LayoutCommand, OpenScope, Page, PanelContext,
    },
    tune::goal_source::GoalSource,
    widgets,
    workspace::Workspace,
};

pub(crate) use self::command::{BatchKind, CompareCommand, RunOutput};
#[cfg(test)]
pub(crate) use self::entry::BatchEntry;

#[derive(Default)]
pub(crate) struct ComparePage {
    /// What the next batch is to be.
    settings: BatchSettings,
    /// The kind of batch that the Variations tab was last set to.
    last_variation: Option<BatchKind>,
    /// Each tab keeps its own results and its own baseline.
    tabs: BTreeMap<CheckTab, BatchTab>,
}

#[derive(Default)]
struct BatchTab {
    batch: Batch,
    /// The position of the selected run among the batch's entries.
    selected: usize,
    /// The channel that the user has chosen for the selected run's change. Without one, the heatmap
    /// shows the channel that has changed more.
    channel: Option<Channel>,
}

impl Feature for ComparePage {
    fn on_open(&mut self, scope: OpenScope, _workspace: &Workspace) {
        if scope == OpenScope::Project {
            self.tabs.clear();
        }
    }
}

impl ComparePage {
    /// The tab of the kind of batch that is set.
    fn tab(&mut self) -> &mut BatchTab {
        self.tabs.entry(self.settings.kind.tab()).or_default()
    }

    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.tabs.values().all(|tab| tab.batch.progress().is_none())
    }

    #[cfg(test)]
    pub fn entries(&self) -> &[BatchEntry] {
        self.tabs[&self.settings.kind.tab()].batch.entries()
    }

    /// Stands in for a fault of the program's own in a batch.
    #[cfg(test)]
    pub fn start_panicking_job(&mut self, message: &'static str) {
        self.tab().batch.start_panicking_job(message);
    }

    pub fn update(&mut self, window: &Context, graphics: &Graphics) {
        for tab in self.tabs.values_mut() {
            tab.batch.update(window, graphics, self.settings.tolerance);
        }
    }

    pub fn handle(
        &mut self,
        command: CompareCommand,
        context: &mut HandlerContext<'_>,
        graphics: &Graphics,
    ) -> Result<(), FileError> {
        match command {
            CompareCommand::Compare(kind) => {
                self.settings.kind = kind;
                context.send(LayoutCommand::ShowCheck(kind.tab()));
                if !matches!(kind, BatchKind::Materials | BatchKind::Vehicles) {
                    self.run_batch(context);
                }
            }
            CompareCommand::RunBatch => self.run_batch(context),
            CompareCommand::Cancel => {
                context.status.tell_cancelled("Running the batch");
                self.tab().batch.cancel();
            }
            CompareCommand::OpenEntry(position) => self.open_entry(position, context),

            CompareCommand::LoadBaseline(path) => {
                let (baseline, _) = outputs::read_baseline(&path, context.workspace)?;
                let file_name = path.file_name().unwrap_or_default().display().to_string();
                self.tab().batch.set_baseline(Some(LoadedBaseline { file_name, baseline }));
            }
            CompareCommand::CloseBaseline => self.tab().batch.set_baseline(None),
            CompareCommand::Write(output, path) => {
                let settings = self.settings.clone();
                outputs::write(output, &path, &self.tab().batch, &settings, graphics, context)?;
            }
            CompareCommand::SaveBaseline(path, runs) => {
                outputs::save_runs(&path, runs, &self.tab().batch, context.workspace)?;
                context.status.tell_exported(&path);
            }
        }
        Ok(())
    }

    fn run_batch(&mut self, context: &HandlerContext<'_>) {
        let Some(case) = context.preview.case() else { return };
        let mut settings = self.settings.clone();
        settings.every_vehicle |= case.scenario.family().front.is_none();
        let is_project = self.settings.kind == BatchKind::Project;
        let order = BatchOrder {
            open_case: case.clone(),
            scenarios: if settings.is_of_the_project() {
                context.workspace.scenarios()
            } else {
                Vec::new()
            },
            goal_source: is_project
                .then(|| GoalSource::new(case, context.workspace, Default::default())),
            settings,
            selected_material: context.selected_material,
            is_dark: context.window.global_style().visuals.dark_mode,
        };
        let tab = self.tab();
        tab.selected = 0;
        tab.channel = None;
        tab.batch.start(context.window, order);
    }

    fn open_entry(&mut self, position: usize, context: &mut HandlerContext<'_>) {
        let Some(opening) = self.tab().batch.opening_of(position) else { return };
        // Opening the open scenario again would lose its edits.
        if context
            .workspace
            .scenarios()
            .iter()
            .any(|scenario| scenario.is_open && scenario.opening == opening)
        {
            context.send(LayoutCommand::TurnTo(Page::Preview));
        } else {
            context.send(opening);
        }
    }

    /// Switches the batch settings to the kind of batch that the open tab of Check runs.
    fn follow(&mut self, tab: CheckTab) {
        if self.settings.kind.tab() == CheckTab::Variations {
            self.last_variation = Some(self.settings.kind);
        }
        self.settings.kind = match tab {
            CheckTab::Vehicles => BatchKind::Vehicles,
            CheckTab::Variations => self.last_variation.unwrap_or(BatchKind::Materials),
            CheckTab::Scenarios | CheckTab::Logs => BatchKind::Project,
        };
    }

    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, tab: CheckTab) {
        self.follow(tab);
        let BatchTab { batch, selected, channel } = self.tabs.entry(tab).or_default();
        let progress = batch.progress();
        settings_row::show(ui, panel, &mut self.settings, progress);
        ui.separator();
        let entries = batch.entries();
        if entries.is_empty() {
            ui.weak(if progress.is_some() { "Running…" } else { introduction(tab) });
            return;
        }

        let why_out_of_date = batch.why_out_of_date(panel.preview.case(), &self.settings);
        match why_out_of_date {
            Some(why) => verdict_row::show_none(ui, why),
            None => verdict_row::show(ui, panel, batch, &mut self.settings.tolerance),
        }
        let judging =
            Judging { is_current: why_out_of_date.is_none(), tolerance: self.settings.tolerance };
        widgets::fade_unless(ui, judging.is_current || batch.is_filling());

        let former = (*selected).min(entries.len() - 1);
        *selected = former;
        Panel::bottom("run of the batch")
            .frame(Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO }))
            .resizable(true)
            .default_size(200.0)
            .size_range(140.0..=420.0)
            .show(ui, |ui| details::show(ui, panel, entries, former, judging, channel));
        CentralPanel::no_frame().show(ui, |ui| cards::show(ui, panel, batch, selected, judging));
        if *selected != former {
            *channel = None;
        }
    }
}

/// What a tab says before its first batch.
fn introduction(tab: CheckTab) -> &'static str {
    match tab {
        CheckTab::Vehicles => {
            "Press Run to crash the vehicle at each speed, shoot at it and set off a grenade beside it. \
             Save the results as a baseline, and a later run tells you what has changed."
        }
        CheckTab::Variations => {
            "Choose what to vary in the open scenario, and press Run to see the results side by side."
        }
        CheckTab::Scenarios | CheckTab::Logs => {
            "Press Run to check the expectations of every scenario, and the project's targets."
        }
    }
}

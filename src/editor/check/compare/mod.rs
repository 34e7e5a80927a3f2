//! Many runs side by side, with their baselines and their reports. The runs are of the project's
//! scenarios, or of variations on the open one.

mod batch;
mod cards;
mod command;
mod details;
mod entry;
mod outputs;
mod running;
mod settings;
mod settings_row;
mod verdict_row;

use blastlab_core::{diagnostic::FileError, sections::Channel};
use egui::{CentralPanel, Context, Frame, Margin, Panel, Ui};

use self::{
    batch::{Batch, LoadedBaseline},
    running::BatchOrder,
    settings::{BatchSettings, Judging},
};
use crate::editor::{
    shell::{Feature, Graphics, HandlerContext, LayoutCommand, OpenScope, Page, PanelContext},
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
    batch: Batch,
    /// The position of the selected run among the batch's entries.
    selected: usize,
}

impl Feature for ComparePage {
    fn on_open(&mut self, scope: OpenScope, _workspace: &Workspace) {
        if scope == OpenScope::Project {
            self.batch = Batch::default();
        }
    }
}

impl ComparePage {
    pub fn has_results(&self) -> bool {
        !self.batch.entries().is_empty()
    }

    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.batch.progress().is_none()
    }

    #[cfg(test)]
    pub fn entries(&self) -> &[BatchEntry] {
        self.batch.entries()
    }

    /// Stands in for a fault of the program's own in a batch.
    #[cfg(test)]
    pub fn start_panicking_job(&mut self, message: &'static str) {
        self.batch.start_panicking_job(message);
    }

    pub fn update(&mut self, window: &Context, graphics: &Graphics) {
        self.batch.update(window, graphics, self.settings.tolerance);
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
                context.send(LayoutCommand::TurnTo(Page::Compare));
                if !matches!(kind, BatchKind::Materials | BatchKind::Crashes) {
                    self.run_batch(context);
                }
            }
            CompareCommand::RunBatch => self.run_batch(context),
            CompareCommand::Cancel => {
                context.status.tell_cancelled("Running the batch");
                self.batch.cancel();
            }
            CompareCommand::OpenEntry(position) => self.open_entry(position, context),

            CompareCommand::LoadBaseline(path) => {
                let (baseline, _) = outputs::read_baseline(&path, context.workspace)?;
                let file_name = path.file_name().unwrap_or_default().display().to_string();
                self.batch.set_baseline(Some(LoadedBaseline { file_name, baseline }));
            }
            CompareCommand::CloseBaseline => self.batch.set_baseline(None),
            CompareCommand::Write(output, path) => {
                outputs::write(output, &path, &self.batch, &self.settings, graphics, context)?;
            }
            CompareCommand::SaveBaseline(path, runs) => {
                outputs::save_runs(&path, runs, &self.batch, context.workspace)?;
                context.status.tell_exported(&path);
            }
        }
        Ok(())
    }

    fn run_batch(&mut self, context: &HandlerContext<'_>) {
        self.selected = 0;
        let Some(case) = context.preview.case() else { return };
        let is_project = self.settings.kind == BatchKind::Project;
        let order = BatchOrder {
            open_case: case.clone(),
            scenarios: if is_project { context.workspace.scenarios() } else { Vec::new() },
            goal_source: is_project
                .then(|| GoalSource::new(case, context.workspace, Default::default())),
            settings: self.settings.clone(),
            selected_material: context.selected_material,
            is_dark: context.window.global_style().visuals.dark_mode,
        };
        self.batch.start(context.window, order);
    }

    fn open_entry(&self, position: usize, context: &mut HandlerContext<'_>) {
        let Some(opening) = self.batch.opening_of(position) else { return };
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

    /// A vehicle's change by section is shown for `channel`.
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, channel: Channel) {
        let progress = self.batch.progress();
        settings_row::show(ui, panel, &mut self.settings, progress);
        ui.separator();
        let entries = self.batch.entries();
        if entries.is_empty() {
            ui.weak(if progress.is_some() {
                "Running…"
            } else {
                "Choose what the runs are to differ in, and press Run."
            });
            return;
        }

        let why_out_of_date = self.batch.why_out_of_date(panel.preview.case(), &self.settings);
        match why_out_of_date {
            Some(why) => verdict_row::show_none(ui, why),
            None => verdict_row::show(ui, panel, &self.batch, &mut self.settings.tolerance),
        }
        let judging =
            Judging { is_current: why_out_of_date.is_none(), tolerance: self.settings.tolerance };
        widgets::fade_unless(ui, judging.is_current || self.batch.is_filling());

        self.selected = self.selected.min(entries.len() - 1);
        Panel::bottom("run of the batch")
            .frame(Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO }))
            .resizable(true)
            .default_size(200.0)
            .size_range(140.0..=420.0)
            .show(ui, |ui| details::show(ui, panel, entries, self.selected, judging, channel));
        CentralPanel::no_frame()
            .show(ui, |ui| cards::show(ui, panel, &self.batch, &mut self.selected, judging));
    }
}

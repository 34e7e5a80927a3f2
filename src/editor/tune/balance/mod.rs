//! The table of materials against weapons, and the list of goals beside it.

mod cell;
mod command;
mod counting;
mod goal_list;
mod table;

use std::path::Path;

use blastlab_core::{
    diagnostic::FileError,
    document::{HitGoal, HitRange, Targets},
    formats::{import_targets, targets_csv},
    material::{Material, MaterialId},
    project::OutputKind,
    study::{HitCell, Question},
};
use egui::Context;

use self::counting::BackgroundCounter;
use crate::editor::{
    preview::run::Preview,
    shell::{Feature, HandlerContext, LayoutCommand, OpenScope, Page},
    workspace::{Opening, Workspace},
};

pub(crate) use self::command::BalanceCommand;

/// The text of the cell that was typed into last. It need not be a target yet.
struct TypedTarget {
    material: MaterialId,
    question: Question,
    text: String,
    /// The cell's target before the typing began. It holds for as long as the text is no target.
    former: Option<HitRange>,
}

#[derive(Default)]
pub(crate) struct BalanceTable {
    /// What the hits on show are counted until.
    goal: HitGoal,
    typed: Option<TypedTarget>,
    counter: BackgroundCounter,
}

impl Feature for BalanceTable {
    fn on_open(&mut self, scope: OpenScope, workspace: &Workspace) {
        if scope == OpenScope::Project {
            let goals = workspace.configuration.content.targets.goals();
            *self = Self { goal: goals.first().copied().unwrap_or_default(), ..Self::default() };
        }
        self.counter.pause();
    }
}

impl BalanceTable {
    /// Counting hits is slow, so it waits until the table `is_shown`.
    pub fn update(
        &mut self,
        window: &Context,
        workspace: &Workspace,
        preview: &Preview,
        is_shown: bool,
    ) {
        match preview.case() {
            Some(case) if is_shown => self.counter.update(window, workspace, case, self.goal),
            _ => self.counter.pause(),
        }
    }

    pub fn handle(
        &mut self,
        command: BalanceCommand,
        context: &mut HandlerContext<'_>,
    ) -> Result<(), FileError> {
        let library = context.workspace.library.content.clone();
        let configuration = context.workspace.configuration.content.clone();
        let weapons = configuration.weapons();
        let mut targets = configuration.targets.clone();
        match command {
            BalanceCommand::Play { material, question } => {
                let material = &library.materials[material];
                if let Some(row) = self.counter.row_of(material.id)
                    && let Some(worst) =
                        worst_of(row.cells(question), &context.workspace.scenario.name)
                    && let Some(subject) =
                        row.subjects.iter().find(|own| own.name() == worst.scenario)
                {
                    let scenario =
                        worst.tally.replay(subject, &weapons[question.weapon], worst.target);
                    context.send(Opening::Variation(worst.title(), scenario.into()));
                }
            }
            BalanceCommand::SetTarget { material, question: Question { weapon, goal }, hits } => {
                targets.set((&library.materials[material], &library), &weapons[weapon], goal, hits);
                set_targets(targets, context);
            }
            BalanceCommand::SetTestAsset(name, is_test_asset) => {
                targets.test_assets.retain(|own| *own != name);
                targets.test_assets.extend(is_test_asset.then_some(name));
                set_targets(targets, context);
            }
            BalanceCommand::RemoveOrphans => {
                targets.list.retain(|target| target.material.find(&library).is_some());
                set_targets(targets, context);
            }
            BalanceCommand::ImportTargets(path) => {
                import_targets(&path, (&library, weapons), self.goal, &mut targets)?;
                set_targets(targets, context);
                context.send(LayoutCommand::TurnTo(Page::Tune));
            }
            BalanceCommand::ExportTargets(path) => {
                let table = targets_csv(&library, weapons, |material, weapon| {
                    let mut own = targets.own_of(&library.materials[material], &library);
                    let target = own.find(|own| {
                        own.until == self.goal && weapons[weapon].is_called(&own.weapon)
                    });
                    Some(target?.hits)
                });
                export_table(&path, table, context)?;
            }
            BalanceCommand::ExportCounts(path) => {
                let table = targets_csv(&library, weapons, |material, weapon| {
                    self.counted(&library.materials[material], Question { weapon, goal: self.goal })
                });
                export_table(&path, table, context)?;
            }
        }
        Ok(())
    }

    /// The counts over all of the material's assets, if they are known.
    fn counted(&self, material: &Material, question: Question) -> Option<HitRange> {
        let cells = self.counter.row_of(material.id)?.cells(question);
        cells.map(|cell| cell.tally.range()).reduce(HitRange::joined)
    }
}

/// The first cell that misses its target, or else the first that takes the most hits. Of equal ones,
/// that on the `open` scenario's asset is taken.
fn worst_of<'a>(cells: impl Iterator<Item = &'a HitCell>, open: &str) -> Option<&'a HitCell> {
    cells.min_by_key(|cell| {
        (
            cell.is_met() != Some(false),
            std::cmp::Reverse(cell.tally.range().most),
            cell.scenario != open,
        )
    })
}

fn set_targets(targets: Targets, context: &mut HandlerContext<'_>) {
    context
        .workspace
        .edit_configuration(context.gesture, |configuration| configuration.targets = targets);
}

fn export_table(
    path: &Path,
    table: Vec<u8>,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    context.workspace.write_output(path, OutputKind::Report, table)?;
    context.status.tell_exported(path);
    Ok(())
}

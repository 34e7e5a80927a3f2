//! The page of materials against weapons: how many hits each takes, and how many are wanted.

mod cell;
mod command;
mod counter;
mod page;
mod solutions;
mod targets;

use std::path::Path;

use blastlab_core::{
    diagnostic::FileError,
    document::Weapon,
    formats::{read_targets, targets_csv},
    material::{Library, Material},
    project::OutputKind,
    study::{BalanceRow, HitCounter, HitGoal, Targets},
};
use egui::Context;

use self::{
    counter::{BackgroundCounter, CountedSubject},
    solutions::SolutionsDialog,
    targets::TypedTargets,
};
use crate::editor::{
    author::library::MaterialFilter,
    preview::run::Preview,
    shell::{Feature, HandlerContext, LayoutCommand, OpenScope, Page},
    workspace::{Opening, Workspace},
};

pub(crate) use self::command::BalanceCommand;

#[derive(Default)]
pub(crate) struct BalancePage {
    /// What the hits are counted until.
    goal: HitGoal,
    targets: TypedTargets,
    counter: BackgroundCounter,
}

impl Feature for BalancePage {
    fn on_open(&mut self, scope: OpenScope, _workspace: &Workspace) {
        if scope == OpenScope::Project {
            *self = Self::default();
        }
    }
}

impl BalancePage {
    /// Keeps the counts of the materials that pass the filter up to date.
    pub fn update(&mut self, window: &Context, preview: &Preview, filter: &MaterialFilter) {
        self.counter.update(window, preview.case(), filter, self.goal);
    }

    pub fn handle(
        &mut self,
        command: BalanceCommand,
        context: &mut HandlerContext<'_>,
    ) -> Result<(), FileError> {
        let library = context.workspace.library.content.clone();
        let configuration = context.workspace.configuration.content.clone();
        let weapons = configuration.weapons();
        match command {
            BalanceCommand::Play { material, weapon: column } => {
                let material = &library.materials[material];
                let weapon = &weapons[column];
                if let Some(scenario) = self.counter.replay(material, weapon, column) {
                    context.send(Opening::Variation(cell::name(material, weapon), scenario.into()));
                }
            }
            BalanceCommand::Solve => self.solve(&library, context),
            BalanceCommand::Offer(solutions) => context.open_dialog(SolutionsDialog { solutions }),
            BalanceCommand::FollowWeaponRename { from, to } => {
                self.targets.rename_weapon(&from, &to)
            }
            BalanceCommand::ImportTargets(path) => {
                let rows = read_targets(&path, &library, weapons)?;
                self.targets = TypedTargets::default();
                for (position, targets) in rows {
                    self.targets.set_row(&library.materials[position], weapons, &targets);
                }
                context.send(LayoutCommand::TurnTo(Page::Balance));
            }
            BalanceCommand::ExportTargets(path) => {
                let rows = library
                    .materials
                    .iter()
                    .map(|material| (material, self.targets.row(material, weapons)));
                export_table(&path, targets_csv(weapons, rows), context)?;
            }
            BalanceCommand::ExportCounts(path) => {
                let rows = library
                    .materials
                    .iter()
                    .filter_map(|material| Some((material, self.full_counts(material, weapons)?)));
                export_table(&path, targets_csv(weapons, rows), context)?;
            }
        }
        Ok(())
    }

    /// The material's counts in the form of targets, if it has been counted for every weapon.
    fn full_counts(&self, material: &Material, weapons: &[Weapon]) -> Option<Targets> {
        let tallies = &self.counter.row_of(material)?.tallies;
        if tallies.len() != weapons.len() {
            return None;
        }
        Some(tallies.iter().map(|tally| Some(tally.median)).collect())
    }

    fn solve(&self, library: &Library, context: &mut HandlerContext<'_>) {
        let Some(CountedSubject { case, goal }) = self.counter.subject().cloned() else { return };
        let row_of = |material: &Material| BalanceRow {
            material: material.clone(),
            tallies: self
                .counter
                .row_of(material)
                .map(|row| row.tallies.clone())
                .unwrap_or_default(),
            targets: self.targets.row(material, case.configuration.weapons()),
        };
        let rows: Vec<BalanceRow> = library.materials.iter().map(row_of).collect();
        context.run_with_progress("Solving for the targets", move |progress| {
            let solutions = HitCounter::new(&case, goal, progress).solve(&rows)?;
            Ok(BalanceCommand::Offer(solutions).into())
        });
    }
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

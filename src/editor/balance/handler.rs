use std::path::Path;

use blastlab_core::{
    diagnostic::FileError,
    disk::Writing,
    formats::{read_targets, targets_csv},
    material::Material,
    study::{BalanceRow, Range, Targets},
};
use egui::Context;

use super::command::BalanceCommand;
use crate::editor::{Editor, Opening, Page, Prompt, Waiting};

impl Editor {
    pub fn execute_balance(
        &mut self,
        context: &Context,
        command: BalanceCommand,
    ) -> Result<(), FileError> {
        let (library, configuration) =
            (self.workspace.library.content.clone(), self.workspace.configuration.content.clone());
        let (weapons, counter) = (configuration.weapons(), &mut self.studies.counter);
        match command {
            BalanceCommand::Play(material, column) => {
                let (material, weapon) = (&library.materials[material], &weapons[column]);
                let tally = counter.row_of(material).and_then(|row| row.tallies.get(column));
                let Some((tally, (case, _))) = tally.zip(counter.subject.as_ref()) else {
                    return Ok(());
                };
                let scenario = counter.played.insert(tally.replay(case, material, weapon)).clone();
                let name = format!("{} against {}", material.name, weapon.name);
                self.execute(context, Opening::Variation(name, scenario.into()).into(), None);
            }
            BalanceCommand::Solve => self.solve(context),
            BalanceCommand::Offer(solutions) => self.prompt = Some(Prompt::Solutions(solutions)),
            BalanceCommand::ImportTargets(path) => {
                let rows = read_targets(&path, &library, weapons)?;
                self.view.balance.typed.clear();
                for (position, targets) in rows {
                    self.view.balance.set_targets(&library.materials[position], weapons, &targets);
                }
                self.view.page = Page::Balance;
            }
            BalanceCommand::ExportTargets(path) => {
                let rows = library
                    .materials
                    .iter()
                    .map(|it| (it, self.view.balance.targets_of(it, weapons)));
                self.export_table(&path, rows.collect())?;
            }
            BalanceCommand::ExportCounts(path) => {
                let counted = |material: &Material| {
                    let tallies = &counter.row_of(material)?.tallies;
                    (tallies.len() == weapons.len())
                        .then(|| tallies.iter().map(|it| Some(it.median)).collect())
                };
                let rows =
                    library.materials.iter().filter_map(|it| Some((it, counted(it)?))).collect();
                self.export_table(&path, rows)?;
            }
        }
        Ok(())
    }

    fn export_table(
        &mut self,
        path: &Path,
        rows: Vec<(&Material, Targets)>,
    ) -> Result<(), FileError> {
        let table = targets_csv(self.workspace.configuration.content.weapons(), rows.into_iter());
        self.workspace.write_output(path, Writing::Report, table)?;
        self.confirm_export(path);
        Ok(())
    }

    fn solve(&mut self, context: &Context) {
        let Some((case, goal)) = self.studies.counter.subject.clone() else { return };
        let row = |material: &Material| BalanceRow {
            tallies: self
                .studies
                .counter
                .row_of(material)
                .map(|it| it.tallies.clone())
                .unwrap_or_default(),
            targets: self.view.balance.targets_of(material, case.configuration.weapons()),
            material: material.clone(),
        };
        let rows = Vec::from_iter(self.workspace.library.content.materials.iter().map(row));
        let title = "Solving for the targets".to_owned();
        self.prompt = Some(Prompt::Waiting(Waiting::spawn(context, title, move |progress| {
            let solutions =
                Range::new(&case, goal, progress).solve(&rows).map_err(|it| it.to_string())?;
            Ok(BalanceCommand::Offer(solutions).into())
        })));
    }
}

use super::csv_bytes;
use crate::{formats::as_text, sim::Source, study::Outcome};

/// One row for each tick of each run.
pub(crate) fn history_csv(outcomes: &[&Outcome]) -> Result<Vec<u8>, csv::Error> {
    csv_bytes(|writer| {
        let columns =
            ["time", "mean_health", "weakest_health", "bonds_intact", "bonds_broken", "pieces"];
        let damage = Source::ALL.map(|source| format!("damage_{}", source.key()));
        writer.write_record(
            columns.into_iter().chain(damage.iter().map(String::as_str)).chain(["scenario"]),
        )?;

        for outcome in outcomes {
            let name = as_text(outcome.name());
            for totals in &outcome.history {
                let health = (totals.time, totals.mean_health, totals.weakest_health);
                let counts = (totals.bonds_intact(), totals.bonds_broken, totals.pieces);
                writer.serialize((
                    health,
                    counts,
                    Source::ALL.map(|source| totals.damage.by(source)),
                    &name,
                ))?;
            }
        }
        Ok(())
    })
}

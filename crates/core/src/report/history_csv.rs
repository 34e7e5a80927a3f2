use super::csv_bytes;
use crate::{
    formats::as_text,
    sections::{Cell, Channel},
    sim::Source,
    study::Outcome,
};

/// One row for each tick of each run.
pub fn history_csv(outcomes: &[&Outcome]) -> Result<Vec<u8>, csv::Error> {
    csv_bytes(|writer| {
        let columns =
            ["time", "mean_health", "weakest_health", "bonds_intact", "bonds_broken", "pieces"];
        let damage = Source::ALL.map(|source| format!("damage_{}", source.key()));
        let has_vehicles = outcomes.iter().any(|it| it.end().vehicle.is_some());
        let sections: Vec<(Channel, Cell)> = Channel::ALL
            .into_iter()
            .filter(|_| has_vehicles)
            .flat_map(|channel| Cell::all().map(move |cell| (channel, cell)))
            .collect();
        let titles = sections
            .iter()
            .map(|(channel, cell)| format!("{}_{}", channel.name().to_lowercase(), cell.index()));
        writer.write_record(
            columns
                .map(String::from)
                .into_iter()
                .chain(damage)
                .chain(["scenario".to_owned()])
                .chain(titles)
                .chain(["pieces_moving".to_owned()]),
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
                    Vec::from_iter(
                        sections
                            .iter()
                            .map(|&(channel, cell)| Some(totals.sections()?.get(channel, cell))),
                    ),
                    totals.pieces_moving,
                ))?;
            }
        }
        Ok(())
    })
}

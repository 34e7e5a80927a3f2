//! The totals of every tick of some runs, as CSV.

use blastlab_runtime::Source;

use super::{ReportError, csv_bytes};
use crate::{
    formats::escape_cell,
    sections::{Cell, Channel},
    study::Outcome,
};

/// One row for each tick of each run. If any run is a vehicle's, there is a column for each cell on each channel.
pub fn history_csv(outcomes: &[&Outcome]) -> Result<Vec<u8>, ReportError> {
    let mut cell_columns: Vec<(Channel, Cell)> = Vec::new();
    if outcomes.iter().any(|outcome| outcome.end().vehicle.is_some()) {
        for channel in Channel::ALL {
            cell_columns.extend(Cell::all().map(|cell| (channel, cell)));
        }
    }

    csv_bytes(|writer| {
        writer.write_record(header(&cell_columns))?;
        for outcome in outcomes {
            let name = escape_cell(outcome.name());
            for totals in &outcome.history {
                let cells = cell_columns
                    .iter()
                    .map(|&(channel, cell)| Some(totals.sections()?.get(channel, cell)));
                writer.serialize((
                    totals.time,
                    totals.mean_health,
                    totals.weakest_health,
                    totals.bonds_intact(),
                    totals.bonds_broken,
                    totals.pieces,
                    Source::ALL.map(|source| totals.damage.by(source)),
                    &name,
                    Vec::from_iter(cells),
                    totals.pieces_moving,
                    totals.cover_left,
                ))?;
            }
        }
        Ok(())
    })
}

fn header(cell_columns: &[(Channel, Cell)]) -> Vec<String> {
    let first = ["time", "mean_health", "weakest_health", "bonds_intact", "bonds_broken", "pieces"];
    let mut titles = first.map(String::from).to_vec();
    titles.extend(Source::ALL.map(|source| format!("damage_{}", source.key())));
    titles.push("scenario".to_owned());
    for (channel, cell) in cell_columns {
        titles.push(format!("{}_{}", channel.name(), cell.index()));
    }
    titles.extend(["pieces_moving", "cover_left"].map(String::from));
    titles
}

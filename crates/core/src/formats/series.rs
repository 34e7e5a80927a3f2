//! What a series of snapshots has in common as JSON and as a table: the fields beside the 27
//! sections, their units, and the vehicles that the snapshots belong to.

use std::collections::BTreeMap;

use crate::{diagnostic::FileError, study::LogSample};

/// A key or a column of a series, other than a section's damage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SeriesField {
    Time {
        units_per_second: f64,
    },
    Speed {
        kmh_per_unit: f64,
    },
    /// A speed whose title names a unit that Blastlab does not know.
    SpeedInUnknownUnit,
    Vehicle,
}

impl SeriesField {
    /// The field that a title such as `time`, `Speed (km/h)` or `speed_mph` stands for.
    pub fn titled(title: &str) -> Option<Self> {
        let letters: String =
            title.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
        if let Some(unit) = letters.strip_prefix("time") {
            return match unit {
                "" | "s" | "sec" | "seconds" => Some(Self::Time { units_per_second: 1.0 }),
                "ms" | "milliseconds" => Some(Self::Time { units_per_second: 1000.0 }),
                _ => None,
            };
        }
        if let Some(unit) = letters.strip_prefix("speed") {
            return match unit {
                "" | "kmh" | "kph" | "kmph" => Some(Self::Speed { kmh_per_unit: 1.0 }),
                "ms" | "mps" => Some(Self::Speed { kmh_per_unit: 3.6 }),
                "mph" => Some(Self::Speed { kmh_per_unit: 1.609_344 }),
                // Without brackets the title names another quantity, such as `speed_limit`.
                _ => title.contains(['(', '[']).then_some(Self::SpeedInUnknownUnit),
            };
        }
        let vehicle_titles = ["vehicle", "vehicleid", "veh", "vehid", "car", "carid"];
        vehicle_titles.contains(&letters.as_str()).then_some(Self::Vehicle)
    }
}

pub(super) fn unknown_unit_warning(title: &str) -> String {
    format!("The unit of {title:?} is not km/h, m/s or mph, so the speeds are left out")
}

pub(super) const NEGATIVE_DAMAGE: &str = "is negative; log running totals, which start at 0";

/// The snapshots of a file, as far as they could be read.
#[derive(Default)]
pub(crate) struct Series {
    /// Each vehicle's samples in the file's order, keyed by its name. That is empty if there is none.
    pub vehicles: BTreeMap<String, Vec<LogSample>>,
    /// The line in which the file breaks off, if its last snapshot is not whole.
    pub cut_at_line: Option<usize>,
    pub warnings: Vec<FileError>,
}

impl Series {
    pub fn push(&mut self, vehicle: String, sample: LogSample) {
        self.vehicles.entry(vehicle).or_default().push(sample);
    }
}

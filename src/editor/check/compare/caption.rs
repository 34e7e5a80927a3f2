//! The words on a run's card.

use blastlab_core::{
    document::CrashFigure,
    figures::compact,
    report::{counted, crash_summary},
    study::{Outcome, VehicleImpact, impacts_in},
};

/// The results of a run, in a few words each. They are worked out once, when the run ends.
pub(super) struct RunResults {
    /// The two lines on the card.
    pub lines: [String; 2],
    /// For a vehicle, a sentence on each impact and what it lost.
    pub impacts: Vec<String>,
}

impl RunResults {
    pub fn of(outcome: &Outcome) -> Self {
        let end = outcome.end();
        let (Some(vehicle), Some(crash)) = (end.vehicle, crash_summary(outcome)) else {
            let broken =
                format!("{:.0} % broken, {}", end.percent_broken(), counted(end.pieces, "piece"));
            let first_break = match outcome.first_break() {
                Some(tick) => format!("First break at {:.2} s", tick.seconds()),
                None => "Nothing breaks".to_owned(),
            };
            return Self { lines: [broken, first_break], impacts: Vec::new() };
        };

        let impacts = impacts_in(&outcome.history);
        let mut figures = format!("Damage {}", compact(vehicle.overall_damage()));
        let crushes =
            impacts.iter().filter_map(|impact| impact.crash_figures()?.get(CrashFigure::Crush));
        if let Some(crush) = crushes.reduce(f64::max) {
            figures += &format!(", crush {}", CrashFigure::Crush.text(crush));
        } else if let Some(lost) = VehicleImpact::lost_in(&impacts) {
            figures += &format!(", {} lost", counted(lost.fittings().count(), "part"));
        }

        let bands = outcome.case.configuration.severity_bands;
        let impacts = impacts.iter().map(|impact| impact.story(&bands)).collect();
        Self { lines: [crash, figures], impacts }
    }
}

use crate::{
    project::Expectation,
    sections::{Assessment, SeverityBands},
    sim::{Tick, Totals},
};

/// Whether an expectation held, and what was there instead or in support.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding {
    pub passed: bool,
    pub observed: String,
}

/// Checks an expectation against `history`, which has the totals of every tick from 0 on. `None`
/// while a run that ends at `last_tick` has not come far enough to tell.
pub(crate) fn examine(
    expectation: &Expectation,
    history: &[Totals],
    last_tick: Tick,
    bands: &SeverityBands,
) -> Option<Finding> {
    let tick = Tick::nearest(expectation.time());
    if tick > last_tick {
        let observed = format!("the run ends at {:.2} s", last_tick.seconds());
        return Some(Finding { passed: false, observed });
    }
    let then = history.get(tick.0 as usize)?;
    let no_vehicle = || (false, "the asset is not a vehicle".to_owned());
    let (passed, observed) = match *expectation {
        Expectation::StandsUntil { .. } if then.bonds_broken == 0 => {
            (true, "no bond broke".to_owned())
        }
        Expectation::StandsUntil { .. } => {
            let first = history.iter().find(|totals| totals.bonds_broken > 0)?;
            (false, format!("a bond broke at {:.2} s", first.time))
        }
        Expectation::BondsBroken { min_percent, max_percent, .. } => {
            let percent = then.percent_broken();
            ((min_percent..=max_percent).contains(&percent), format!("{percent:.1} % broken"))
        }
        Expectation::Pieces { min, max, .. } => {
            let passed = (min as usize..=max as usize).contains(&then.pieces);
            (passed, format!("{} in all", then.pieces))
        }
        Expectation::Severity { is, .. } => then.vehicle.map_or_else(no_vehicle, |vehicle| {
            let found = bands.severity_of(vehicle.overall_damage());
            (found == is, format!("{}, at {:.0}", found.name(), vehicle.overall_damage()))
        }),
        Expectation::MostDamaged { is, .. } => {
            then.sections().map_or_else(no_vehicle, |sections| {
                let found = Assessment::of_all_collisions(sections).most_damaged();
                (found == Some(is), found.map_or("nothing is damaged", |it| it.name()).to_owned())
            })
        }
    };
    Some(Finding { passed, observed })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten bonds, of which two break in tick 30 and set one piece free.
    fn history(ticks: u32) -> Vec<Totals> {
        let totals = |tick| {
            let mut totals = Totals::default();
            (totals.time, totals.bonds) = (Tick(tick).seconds(), 10);
            (totals.bonds_broken, totals.pieces) = if tick < 30 { (0, 1) } else { (2, 2) };
            totals
        };
        (0..=ticks).map(totals).collect()
    }

    fn passes(expectation: Expectation) -> bool {
        examine(&expectation, &history(60), Tick(60), &SeverityBands::default()).unwrap().passed
    }

    #[test]
    fn each_kind_passes_and_fails_at_its_boundary() {
        assert!(passes(Expectation::StandsUntil { time: 0.48 }));
        assert!(!passes(Expectation::StandsUntil { time: 0.5 }));
        assert!(passes(Expectation::BondsBroken {
            time: 1.0,
            min_percent: 20.0,
            max_percent: 20.0
        }));
        assert!(!passes(Expectation::BondsBroken {
            time: 1.0,
            min_percent: 21.0,
            max_percent: 99.0
        }));
        assert!(passes(Expectation::Pieces { time: 0.4, min: 1, max: 1 }));
        assert!(!passes(Expectation::Pieces { time: 0.6, min: 1, max: 1 }));
    }

    #[test]
    fn a_time_past_the_end_fails_and_one_not_yet_reached_is_open() {
        assert!(!passes(Expectation::Pieces { time: 2.0, min: 0, max: 9 }));
        assert_eq!(
            examine(
                &Expectation::StandsUntil { time: 0.4 },
                &history(5),
                Tick(60),
                &SeverityBands::default()
            ),
            None
        );
    }
}

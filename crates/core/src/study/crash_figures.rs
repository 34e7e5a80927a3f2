//! The figures of a crash test, from a crumpling body's readings.

use glam::DVec3;

use crate::{
    document::CrashFigure,
    sim::{QUIET, Readings, Tick, Totals},
};

const STANDARD_GRAVITY: f64 = 9.806_65;
/// Seconds from one sample of the cabin's velocity to the next.
const SAMPLE: f64 = Tick::SECONDS / Readings::ROUNDS as f64;
/// The samples in 10 ms. Over less, the peak would be that of the lattice's ringing.
const WINDOW: usize = 6;
/// Seconds, as event data recorders have it.
const DELTA_V_TIME: f64 = 0.3;
/// A vehicle that is slower than this, in m/s, is parked.
const PARKED: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct CrashFigures {
    /// In the order of [`CrashFigure::ALL`].
    values: [Option<f64>; CrashFigure::ALL.len()],
    /// Seconds since the impact began, and the cabin's deceleration in g.
    pub pulse: Vec<[f64; 2]>,
}

impl CrashFigures {
    /// `history` begins with the impact, which has damage in its first `ticks`. `None` unless the body crumples.
    pub(super) fn of(history: &[Totals], ticks: usize) -> Option<Self> {
        // It springs back in the quiet that follows.
        let seen = history.iter().take(ticks + Tick::nearest(QUIET).0 as usize);
        let readings: Vec<Readings> = seen.map(|it| it.vehicle?.readings).collect::<Option<_>>()?;
        // The run-up to the next crash is no part of it.
        let readings = readings.chunk_by(|a, b| a.launches == b.launches).next()?;

        let start = readings[0].cabin[0].as_dvec3();
        let later = readings.iter().flat_map(|it| &it.cabin[1..]).map(|it| it.as_dvec3());
        let velocities = Vec::from_iter([start; WINDOW / 2 + 1].into_iter().chain(later));
        let changes = velocities.iter().take((DELTA_V_TIME / SAMPLE) as usize).map(|it| it - start);
        let change = changes.max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let pulls = velocities
            .windows(WINDOW + 1)
            .map(|it| (it[WINDOW] - it[0]) / (WINDOW as f64 * SAMPLE * STANDARD_GRAVITY));
        let point = |(sample, pull): (usize, DVec3)| {
            [sample as f64 * SAMPLE, pull.dot(change.normalize_or_zero())]
        };
        let most = |value: fn(&Readings) -> f32| {
            readings.iter().map(value).reduce(f32::max).map(f64::from)
        };
        Some(Self {
            values: [
                Some(readings.last()?.crush.into()),
                most(|it| it.crush),
                most(|it| it.intrusion),
                pulls.clone().map(DVec3::length).reduce(f64::max),
                Some(3.6 * change.length()),
                stopping_time(&velocities[WINDOW / 2..]),
            ],
            pulse: pulls.enumerate().map(point).collect(),
        })
    }

    /// Takes in a lighter blow of the same impact. Each figure is the larger of the two, but the
    /// stopping time and the pulse stay those of the harder blow.
    pub(super) fn with_lighter_blow(mut self, lighter: Self) -> Self {
        for figure in CrashFigure::ALL {
            if figure != CrashFigure::StoppingTime && lighter.get(figure) > self.get(figure) {
                self.values[figure as usize] = lighter.get(figure);
            }
        }
        self
    }

    /// Leaves out each depth that is no greater than the `older` dent, which hides it.
    pub(super) fn without_dent_of(mut self, older: &Readings) -> Self {
        /// Metres. A body that is struck anywhere shakes by this much.
        const SHAKING: f64 = 0.01;
        for (figure, depth) in [
            (CrashFigure::Crush, older.crush),
            (CrashFigure::DynamicCrush, older.crush),
            (CrashFigure::CabinIntrusion, older.intrusion),
        ] {
            let depth = f64::from(depth);
            if depth > SHAKING {
                self.values[figure as usize].take_if(|value| *value <= depth + SHAKING);
            }
        }
        self
    }

    /// There is no stopping time if it was parked, or glanced off.
    pub fn get(&self, figure: CrashFigure) -> Option<f64> {
        self.values[figure as usize]
    }

    /// The pulse until it has died down.
    pub fn main_pulse(&self) -> &[[f64; 2]] {
        const SHORTEST: usize = (0.12 / SAMPLE) as usize;
        let peak = self.get(CrashFigure::PeakG).unwrap_or(0.0);
        let end = self.pulse.iter().rposition(|it| it[1].abs() > 0.2 * peak).unwrap_or(0);
        &self.pulse[..(end + 3 * WINDOW).max(SHORTEST).min(self.pulse.len())]
    }
}

fn stopping_time(velocities: &[DVec3]) -> Option<f64> {
    let start = Some(velocities[0]).filter(|it| it.length() > PARKED)?;
    let mut spans =
        velocities.array_windows().map(|&[a, b]| [a, b].map(|it| it.dot(start))).enumerate();
    let (sample, [from, to]) = spans.find(|(_, [_, to])| *to <= 0.0)?;
    Some((sample as f64 + from / (from - to)) * SAMPLE)
}

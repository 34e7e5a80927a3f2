//! The figures of a crash test, from a crumpling body's readings.

use blastlab_runtime::Tick;
use glam::DVec3;

use crate::{
    document::CrashFigure,
    sim::{IMPACT_END_SECONDS, Readings, Totals},
};

/// In m/s².
const STANDARD_GRAVITY: f64 = 9.806_65;
/// Seconds from one sample of the cabin's velocity to the next.
const SAMPLE_INTERVAL: f64 = Tick::SECONDS / Readings::ROUNDS as f64;
/// Deceleration is averaged over this many samples, which is 10 ms. Over less, the peak would be
/// that of the lattice's ringing.
const WINDOW: usize = 6;
/// Delta-v is measured over this many seconds, as event data recorders do.
const DELTA_V_TIME: f64 = 0.3;
/// A vehicle that is slower than this, in m/s, is parked.
const PARKED_SPEED: f64 = 0.1;

/// What was measured in one impact. [`CrashFigure`] gives each figure's unit and meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct CrashFigures {
    crush: Option<f64>,
    dynamic_crush: Option<f64>,
    cabin_intrusion: Option<f64>,
    peak_g: Option<f64>,
    delta_v: f64,
    stopping_time: Option<f64>,
    /// The crash pulse. Each point is the seconds since the impact began, and the cabin's deceleration in g.
    pub pulse: Vec<[f64; 2]>,
}

impl CrashFigures {
    /// `history` begins with the impact, which does damage in its first `ticks`. Returns `None`
    /// unless the body crumples.
    pub(super) fn of(history: &[Totals], ticks: usize) -> Option<Self> {
        // The body springs back in the quiet time after the impact, so that is measured too.
        let measured = history.iter().take(ticks + Tick::nearest(IMPACT_END_SECONDS).0 as usize);
        let readings: Vec<Readings> =
            measured.map(|totals| totals.vehicle?.readings).collect::<Option<_>>()?;
        // The run-up to the next crash is no part of this one.
        let readings = readings.chunk_by(|a, b| a.launches == b.launches).next()?;

        // Half a window of padding centres the first window on the first touch.
        let start = readings[0].cabin[0].as_dvec3();
        let mut velocities = vec![start; WINDOW / 2 + 1];
        for reading in readings {
            velocities.extend(reading.cabin[1..].iter().map(|velocity| velocity.as_dvec3()));
        }

        let early = velocities.iter().take((DELTA_V_TIME / SAMPLE_INTERVAL) as usize);
        let delta_v = early
            .map(|velocity| velocity - start)
            .max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let accelerations_in_g = velocities.windows(WINDOW + 1).map(|window| {
            (window[WINDOW] - window[0]) / (WINDOW as f64 * SAMPLE_INTERVAL * STANDARD_GRAVITY)
        });
        let pulse = accelerations_in_g.clone().enumerate().map(|(sample, acceleration)| {
            [sample as f64 * SAMPLE_INTERVAL, acceleration.dot(delta_v.normalize_or_zero())]
        });
        let largest = |gauge: fn(&Readings) -> f32| {
            readings.iter().map(gauge).reduce(f32::max).map(f64::from)
        };

        Some(Self {
            crush: Some(readings.last()?.lasting_crush.into()),
            dynamic_crush: largest(|reading| reading.crush),
            cabin_intrusion: largest(|reading| reading.intrusion),
            peak_g: accelerations_in_g.map(DVec3::length).reduce(f64::max),
            delta_v: 3.6 * delta_v.length(),
            stopping_time: stopping_time(&velocities[WINDOW / 2..]),
            pulse: pulse.collect(),
        })
    }

    /// Merges in a lighter blow of the same impact. Each figure is the larger of the two, but the
    /// stopping time and the pulse stay those of the harder blow.
    pub(super) fn with_lighter_blow(self, lighter: Self) -> Self {
        fn larger<T: PartialOrd>(own: T, other: T) -> T {
            if other > own { other } else { own }
        }
        Self {
            crush: larger(self.crush, lighter.crush),
            dynamic_crush: larger(self.dynamic_crush, lighter.dynamic_crush),
            cabin_intrusion: larger(self.cabin_intrusion, lighter.cabin_intrusion),
            peak_g: larger(self.peak_g, lighter.peak_g),
            delta_v: larger(self.delta_v, lighter.delta_v),
            ..self
        }
    }

    /// Leaves out each depth that is no greater than the `older` dent, because that dent hides it.
    pub(super) fn without_dent_of(mut self, older: &Readings) -> Self {
        /// A body that is struck anywhere shakes by this many metres.
        const SHAKING: f64 = 0.01;

        let hide = |depth: &mut Option<f64>, older_depth: f32| {
            let older_depth = f64::from(older_depth);
            if older_depth > SHAKING && depth.is_some_and(|depth| depth <= older_depth + SHAKING) {
                *depth = None;
            }
        };
        hide(&mut self.crush, older.crush);
        hide(&mut self.dynamic_crush, older.crush);
        hide(&mut self.cabin_intrusion, older.intrusion);
        self
    }

    /// `None` for a depth that an older dent hides, and for the stopping time of a vehicle that was
    /// parked or glanced off.
    pub fn get(&self, figure: CrashFigure) -> Option<f64> {
        match figure {
            CrashFigure::Crush => self.crush,
            CrashFigure::DynamicCrush => self.dynamic_crush,
            CrashFigure::CabinIntrusion => self.cabin_intrusion,
            CrashFigure::PeakG => self.peak_g,
            CrashFigure::DeltaV => Some(self.delta_v),
            CrashFigure::StoppingTime => self.stopping_time,
        }
    }

    /// The pulse until it has died down to a fifth of its peak, and for at least 0.12 s.
    pub fn main_pulse(&self) -> &[[f64; 2]] {
        const FEWEST_SAMPLES: usize = (0.12 / SAMPLE_INTERVAL) as usize;

        let peak = self.peak_g.unwrap_or(0.0);
        let is_strong = |[_, deceleration]: &[f64; 2]| deceleration.abs() > 0.2 * peak;
        let last_strong = self.pulse.iter().rposition(is_strong).unwrap_or(0);
        &self.pulse[..(last_strong + 3 * WINDOW).max(FEWEST_SAMPLES).min(self.pulse.len())]
    }
}

/// Seconds until the cabin no longer moves in its first direction, interpolated between two samples.
fn stopping_time(velocities: &[DVec3]) -> Option<f64> {
    let start = velocities[0];
    let was_moving = start.length() > PARKED_SPEED;
    if !was_moving {
        return None;
    }
    for (sample, [earlier, later]) in velocities.array_windows().enumerate() {
        let from = earlier.dot(start);
        let to = later.dot(start);
        if to <= 0.0 {
            return Some((sample as f64 + from / (from - to)) * SAMPLE_INTERVAL);
        }
    }
    None
}

//! Crumpling vehicles against the ranges of real crash tests. docs/validation.md has the sources, and
//! says which ranges the model was calibrated on.

use std::ops::RangeInclusive;

use blastlab_geometry::{Fracture, Pattern, Shape};

use super::{
    crumpling::{crumpling, figure},
    vehicles::{Crashed, VEHICLES, crash},
};
use crate::{
    document::{
        CrashFigure::{Crush, DeltaV, DynamicCrush},
        CrashKind, Scenario,
    },
    sections::{Severity, SeverityBands},
};

/// A lasting crush of less than this, in metres, would not be seen on a real car.
const UNSEEN: f64 = 0.002;

fn crashed(shape: Shape, kind: CrashKind, speed: f64, angle: f64) -> Crashed {
    Crashed::of(&Scenario { duration: 0.8, ..crumpling(shape, &[crash(kind, speed, angle)]) })
}

fn severity(crashed: &Crashed) -> Severity {
    SeverityBands::default().severity_of(crashed.end().overall_damage())
}

#[track_caller]
fn assert_within(value: f64, range: RangeInclusive<f64>) {
    assert!(range.contains(&value), "{value} is not in {range:?}");
}

#[test]
fn the_bumpers_take_4_km_h_with_no_damage() {
    for shape in VEHICLES {
        for kind in [CrashKind::Front, CrashKind::Rear] {
            let crashed = crashed(shape, kind, 4.0, 0.0);
            let totals = crashed.simulation.totals();
            assert_eq!(severity(&crashed), Severity::NoDamage, "{shape:?} {kind:?}");
            assert_eq!(totals.mean_health, crashed.history[0].mean_health, "{shape:?} {kind:?}");
            assert_within(figure(&crashed, Crush), 0.0..=UNSEEN);
        }
    }
}

#[test]
fn a_bumper_that_still_leans_on_a_pole_is_not_read_as_crushed() {
    let crashed = crashed(Shape::Sedan, CrashKind::Pole, 3.0, 0.0);
    assert_eq!(severity(&crashed), Severity::NoDamage);
    assert!(figure(&crashed, DynamicCrush) > 0.03);
    assert_within(figure(&crashed, Crush), 0.0..=0.005);
}

#[test]
fn the_crush_of_a_wreck_is_the_dent_that_it_is_left_with() {
    let crashed = crashed(Shape::Sedan, CrashKind::Pole, 35.0, 0.0);
    let dent = f64::from(crashed.end().readings.unwrap().crush);
    assert_within(figure(&crashed, Crush), dent - 0.01..=dent + 0.01);
}

#[test]
fn a_knock_at_8_km_h_breaks_no_glass() {
    let mut scenario = crumpling(Shape::Sedan, &[crash(CrashKind::Front, 8.0, 0.0)]);
    scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, 500));
    assert_eq!(Crashed::of(&scenario).simulation.totals().bonds_broken, 0);
}

#[test]
fn either_end_is_crushed_3_to_14_cm_at_15_km_h() {
    for kind in [CrashKind::Front, CrashKind::Rear] {
        assert_within(figure(&crashed(Shape::Sedan, kind, 15.0, 0.0), Crush), 0.03..=0.14);
    }
}

#[test]
fn the_side_first_keeps_a_dent_between_2_and_7_km_h() {
    let [slow, fast] =
        [2.0, 7.0].map(|speed| crashed(Shape::Sedan, CrashKind::SideLeft, speed, 0.0));
    assert_eq!([&slow, &fast].map(severity), [Severity::NoDamage, Severity::Minor]);
    assert_within(figure(&slow, Crush), 0.0..=UNSEEN);
    assert!(figure(&fast, Crush) > UNSEEN);
}

#[test]
fn a_pole_in_the_side_at_32_km_h_does_as_in_nhtsas_tests() {
    let [sedan, pickup] =
        [Shape::Sedan, Shape::Pickup].map(|shape| crashed(shape, CrashKind::Pole, 32.0, 75.0));
    assert_within(figure(&sedan, Crush), 0.19..=0.47);
    assert_within(figure(&sedan, DeltaV), 33.0..=43.0);
    assert_within(figure(&pickup, Crush), 0.35..=0.60);
}

#[test]
fn the_side_is_crushed_14_to_33_cm_at_30_km_h() {
    let crashed = crashed(Shape::Sedan, CrashKind::SideLeft, 30.0, 0.0);
    assert_within(figure(&crashed, Crush), 0.14..=0.33);
}

#[test]
fn the_rear_is_crushed_22_to_45_cm_at_36_km_h() {
    assert_within(figure(&crashed(Shape::Sedan, CrashKind::Rear, 36.0, 0.0), Crush), 0.22..=0.45);
}

#[test]
fn the_rebound_is_a_larger_share_of_a_low_speed() {
    let rebound_at = |speed: f64| {
        figure(&crashed(Shape::Sedan, CrashKind::Front, speed, 0.0), DeltaV) / speed - 1.0
    };
    assert_within(rebound_at(5.0), 0.20..=0.45);
    assert_within(rebound_at(40.0), 0.08..=0.20);
}

//! Crashes of the built-in vehicles as fracturing bodies, with the starter library.

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Shape};
use blastlab_runtime::PieceId;
use rayon::prelude::*;

use super::*;
use crate::{
    document::{BodyKind, Configuration, Crash, CrashKind, Family, Front, Projectile, Scenario},
    material::Library,
    project::Samples,
    sections::{Assessment, Cell, Channel, Location, Severity, SeverityBands, Snapshot},
    sim::{Totals, VehicleTotals, tuning::WHOLE_STRUCTURE},
    study::impacts_in,
};

pub(super) const VEHICLES: [Shape; 3] = [Shape::Sedan, Shape::Van, Shape::Pickup];

pub(super) fn library() -> Library {
    Samples::library().unwrap().content
}

pub(super) fn crash(kind: CrashKind, speed: f64, angle: f64) -> Action {
    Action::Crash(Crash { kind, speed, angle })
}

/// The first action is at 0.1 s, and each further one 2 s later.
pub(super) fn scenario(shape: Shape, seed: u64, actions: &[Action]) -> Scenario {
    let plain = Scenario::plain_wall(&library());
    let recipe = BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, 500));
    let force =
        |(count, action): (u8, &Action)| Force::new(0.1 + 2.0 * f64::from(count), action.clone());
    Scenario {
        objects: vec![crate::document::SceneObject::of(Family {
            body: BodyKind::Fracturing,
            ..Family::of_shape(recipe, &library())
        })],
        forces: (0..).zip(actions).map(force).collect(),
        duration: 2.0 * actions.len().max(1) as f64 - 1.0,
        seed,
        ..plain
    }
}

pub(super) struct Crashed {
    pub history: Vec<Totals>,
    pub simulation: Simulation,
}

impl Crashed {
    pub fn of(scenario: &Scenario) -> Self {
        Self::with(scenario, &library())
    }

    pub fn with(scenario: &Scenario, library: &Library) -> Self {
        let mut simulation = Simulation::new(scenario, library, &Configuration::default()).unwrap();
        let mut history = vec![simulation.totals()];
        while !simulation.is_finished() {
            simulation.step();
            history.push(simulation.totals());
        }
        Self { history, simulation }
    }

    pub fn end(&self) -> VehicleTotals {
        self.simulation.totals().vehicle.unwrap()
    }

    pub fn location(&self) -> Option<Location> {
        Assessment::between(&Snapshot::default(), &self.end().sections, Channel::Collision)
            .most_damaged()
    }
}

#[test]
fn a_parked_vehicle_is_of_a_real_weight_stays_put_and_has_no_damage() {
    for (shape, mass) in VEHICLES.into_iter().zip([1300.0..1700.0, 1700.0..2400.0, 1700.0..2400.0])
    {
        let scenario = Scenario { duration: 10.0, ..scenario(shape, 1, &[]) };
        let parked = Crashed::of(&scenario);
        assert_eq!(parked.end().sections, Snapshot::default(), "{shape:?}");
        assert!(parked.simulation.frame().poses[0].translation.length() < 0.01, "{shape:?}");
        assert!(mass.contains(&scenario.family().mass_of(parked.simulation.asset())), "{shape:?}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn a_wall_gives_minor_moderate_and_severe_damage_at_15_35_and_56() {
    let cases: Vec<_> =
        VEHICLES.into_iter().flat_map(|shape| [1, 2, 3].map(|seed| (shape, seed))).collect();
    cases.into_par_iter().for_each(|(shape, seed)| {
        let damage = [15.0, 35.0, 56.0, 80.0].map(|speed| {
            let crashed =
                Crashed::of(&scenario(shape, seed, &[crash(CrashKind::Front, speed, 0.0)]));
            let name = crashed.location().unwrap().name();
            assert!(name.starts_with("Front"), "{name} for {shape:?}, seed {seed}, {speed} km/h");
            crashed.end().overall_damage()
        });
        let expected = [Severity::Minor, Severity::Moderate, Severity::Severe, Severity::Severe];
        assert_eq!(
            damage.map(|damage| SeverityBands::default().severity_of(damage)),
            expected,
            "{shape:?}, seed {seed}"
        );
        assert!(damage.is_sorted(), "{damage:?} for {shape:?}, seed {seed}");
    });
}

#[test]
#[ignore = "a long sweep"]
fn each_crash_and_its_mirror_image_is_located_where_it_hit() {
    let crashes = [
        (CrashKind::FrontLeft, 0.0, Location::FrontLeft),
        (CrashKind::FrontRight, 0.0, Location::FrontRight),
        (CrashKind::Front, 30.0, Location::FrontLeft),
        (CrashKind::Front, -30.0, Location::FrontRight),
        (CrashKind::SideLeft, 0.0, Location::LeftCenter),
        (CrashKind::SideRight, 0.0, Location::RightCenter),
        (CrashKind::Pole, 0.0, Location::FrontCenter),
        (CrashKind::Pole, 90.0, Location::LeftCenter),
        (CrashKind::Rear, 0.0, Location::Rear),
        (CrashKind::Roof, 0.0, Location::Top),
    ];
    crashes.into_par_iter().for_each(|(kind, angle, location)| {
        for (shape, seed) in
            [(Shape::Sedan, 1), (Shape::Sedan, 2), (Shape::Van, 3), (Shape::Pickup, 4)]
        {
            let damage = [25.0, 50.0].map(|speed| {
                let crashed = Crashed::of(&scenario(shape, seed, &[crash(kind, speed, angle)]));
                assert_eq!(
                    crashed.location(),
                    Some(location),
                    "{shape:?} {kind:?} {angle}° {speed} km/h"
                );
                crashed.end().overall_damage()
            });
            assert!(damage[0] < damage[1], "{shape:?} {kind:?} {angle}°");
        }
    });
}

#[test]
fn the_front_gives_way_over_several_ticks_and_deeper_with_speed() {
    let depths = [30.0, 48.0, 64.0].map(|speed| {
        let scenario = scenario(Shape::Sedan, 1, &[crash(CrashKind::Front, speed, 0.0)]);
        let crashed = Crashed::of(&scenario);
        let shares =
            crashed.history.iter().map(|totals| totals.vehicle.unwrap().speed * 3.6 / speed);
        assert!(shares.filter(|share| (0.1..0.95).contains(share)).count() >= 3, "at {speed} km/h");

        let (asset, frame) = (crashed.simulation.asset(), crashed.simulation.frame());
        let (body, lost): (Vec<_>, Vec<_>) =
            asset.support_ids().partition(|chunk| frame.piece_of[chunk.index()] == PieceId::MAIN);
        assert!(body.len() > 3 * lost.len(), "it burst at {speed} km/h");
        let nose =
            body.iter().map(|&chunk| asset.chunk(chunk).centroid().y).fold(f64::MAX, f64::min);
        let rear =
            Location::Rear.cells().map(|cell| crashed.end().sections.get(Channel::Beam, cell));
        assert_eq!(rear.sum::<f64>(), 0.0);
        nose - asset.bounds().min.y
    });
    assert!(depths[0] < depths[1] && depths[1] < depths[2] && depths[1] < 1.0, "{depths:?}");
}

#[test]
fn collision_damage_is_the_momentum_that_the_body_lost() {
    let mut solid = library();
    for material in &mut solid.materials {
        material.health = 1e9;
    }
    let scenario = scenario(Shape::Sedan, 1, &[crash(CrashKind::Front, 36.0, 0.0)]);
    for (library, least) in [(solid, 0.95), (library(), 0.8)] {
        let crashed = Crashed::with(&scenario, &library);
        let momentum = 10.0 * scenario.family().mass_of(crashed.simulation.asset());
        let front: f64 = Location::Front
            .cells()
            .map(|cell| crashed.end().sections.get(Channel::Collision, cell))
            .sum();
        assert!((least..1.1).contains(&(front / momentum)), "{front} of {momentum}");
    }
}

#[test]
fn overall_damage_is_the_share_of_the_structure_whatever_its_health_and_chunks() {
    for (health, count) in [(1.0, 3), (1e6, 3), (1e6, 9)] {
        let cubes = Cubes::row(DVec3::Z / 2.0, DVec3::Y, count, material(health, 0.0, health));
        let cubes = cubes.with(1, everywhere(0.25 * f64::from(health)));
        let setup = Setup { vehicle: Some(rigid_vehicle()), ..cubes.setup(1) };
        let mut simulation = Simulation::start(cubes.asset().into(), setup);
        simulation.step();
        assert_eq!(simulation.totals().vehicle.unwrap().overall_damage(), 0.25 * WHOLE_STRUCTURE);
    }
}

#[test]
#[ignore = "a long sweep"]
fn a_stronger_car_does_not_rate_worse() {
    let cases = [
        (Shape::Sedan, 1, 500),
        (Shape::Sedan, 2, 250),
        (Shape::Van, 3, 900),
        (Shape::Pickup, 4, 500),
    ];
    cases.into_par_iter().for_each(|(shape, seed, chunks)| {
        let mut scenario = scenario(shape, seed, &[crash(CrashKind::Front, 50.0, 0.0)]);
        scenario
            .family_mut()
            .set_shape(BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, chunks)), &library());
        let damage = [1.0, 2.0, 4.0, 16.0].map(|times| {
            let mut stronger = library();
            for material in &mut stronger.materials {
                material.health *= times;
            }
            Crashed::with(&scenario, &stronger).end().overall_damage()
        });
        assert!(damage.is_sorted_by(|a, b| a > b), "{damage:?} for {shape:?} of {chunks} chunks");
    });
}

#[test]
fn several_crashes_are_told_apart_wherever_the_first_left_the_vehicle() {
    let crashes = [
        (CrashKind::FrontLeft, 30.0),
        (CrashKind::Rear, 25.0),
        (CrashKind::Roof, 15.0),
        (CrashKind::SideRight, 20.0),
    ];
    let crashed = Crashed::of(&scenario(
        Shape::Sedan,
        1,
        &crashes.map(|(kind, speed)| crash(kind, speed, 0.0)),
    ));
    let mut impacts = impacts_in(&crashed.history);
    // A vehicle may also tip over slowly after a crash.
    impacts.retain(|impact| impact.speed > 10.0);
    let found: Vec<_> = impacts
        .iter()
        .map(|impact| {
            (
                (impact.first.seconds() * 10.0).round(),
                impact.speed.round(),
                impact.location().unwrap(),
            )
        })
        .collect();
    let expected = [
        (1.0, 30.0, Location::FrontLeft),
        (21.0, 25.0, Location::Rear),
        (41.0, 15.0, Location::Top),
        (61.0, 20.0, Location::RightCenter),
    ];
    assert_eq!(found, expected);
}

#[test]
#[ignore = "a long sweep"]
fn shock_waves_and_projectiles_damage_a_vehicle() {
    let center = dvec3(0.9, 2.2, 0.7);
    let wave =
        ShockWave { center, damage: 100.0, inner_radius: 0.2, outer_radius: 0.7, push: 4000.0 };
    // The door stops it. At twice the speed it may go through, and strike the far side as hard.
    let ball = Projectile {
        target: dvec3(-0.9, 0.0, 0.7),
        direction: DVec3::X,
        speed: 15.0,
        mass: 50.0,
        radius: 0.1,
    };
    let actions = [Action::ShockWave(wave), Action::Projectile(ball)];
    for seed in 1..=4 {
        let impacts = impacts_in(&Crashed::of(&scenario(Shape::Sedan, seed, &actions)).history);
        let found: Vec<_> =
            impacts.iter().filter_map(|impact| impact.cause.zip(impact.location())).collect();
        let expected =
            [(Source::ShockWave, Location::RearLeft), (Source::Projectile, Location::RightCenter)];
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn any_asset_is_a_vehicle_once_it_has_a_front() {
    for (front, nose) in
        Front::ALL.into_iter().zip([DVec3::NEG_Y, DVec3::Y, DVec3::NEG_X, DVec3::X])
    {
        let mut block = scenario(Shape::Wall, 1, &[crash(CrashKind::FrontLeft, 20.0, 0.0)]);
        let recipe = BuiltIn {
            focus: glam::DVec3::splat(0.5),
            shape: Shape::Wall,
            size: dvec3(2.0, 2.0, 1.0),
            pattern: Pattern::Voronoi,
            chunks: 100,
            levels: 1,
        };
        block.family_mut().set_shape(recipe, &library());
        block.family_mut().front = Some(front);
        let crashed = Crashed::of(&block);
        assert_eq!(crashed.location(), Some(Location::FrontLeft), "{front:?}");

        let front_left =
            front.grid(crashed.simulation.asset().bounds()).center_of(Cell::new(7).unwrap());
        let expected = (nose + DVec3::Z.cross(nose)) * (2.0 / 3.0) + DVec3::Z / 2.0;
        assert!(DVec3::from(front_left).abs_diff_eq(expected, 1e-9), "{front:?}");
    }
}

#[test]
fn a_square_crash_that_breaks_nothing_is_not_put_at_a_corner() {
    let mut solid = library();
    for material in &mut solid.materials {
        material.health = 1e9;
    }
    for seed in 1..=3 {
        let crashed = Crashed::with(
            &scenario(Shape::Sedan, seed, &[crash(CrashKind::Front, 50.0, 0.0)]),
            &solid,
        );
        assert!(
            matches!(crashed.location(), Some(Location::Front | Location::FrontCenter)),
            "seed {seed}"
        );
    }
}

#[test]
#[ignore = "a long sweep"]
fn the_cabin_stays_in_one_piece_in_an_offset_crash() {
    let cases: Vec<_> =
        VEHICLES.into_iter().flat_map(|shape| [1, 2, 3].map(|seed| (shape, seed))).collect();
    cases.into_par_iter().for_each(|(shape, seed)| {
        let crashed =
            Crashed::of(&scenario(shape, seed, &[crash(CrashKind::FrontLeft, 64.0, 0.0)]));
        let pieces = crashed.simulation.frame().piece_of;
        let in_the_body = pieces.iter().filter(|&&piece| piece == PieceId::MAIN).count();
        assert!(in_the_body > pieces.len() * 3 / 4, "{shape:?}, seed {seed}");
    });
}

#[test]
fn a_crash_still_happens_when_another_follows_closely() {
    let crashes = [CrashKind::Front, CrashKind::Rear].map(|kind| crash(kind, 50.0, 0.0));
    let mut scenario = scenario(Shape::Sedan, 1, &crashes);
    scenario.forces[0].time = 1.0;
    scenario.forces[1].time = 1.2;
    scenario.duration = 1.4;
    let run = Crashed::of(&scenario);
    let location = |from: usize, to: usize| {
        let [old, new] = [from, to].map(|tick| run.history[tick].vehicle.unwrap().sections);
        Assessment::between(&old, &new, Channel::Collision).most_damaged().unwrap().name()
    };
    assert!(location(0, 66).contains("Front") && location(70, 84).contains("Rear"));
}

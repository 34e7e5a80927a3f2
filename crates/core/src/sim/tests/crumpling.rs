//! Crashes of the built-in vehicles as crumpling bodies, with the starter library.

use blastlab_geometry::{Fracture, Pattern, Shape};
use blastlab_runtime::PieceId;
use rayon::prelude::*;

use super::{
    vehicles::{Crashed, VEHICLES, crash, library, scenario},
    *,
};
use crate::{
    document::{BodyKind, CrashFigure, CrashKind, Projectile, Scenario, Shot, WeaponForce},
    sections::{Cell, Channel, Location, Severity, SeverityBands, Snapshot},
    sim::Folds,
    study::impacts_in,
};

/// A crumpling vehicle. The chunks are only its skin, so a few will do.
pub(super) fn crumpling(shape: Shape, actions: &[Action]) -> Scenario {
    let mut scenario = scenario(shape, 1, actions);
    scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, 20));
    scenario.family_mut().body = BodyKind::Crumpling;
    scenario
}

fn sedan_into(kind: CrashKind, speed: f64) -> Scenario {
    Scenario { duration: 0.5, ..crumpling(Shape::Sedan, &[crash(kind, speed, 0.0)]) }
}

fn damage_of(scenario: &Scenario) -> f64 {
    Crashed::of(scenario).end().overall_damage()
}

pub(super) fn figure(crashed: &Crashed, figure: CrashFigure) -> f64 {
    impacts_in(&crashed.history)[0].figures.as_ref().unwrap().get(figure).unwrap()
}

/// Test 10146 has 0.74 m, 73 ms and 40 g, and a rebound of 0.17 times the speed.
#[test]
fn the_sedan_meets_a_wall_as_in_nhtsas_test() {
    for speed in [56.0, 57.0] {
        let crashed = Crashed::of(&sedan_into(CrashKind::Front, speed));
        let [crush, dynamic, intrusion, peak, delta_v, time] =
            CrashFigure::ALL.map(|which| figure(&crashed, which));
        assert!(
            (0.6..0.85).contains(&dynamic) && (0.5..dynamic).contains(&crush),
            "{crush} {dynamic}"
        );
        assert!((0.06..0.09).contains(&time) && (30.0..50.0).contains(&peak), "{time} {peak}");
        assert!(
            (1.05..1.25).contains(&(delta_v / speed)) && intrusion < 0.1,
            "{delta_v} {intrusion}"
        );

        // The pulse is the same motion, so its area is the change of speed.
        let impacts = impacts_in(&crashed.history);
        let pulse = impacts[0].figures.as_ref().unwrap().main_pulse();
        let area: f64 = pulse.iter().map(|point| point[1] * 9.81 * pulse[1][0] * 3.6).sum();
        assert!((area / delta_v - 1.0).abs() < 0.05, "{area} {delta_v}");
    }
}

#[test]
fn a_straight_crash_is_symmetric_and_its_collision_damage_is_the_momentum_lost() {
    let scenario = sedan_into(CrashKind::Front, 50.0);
    let crashed = Crashed::of(&scenario);
    let sections = crashed.end().sections;
    for channel in Channel::ALL {
        for (left, right) in Location::Left.cells().zip(Location::Right.cells()) {
            let difference = sections.get(channel, left) - sections.get(channel, right);
            assert!(difference.abs() < 0.02 * sections.worst_cell(channel), "{left}");
        }
    }
    let momentum = figure(&crashed, CrashFigure::DeltaV) / 3.6
        * scenario.family().mass_of(crashed.simulation.asset());
    let front: f64 =
        Location::Front.cells().map(|cell| sections.get(Channel::Collision, cell)).sum();
    assert!((0.9..1.1).contains(&(front / momentum)), "{front} of {momentum}");
}

#[test]
fn a_hair_more_speed_does_a_hair_more_damage_whatever_the_seed_and_the_chunks() {
    let damage = damage_of(&sedan_into(CrashKind::FrontLeft, 64.0));
    let faster = damage_of(&sedan_into(CrashKind::FrontLeft, 64.064));
    assert!((1.0..1.01).contains(&(faster / damage)), "{damage} {faster}");

    let mut recut = Scenario { seed: 7, ..sedan_into(CrashKind::FrontLeft, 64.0) };
    recut.family_mut().asset.set_fracture(Fracture::new(Pattern::Bricks, 150));
    assert!((damage_of(&recut) / damage - 1.0).abs() < 0.01);
}

#[test]
fn a_stronger_part_takes_less_and_only_where_it_is() {
    let scenario = sedan_into(CrashKind::Front, 40.0);
    let with_twice = |name: &str| {
        let mut library = library();
        for material in library.materials.iter_mut().filter(|material| material.name == name) {
            material.force_divider *= 2.0;
        }
        Crashed::with(&scenario, &library).end().overall_damage()
    };
    let [usual, frame, body] = ["Brick", "Car frame", "Car body"].map(with_twice);
    assert!(frame < 0.85 * usual && body < 0.95 * usual, "{usual} {frame} {body}");
}

#[test]
fn wheels_keep_their_shape_while_glass_breaks_and_the_bumper_comes_off() {
    let mut scenario = sedan_into(CrashKind::Front, 70.0);
    scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, 200));
    let crashed = Crashed::of(&scenario);
    let (asset, frame) = (crashed.simulation.asset(), crashed.simulation.frame());
    let of_part = |part: usize| {
        asset.support_ids().filter(move |&chunk| asset.chunk(chunk).part.index() == part)
    };
    let is_off = |chunk: &ChunkId| frame.piece_of[chunk.index()] != PieceId::MAIN;
    assert!([0, 1, 4].into_iter().flat_map(of_part).all(|chunk| !is_off(&chunk)));
    assert!(of_part(2).any(|chunk| is_off(&chunk)) && of_part(4).all(|chunk| !frame.bends(chunk)));
    let (front, rear): (Vec<_>, Vec<_>) =
        of_part(3).partition(|&chunk| asset.chunk(chunk).centroid().y < 0.0);
    assert!(front.iter().any(is_off) && !rear.iter().any(is_off));

    let (dents, [nose, tail]) = (frame.dents.unwrap(), [-2.2, 2.2].map(|y| dvec3(0.0, y, 0.55)));
    let folds = Folds::of(&dents);
    assert!(folds.displacement_at(nose).y > 0.5 && folds.displacement_at(tail).length() < 0.05);
}

#[test]
fn a_parked_body_and_one_that_has_come_to_rest_are_not_stepped() {
    for actions in [vec![], vec![crash(CrashKind::Front, 56.0, 0.0)]] {
        let mut simulation =
            Crashed::of(&Scenario { duration: 6.0, ..crumpling(Shape::Sedan, &actions) })
                .simulation;
        let before = simulation.frame();
        simulation.step();
        assert!(simulation.frame().is_dented_like(&before));
        assert_eq!(before.totals.sections() == Some(&Snapshot::default()), actions.is_empty());
    }
}

#[test]
fn the_hash_is_the_same_on_any_number_of_threads() {
    let hashes = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Crashed::of(&sedan_into(CrashKind::SideLeft, 50.0)).simulation.hash())
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_blast_dents_it_only_above_the_thresholds_and_is_blamed_for_that() {
    let blast = |damage: f64| {
        let wave = ShockWave {
            center: dvec3(0.9, 2.0, 0.7),
            damage,
            inner_radius: 0.2,
            outer_radius: 0.7,
            push: 300.0,
        };
        Crashed::of(&Scenario {
            duration: 0.5,
            ..crumpling(Shape::Sedan, &[Action::ShockWave(wave)])
        })
    };
    // The lowest threshold is the glass's 5.
    assert_eq!(blast(5.0).simulation.frame().effects[0].damage, 0.0);
    let crashed = blast(300.0);
    let impact = &impacts_in(&crashed.history)[0];
    assert_eq!(
        (impact.cause, impact.location()),
        (Some(Source::ShockWave), Some(Location::RearLeft))
    );
    assert!(
        figure(&crashed, CrashFigure::Crush) > 0.03
            && crashed.simulation.frame().effects[0].damage > 0.0
    );
}

#[test]
fn a_ball_below_the_ballistic_limit_is_stopped_and_gives_up_its_momentum_where_it_lands() {
    let side = (dvec3(-0.9, 0.0, 0.7), DVec3::X, Location::RightCenter);
    let roof = (dvec3(0.0, 0.3, 1.42), DVec3::NEG_Z, Location::Top);
    for ((target, direction, location), speed, mass, radius) in
        [(side, 20.0, 50.0, 0.15), (side, 100.0, 0.45, 0.004), (roof, 12.0, 30.0, 0.2)]
    {
        let ball = Action::Projectile(Projectile { target, direction, speed, mass, radius });
        let crashed = Crashed::of(&Scenario { duration: 0.2, ..crumpling(Shape::Sedan, &[ball]) });
        let impulse: f64 =
            location.cells().map(|cell| crashed.end().sections.get(Channel::Collision, cell)).sum();
        assert!((0.8..1.4).contains(&(impulse / (speed * mass))), "{impulse} at {speed}");
        assert!(crashed.end().overall_damage() > 0.0, "{speed}");
        let depth = (crashed.simulation.frame().balls[0].center.as_dvec3() - target).dot(direction);
        assert!(depth < 0.15, "{depth} at {speed}");
    }
}

#[test]
fn a_tank_shell_goes_through_and_slows_by_the_mass_in_its_way() {
    let target = dvec3(0.9, 0.0, 0.6);
    let shell =
        Projectile { target, direction: DVec3::NEG_X, speed: 1600.0, mass: 8.0, radius: 0.06 };
    let scenario = crumpling(Shape::Sedan, &[Action::Projectile(shell)]);
    let run_for = |duration: f64| Crashed::of(&Scenario { duration, ..scenario.clone() });
    let runs = [run_for(0.2), run_for(0.3)];
    let [early, late] = runs.each_ref().map(|run| run.simulation.frame().balls[0].center.x);

    // The shell sweeps 0.0113 m² of 0.08 m of body, 1.64 m of frame and 0.08 m of body. Poncelet's law,
    // with limits of 152 and 250 m/s and densities of 216 and 288 kg/m³, leaves it 1104 m/s.
    let speed = f64::from(early - late) / 0.1;
    assert!((speed - 1104.0).abs() < 5.0, "{speed}");
    let crush = figure(&runs[1], CrashFigure::DynamicCrush);
    assert!(0.01 < crush && crush < 0.5, "{crush}");
}

#[test]
fn a_bullet_leaves_a_hole_where_it_meets_a_door_and_none_in_a_window() {
    let holes_from = |point: DVec3| {
        let shot = WeaponForce::PISTOL.aimed(Shot { point, direction: DVec3::NEG_X });
        let crashed = Crashed::of(&Scenario { duration: 0.2, ..crumpling(Shape::Sedan, &[shot]) });
        crashed.simulation.frame().dents.unwrap().holes()
    };
    // The aim is inside the car, whose side is at 0.9 m.
    let [hole] = holes_from(dvec3(0.2, 0.3, 0.8))[..] else { panic!() };
    assert!(hole.point.distance(dvec3(0.9, 0.3, 0.8)) < 1e-3 && hole.normal.x > 0.999, "{hole:?}");
    assert!(holes_from(dvec3(0.78, -0.1, 1.12)).is_empty());
}

#[test]
fn a_pebble_that_lands_during_a_crash_is_not_blamed_for_it() {
    let pebble = Projectile {
        target: dvec3(0.0, -0.5, 1.3),
        direction: DVec3::NEG_Z,
        speed: 30.0,
        mass: 0.002,
        radius: 0.01,
    };
    let mut scenario = sedan_into(CrashKind::Front, 30.0);
    scenario.forces.push(Force::new(0.12, Action::Projectile(pebble)));
    let effects = Crashed::of(&scenario).simulation.frame().effects;
    assert!(effects[0].damage > 0.0 && effects[1].damage == 0.0);
    assert_eq!(effects[1].reach, blastlab_runtime::Reach::Bonds);
}

#[test]
fn crashes_in_a_row_are_told_apart_and_each_has_its_own_crush() {
    let crashes =
        [(CrashKind::Front, 40.0), (CrashKind::Front, 40.0), (CrashKind::SideRight, 25.0)];
    let crashed = Crashed::of(&crumpling(
        Shape::Sedan,
        &crashes.map(|(kind, speed)| crash(kind, speed, 0.0)),
    ));
    let impacts = impacts_in(&crashed.history);
    let found = Vec::from_iter(
        impacts.iter().map(|impact| (impact.speed.round(), impact.location().unwrap())),
    );
    assert_eq!(
        found,
        [(40.0, Location::Front), (40.0, Location::Front), (25.0, Location::RightCenter)]
    );
    // Two crashes at 40 bring the energy of one at 56.6.
    let both: f64 = impacts[..2]
        .iter()
        .map(|impact| impact.figures.as_ref().unwrap().get(CrashFigure::Crush).unwrap())
        .sum();
    let one = figure(&Crashed::of(&sedan_into(CrashKind::Front, 56.6)), CrashFigure::Crush);
    assert!((both / one - 1.0).abs() < 0.1, "{both} {one}");
}

#[test]
fn the_run_up_to_a_crash_that_follows_closely_is_in_no_impacts_figures() {
    let mut scenario =
        crumpling(Shape::Sedan, &[56.0, 30.0].map(|speed| crash(CrashKind::Front, speed, 0.0)));
    scenario.forces[1].time = 0.5;
    scenario.duration = 0.8;
    let impacts = impacts_in(&Crashed::of(&scenario).history);
    let peaks = Vec::from_iter(
        impacts
            .iter()
            .map(|impact| impact.figures.as_ref().unwrap().get(CrashFigure::PeakG).unwrap()),
    );
    assert!(peaks.len() == 2 && peaks.iter().all(|peak| (20.0..50.0).contains(peak)), "{peaks:?}");
}

#[test]
fn a_rollover_goes_over_the_roof_with_either_body() {
    for body in BodyKind::ALL {
        let mut scenario = Scenario { duration: 2.0, ..sedan_into(CrashKind::Rollover, 48.0) };
        scenario.family_mut().body = body;
        let mut simulation = Simulation::new(&scenario, &library(), &Default::default()).unwrap();
        let mut lowest = 1.0_f64;
        while !simulation.is_finished() {
            simulation.step();
            lowest = lowest.min(simulation.frame().poses[0].turn_to_world(DVec3::Z).z);
        }
        let sections = *simulation.totals().sections().unwrap();
        let has_struck_its_roof =
            Location::Top.cells().any(|cell| sections.get(Channel::Collision, cell) > 0.0);
        assert!(
            lowest < -0.5 && (has_struck_its_roof || body.is_fracturing()),
            "{body:?} {lowest}"
        );
    }
}

#[test]
#[ignore = "a long sweep"]
fn every_crash_is_located_where_it_hit_and_more_speed_does_more_damage() {
    const SPEEDS: [f64; 6] = [15.0, 35.0, 56.0, 80.0, 100.0, 120.0];
    let kinds = [
        (CrashKind::Front, Location::Front),
        (CrashKind::FrontLeft, Location::FrontLeft),
        (CrashKind::FrontRight, Location::FrontRight),
        (CrashKind::Pole, Location::FrontCenter),
        (CrashKind::SideLeft, Location::LeftCenter),
        (CrashKind::SideRight, Location::RightCenter),
        (CrashKind::Rear, Location::Rear),
        (CrashKind::Roof, Location::Top),
    ];
    let cases =
        Vec::from_iter(VEHICLES.into_iter().flat_map(|shape| kinds.map(|kind| (shape, kind))));
    let misses = cases.par_iter().flat_map_iter(|&(shape, (kind, location))| {
        let runs = SPEEDS.map(|speed| Crashed::of(&crumpling(shape, &[crash(kind, speed, 0.0)])));
        let damage = runs.each_ref().map(|run| run.end().overall_damage());
        assert!(damage.is_sorted(), "{shape:?} {kind:?} {damage:?}");
        if kind == CrashKind::Front {
            let bands = damage.map(|damage| SeverityBands::default().severity_of(damage));
            assert_eq!(
                bands[..3],
                [Severity::Minor, Severity::Moderate, Severity::Severe],
                "{shape:?}"
            );
        }
        let found = runs.map(|run| run.location()).into_iter().zip(SPEEDS);
        found
            .filter(move |&(found, _)| found != Some(location))
            .map(move |miss| (shape, kind, miss))
    });
    let misses: Vec<_> = misses.collect();
    assert!(100 * misses.len() <= 3 * cases.len() * SPEEDS.len(), "{misses:?}");
}

#[test]
#[ignore = "a long sweep"]
fn a_body_that_is_stronger_throughout_never_rates_worse() {
    let cases = [
        (Shape::Sedan, CrashKind::Front),
        (Shape::Van, CrashKind::Pole),
        (Shape::Pickup, CrashKind::SideLeft),
        (Shape::Sedan, CrashKind::Roof),
    ];
    cases.into_par_iter().for_each(|(shape, kind)| {
        let damage = [0.1, 0.25, 0.5, 1.0, 1.05, 2.0, 4.0, 16.0, 64.0].map(|times| {
            let mut library = library();
            for material in &mut library.materials {
                material.health *= times;
            }
            let sections = Crashed::with(&crumpling(shape, &[crash(kind, 50.0, 0.0)]), &library)
                .end()
                .sections;
            Cell::all().map(|cell| sections.get(Channel::Beam, cell)).sum::<f64>()
        });
        assert!(damage.is_sorted_by(|a, b| a >= b), "{shape:?} {kind:?} {damage:?}");
    });
}

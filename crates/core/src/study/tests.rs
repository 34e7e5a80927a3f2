//! Searches, the standing verdict and the ledger, checked against values that can be worked out by hand.

use std::sync::Arc;

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Progress, Shape};
use blastlab_runtime::{Arithmetic, Fate, LedgerEntry, Source, Stand, Stress, Tick};

use super::*;
use crate::{
    document::{Action, Configuration, Expectation, Force, WeaponForce, Wind},
    material::{Material, Property, RuleSet},
    project::Samples,
    sim::{Setup, Simulation},
    solver::{PropertySearch, SearchResult, SearchSpan},
};

fn sample(name: &str, rules: RuleSet) -> Case {
    Case {
        name: name.to_owned(),
        scenario: Samples::scenario(name).unwrap().content,
        library: Samples::library().unwrap().content.into(),
        configuration: Configuration { rules, ..Configuration::default() },
    }
}

/// Sets the property of every material.
fn set(case: &mut Case, property: Property, value: f32) {
    for material in &mut Arc::make_mut(&mut case.library).materials {
        material.set(property, value);
    }
}

fn run(case: &Case) -> Outcome {
    let mut trials = Experiment::of(case, &[]).run(&Runner::new(&Progress::default())).unwrap();
    trials.remove(0).result.unwrap()
}

/// Cover whose every bond gets the whole of each hit, so that the answers can be worked out.
fn even_cover(rules: RuleSet) -> Case {
    let mut case = sample("cover", rules);
    for force in &mut case.scenario.forces {
        let damage = force.action_with(case.configuration.weapons()).damage().unwrap();
        let everywhere =
            WeaponForce::ShockWave { damage, inner_radius: 9.0, outer_radius: 10.0, push: 0.0 };
        force.action = everywhere.anywhere();
    }
    case.scenario.self_weight = false;
    case
}

fn search(case: &Case, property: Property, seeds: u32) -> SearchResult {
    let progress = Progress::default();
    let materials = case.scenario.materials_in(&case.library);
    let span = SearchSpan::usual(property, &case.library.materials[materials[0]]);
    PropertySearch::new(case, materials, seeds, &Runner::new(&progress))
        .search_one(span, true)
        .unwrap()
}

/// Each range that was found must lie just inside the expected one, within the search's resolution.
#[track_caller]
fn assert_ranges(found: &SearchResult, expected: &[[f32; 2]]) {
    let is_just_inside = |([low, high], [from, to]): (&[f32; 2], &[f32; 2])| {
        (*from..=from * 1.006).contains(low) && (to / 1.006..=*to).contains(high)
    };
    assert!(
        found.ranges().len() == expected.len()
            && found.ranges().iter().zip(expected).all(is_just_inside),
        "{:?}",
        found.ranges()
    );
}

#[test]
#[ignore = "a long sweep"]
fn the_search_finds_the_health_that_outlasts_two_capped_hits_but_not_three() {
    for rules in RuleSet::ALL {
        let mut case = even_cover(rules);
        let found = search(&case, Property::Health, 2);
        assert_ranges(&found, &[[800.0, 1200.0]]);
        set(&mut case, Property::Health, found.suggested_values()[0]);
        assert!(run(&case).passed());
        assert_ranges(&search(&case, Property::MinDamageThreshold, 1), &[[150.0, 400.0]]);
    }
}

#[test]
fn the_search_finds_a_window_between_two_grid_points_and_none_where_there_is_none() {
    let mut case = even_cover(RuleSet::Documented);
    let grenade = case.scenario.forces.pop().unwrap();
    case.scenario.forces = (1..=30)
        .map(|number| Force { time: f64::from(number) / 10.0, ..grenade.clone() })
        .collect();
    case.scenario.expectations = vec![
        Expectation::StandsUntil { time: 2.95 },
        Expectation::Pieces { time: 3.0, min: 2, max: 9999 },
    ];
    assert_ranges(&search(&case, Property::Health, 1), &[[29.0 * 400.0, 30.0 * 400.0]]);
    case.scenario.expectations.push(Expectation::StandsUntil { time: 3.0 });
    assert_ranges(&search(&case, Property::Health, 1), &[]);
}

#[test]
fn a_map_passes_where_health_is_between_two_and_three_times_the_cap() {
    let case = even_cover(RuleSet::Documented);
    let progress = Progress::default();
    let runner = Runner::new(&progress);
    let search = PropertySearch::new(&case, case.scenario.materials_in(&case.library), 1, &runner);
    let health_span = SearchSpan { property: Property::Health, low: 310.0, high: 4000.0 };
    let cap_span = SearchSpan { property: Property::MaxDamageThreshold, low: 200.0, high: 2000.0 };
    let map = search.map_two([health_span, cap_span]).unwrap();

    let [healths, caps] = &map.values;
    let ratios = caps.iter().flat_map(|cap| healths.iter().map(move |health| health / cap));
    for (ratio, miss) in ratios.zip(&map.misses) {
        assert_eq!(miss.is_none(), ratio > 2.0 && ratio <= 3.0, "{ratio}");
    }
}

fn stand_of(case: &Case) -> Stand {
    crate::sim::stand_of(
        Arc::new(case.scenario.build_asset(&Progress::default()).unwrap()),
        case.setup().unwrap().at_rest(crate::document::LONGEST_RUN),
        &Progress::default(),
    )
}

/// The wall sample with another shape and no forces, ten minutes long.
fn long_run_of(shape: Shape, rules: RuleSet, thresholds: [f32; 2], divider: f32) -> Case {
    let [minimum, maximum] = thresholds;
    let mut case = sample("wall", rules);
    let built_in = BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, 60));
    case.scenario.family_mut().set_shape(built_in, &case.library);
    case.scenario.forces.clear();
    case.scenario.duration = 600.0;
    set(&mut case, Property::MinDamageThreshold, minimum);
    set(&mut case, Property::MaxDamageThreshold, maximum);
    set(&mut case, Property::ForceDivider, divider);
    case
}

fn in_a_gale(mut case: Case) -> Case {
    let gale = Wind { direction: glam::DVec3::Y, speed: 90.0, duration: 30.0 };
    case.scenario.forces.push(Force::new(2.0, Action::Wind(gale)));
    case
}

#[test]
fn the_verdict_is_what_long_runs_show_and_what_it_demands_makes_the_asset_stand() {
    use RuleSet::{Documented, O3de};

    for mut case in [
        long_run_of(Shape::Tower, Documented, [10.0, 3.0], 1.0),
        in_a_gale(long_run_of(Shape::Wall, Documented, [250.0, 4.0], 1.0)),
        in_a_gale(long_run_of(Shape::Bridge, Documented, [0.0, 2.0], 1.0)),
        long_run_of(Shape::Tower, O3de, [0.0, 1.0], 2.5),
        in_a_gale(long_run_of(Shape::Bridge, O3de, [0.0, 1.0], 3.0)),
    ] {
        let rules = case.rules();
        let name = format!("{} under {rules:?}", case.scenario.family().asset.name());
        let asset = Arc::new(case.scenario.build_asset(&Progress::default()).unwrap());
        let frame_at_first_break = |setup: Setup| {
            let mut simulation = Simulation::start(asset.clone(), setup);
            while !simulation.is_finished() && simulation.totals().bonds_broken == 0 {
                simulation.step();
            }
            simulation.frame()
        };

        let stand = stand_of(&case);
        let frame = frame_at_first_break(case.setup().unwrap());
        let Fate::Fails { time } = stand.fate else { panic!("{name}: {stand:?}") };
        assert_eq!(Tick::nearest(time), Tick::nearest(frame.totals.time), "{name}");
        assert_eq!(frame.health[stand.weakest.unwrap().index()], 0.0, "{name}");

        // Just above what the verdict says is needed.
        let needed = 1.01 * stand.demands.iter().copied().fold(0.0, f64::max) as f32;
        for material in &mut Arc::make_mut(&mut case.library).materials {
            match rules {
                Documented => material.min_damage_threshold = needed,
                O3de => material.force_divider = needed / material.health,
            }
        }
        assert!(stand_of(&case).holds(), "{name}");
        assert_eq!(frame_at_first_break(case.setup().unwrap()).totals.mean_health, 1.0, "{name}");
    }
}

#[test]
fn an_asset_stands_up_to_its_margin_and_no_further() {
    for rules in RuleSet::ALL {
        let mut case = sample("cover", rules);
        case.scenario.forces.clear();
        case.scenario.duration = 30.0;
        set(&mut case, Property::ForceDivider, 5.0);
        case.configuration.stress_solver_iterations = 20_000;

        let Stand { fate: Fate::Stands { .. }, margin, .. } = stand_of(&case) else {
            panic!("{rules:?}")
        };
        let harmed = [0.99, 1.01].map(|share| {
            let mut case = case.clone();
            case.scenario.family_mut().parts[0].density *= margin * share;
            run(&case).end().mean_health < 1.0
        });
        assert_eq!(harmed, [false, true], "{rules:?}");
    }
}

#[test]
fn the_ledger_accounts_for_every_break_and_does_not_change_the_run() {
    for rules in RuleSet::ALL {
        let mut case = sample("wall", rules);
        let wall = BuiltIn::new(Shape::Wall, Fracture::new(Pattern::Voronoi, 80));
        case.scenario.family_mut().set_shape(wall, &case.library);
        case.scenario.duration = 3.0;
        set(&mut case, Property::ForceDivider, if rules == RuleSet::O3de { 3.0 } else { 0.08 });

        let plain = run(&case);
        let setup = case.setup().unwrap();
        let mut simulation = Simulation::start(plain.asset.clone(), setup.clone()).with_ledger();
        let mut entries: Vec<LedgerEntry> = Vec::new();
        while !simulation.is_finished() {
            simulation.step();
            entries.extend(simulation.frame().entries);
        }

        assert_eq!(simulation.hash(), plain.latest().hash);
        let breaks = entries.iter().filter(|entry| entry.after == 0.0).count();
        assert_eq!(breaks, plain.end().bonds_broken);
        for source in [Source::Projectile, Source::ShockWave] {
            let mut causes = entries.iter().map(|entry| &entry.cause);
            assert!(causes.any(|cause| cause.source == source && cause.force.is_some()));
        }
        let material = setup.materials().next().unwrap();
        for entry in &entries {
            assert_adds_up(entry, material);
        }
    }
}

#[track_caller]
fn assert_adds_up(entry: &LedgerEntry, material: &Material) {
    match entry.arithmetic {
        Arithmetic::Hit { taken, .. } | Arithmetic::GatedHit { taken, .. } => {
            assert_eq!(entry.after, (entry.before - taken).max(0.0));
        }
        Arithmetic::Stress(Stress {
            linear,
            angular,
            bond_count: connected,
            delivered,
            stress,
            ..
        }) => {
            let force = linear + f64::from(material.stress_angular_factor) * angular;
            let expected =
                force * delivered / (f64::from(material.force_divider) * f64::from(connected));
            assert!((stress - expected).abs() <= 1e-9 * expected, "{entry:?}");
            assert_eq!(entry.after == 0.0, stress > entry.before, "{entry:?}");
        }
        _ => {}
    }
}

#[test]
fn an_entry_reads_as_its_arithmetic() {
    let material = Samples::library().unwrap().content.by_name("Cover").unwrap().clone();
    let text = |arithmetic, after| {
        explain_entry(
            &LedgerEntry {
                bond: blastlab_runtime::BondId::at(0),
                cause: Source::Debris.into(),
                share: 1.0,
                arithmetic,
                before: 600.0,
                after,
            },
            &material,
        )
    };
    assert_eq!(
        text(Arithmetic::Hit { damage: 300.0, falloff: 0.5, amount: 150.0, taken: 0.0 }, 600.0),
        "300 × falloff 0.5 = 150, not above the minimum of 200: ignored"
    );
    assert_eq!(
        text(
            Arithmetic::GatedHit { damage: 2500.0, passed: 400.0, falloff: 0.5, taken: 200.0 },
            400.0
        ),
        "2500, capped at the maximum of 400, then × falloff 0.5: takes 200"
    );
    let stress = Stress {
        linear: 1e5,
        angular: 2e5,
        is_direct: false,
        bond_count: 4,
        delivered: 1.0,
        stress: 750.0,
    };
    assert_eq!(
        text(Arithmetic::Stress(stress), 0.0),
        "Impulse (1 × 100000 + 0.1 × 200000) / (divider 40 × 4 bonds) = 750, above its health of 600"
    );
}

use std::sync::Arc;

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Progress, Shape};

use super::*;
use crate::{
    document::{Action, Configuration, Expectation, Force, RuleSet, Wind},
    material::Property,
    project::Samples,
    sim::{Arithmetic, Fate, LedgerEntry, Setup, Simulation, Source, Stand, Tick},
};

fn sample(name: &str, rules: RuleSet) -> Case {
    let (scenario, library) =
        (Samples::scenario(name).unwrap().content, Samples::library().unwrap().content.into());
    Case {
        name: name.to_owned(),
        scenario,
        library,
        configuration: Configuration { rules, ..Configuration::default() },
    }
}

fn set(case: &mut Case, property: Property, value: f32) {
    Arc::make_mut(&mut case.library).materials.iter_mut().for_each(|it| it.set(property, value));
}

fn run(case: &Case) -> Outcome {
    Experiment::of(case, &[])
        .run(&Runner::new(&Progress::default()))
        .unwrap()
        .remove(0)
        .result
        .unwrap()
}

/// Cover whose every bond gets the whole of each hit, so that the answers can be worked out.
fn even_cover(rules: RuleSet) -> Case {
    let mut case = sample("cover", rules);
    for force in &mut case.scenario.forces {
        force.action = force.action_with(case.configuration.weapons());
        let Action::ShockWave(wave) = &mut force.action else { panic!() };
        (wave.inner_radius, wave.outer_radius) = (9.0, 10.0);
    }
    case.scenario.self_weight = false;
    case
}

fn search(case: &Case, property: Property, seeds: u32) -> Found {
    let progress = Progress::default();
    let materials = case.scenario.materials_in(&case.library);
    let span = Span::usual(property, &case.library.materials[materials[0]]);
    Search::new(case, materials, seeds, &progress).along(span, true).unwrap()
}

#[track_caller]
fn assert_ranges(found: &Found, expected: &[[f32; 2]]) {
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
        set(&mut case, Property::Health, found.choices()[0]);
        assert!(run(&case).passed());
        assert_ranges(&search(&case, Property::MinDamageThreshold, 1), &[[150.0, 400.0]]);
    }
}

#[test]
fn the_search_finds_a_window_between_two_grid_points_and_none_where_there_is_none() {
    let mut case = even_cover(RuleSet::Documented);
    let grenade = case.scenario.forces.pop().unwrap();
    case.scenario.forces =
        (1..=30).map(|it| Force { time: f64::from(it) / 10.0, ..grenade.clone() }).collect();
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
    let (case, progress) = (even_cover(RuleSet::Documented), Progress::default());
    let search = Search::new(&case, case.scenario.materials_in(&case.library), 1, &progress);
    let spans = [(Property::Health, 310.0, 4000.0), (Property::MaxDamageThreshold, 200.0, 2000.0)];
    let map =
        search.across(spans.map(|(property, low, high)| Span { property, low, high })).unwrap();
    let ratios =
        map.values[1].iter().flat_map(|cap| map.values[0].iter().map(move |health| health / cap));
    assert!(
        ratios
            .zip(&map.misses)
            .all(|(ratio, miss)| miss.is_none() == (ratio > 2.0 && ratio <= 3.0))
    );
}

fn stand_of(case: &Case) -> Stand {
    crate::sim::stand_of(
        Arc::new(case.scenario.build_asset(&Progress::default()).unwrap()),
        case.setup().unwrap().at_rest(crate::document::LONGEST_RUN),
        &Progress::default(),
    )
}

#[test]
fn the_verdict_is_what_long_runs_show_and_what_it_demands_makes_the_asset_stand() {
    let gale = Force::new(
        2.0,
        Action::Wind(Wind { direction: glam::DVec3::Y, speed: 90.0, duration: 30.0 }),
    );
    let (documented, o3de) = (RuleSet::Documented, RuleSet::O3de);
    for (shape, rules, min, max, divider, wind) in [
        (Shape::Tower, documented, 10.0, 3.0, 1.0, false),
        (Shape::Wall, documented, 250.0, 4.0, 1.0, true),
        (Shape::Bridge, documented, 0.0, 2.0, 1.0, true),
        (Shape::Tower, o3de, 0.0, 1.0, 2.5, false),
        (Shape::Bridge, o3de, 0.0, 1.0, 3.0, true),
    ] {
        let mut case = sample("wall", rules);
        case.scenario
            .family
            .set_shape(BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, 60)), &case.library);
        (case.scenario.forces, case.scenario.duration) =
            (wind.then(|| gale.clone()).into_iter().collect(), 600.0);
        set(&mut case, Property::MinDamageThreshold, min);
        set(&mut case, Property::MaxDamageThreshold, max);
        set(&mut case, Property::ForceDivider, divider);
        let asset = Arc::new(case.scenario.build_asset(&Progress::default()).unwrap());
        let first_break = |setup: Setup| {
            let mut simulation = Simulation::start(asset.clone(), setup);
            while !simulation.is_finished() && simulation.totals().bonds_broken == 0 {
                simulation.step();
            }
            simulation.frame()
        };

        let (stand, frame) = (stand_of(&case), first_break(case.setup().unwrap()));
        let Fate::Fails { time } = stand.fate else { panic!("{shape:?} {stand:?}") };
        assert_eq!(
            (Tick::nearest(time), frame.health[stand.weakest.unwrap().index()]),
            (Tick::nearest(frame.totals.time), 0.0),
            "{shape:?}"
        );

        // Just above what the verdict says is needed.
        let needed = 1.01 * stand.demands.iter().copied().fold(0.0, f64::max) as f32;
        for material in &mut Arc::make_mut(&mut case.library).materials {
            match rules {
                RuleSet::Documented => material.min_damage_threshold = needed,
                RuleSet::O3de => material.force_divider = needed / material.health,
            }
        }
        assert!(stand_of(&case).holds(), "{shape:?}");
        assert_eq!(first_break(case.setup().unwrap()).totals.mean_health, 1.0, "{shape:?}");
    }
}

#[test]
fn an_asset_stands_up_to_its_margin_and_no_further() {
    for rules in RuleSet::ALL {
        let mut case = sample("cover", rules);
        (case.scenario.forces, case.scenario.duration) = (Vec::new(), 30.0);

        set(&mut case, Property::ForceDivider, 5.0);
        case.configuration.stress_solver_iterations = 20_000;
        let Stand { fate: Fate::Stands { .. }, margin, .. } = stand_of(&case) else {
            panic!("{rules:?}")
        };
        let harmed = [0.99, 1.01].map(|share| {
            let mut case = case.clone();
            case.scenario.family.parts[0].density *= margin * share;
            run(&case).end().mean_health < 1.0
        });
        assert_eq!(harmed, [false, true], "{rules:?}");
    }
}

#[test]
fn the_ledger_accounts_for_every_break_and_does_not_change_the_run() {
    for rules in RuleSet::ALL {
        let mut case = sample("wall", rules);
        case.scenario.family.set_shape(
            BuiltIn::new(Shape::Wall, Fracture::new(Pattern::Voronoi, 80)),
            &case.library,
        );
        case.scenario.duration = 3.0;
        set(&mut case, Property::ForceDivider, if rules == RuleSet::O3de { 3.0 } else { 0.08 });
        let (plain, setup) = (run(&case), case.setup().unwrap());
        let mut simulation = Simulation::start(plain.asset.clone(), setup.clone()).with_ledger();
        let mut entries: Vec<LedgerEntry> = Vec::new();
        while !simulation.is_finished() {
            simulation.step();
            entries.extend(simulation.frame().entries);
        }
        assert_eq!(simulation.hash(), plain.latest().hash);
        assert_eq!(entries.iter().filter(|it| it.after == 0.0).count(), plain.end().bonds_broken);
        assert!([Source::Projectile, Source::ShockWave].iter().all(|&source| {
            entries.iter().any(|it| it.cause.source == source && it.cause.force.is_some())
        }));
        let material = setup.materials().next().unwrap();
        for entry in &entries {
            match entry.arithmetic {
                Arithmetic::Hit { taken, .. } | Arithmetic::GatedHit { taken, .. } => {
                    assert_eq!(entry.after, (entry.before - taken).max(0.0))
                }
                Arithmetic::Stress(it) => {
                    let force = it.linear + f64::from(material.stress_angular_factor) * it.angular;
                    let expected = force * it.delivered
                        / (f64::from(material.force_divider) * f64::from(it.connected));
                    assert!(
                        (it.stress - expected).abs() <= 1e-9 * expected
                            && (entry.after == 0.0) == (it.stress > entry.before),
                        "{entry:?}"
                    );
                }
                _ => {}
            }
        }
    }
}

#[test]
fn an_entry_reads_as_its_arithmetic() {
    let material = Samples::library().unwrap().content.by_name("Cover").unwrap().clone();
    let text = |arithmetic, after| {
        explain(
            &LedgerEntry {
                bond: blastlab_geometry::BondId::at(0),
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
    let stress = crate::sim::Stress {
        linear: 1e5,
        angular: 2e5,
        is_direct: false,
        connected: 4,
        delivered: 1.0,
        stress: 750.0,
    };
    assert_eq!(
        text(Arithmetic::Stress(stress), 0.0),
        "Impulse (1 × 100000 + 0.1 × 200000) / (divider 40 × 4 bonds) = 750, above its health of 600"
    );
}

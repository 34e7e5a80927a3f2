//! The debris budget, muted forces and spent projectiles.

use std::ops::ControlFlow;

use super::*;
use crate::{
    document::{Configuration, Projectile},
    project::Samples,
    sim::{Keep, Recording},
};

fn recorded(asset: Asset, setup: Setup) -> Recording {
    Recording::run(asset.into(), setup, Keep::Every, |_| ControlFlow::<()>::Continue(())).0
}

/// Four cubes, which part into three pieces, in tick 3.
fn broken_beam(debris: DebrisBudget) -> Cubes {
    let cut = |x: f64| {
        let center = ALOFT + DVec3::X * x;
        Action::ShockWave(ShockWave {
            center,
            damage: 1e4,
            inner_radius: 0.1,
            outer_radius: 0.2,
            push: 0.0,
        })
    };
    let beam = Cubes { debris, ..Cubes::cantilever(4, material(100.0, 0.0, 1e6)) };
    beam.with(3, cut(0.5)).with(3, cut(2.5))
}

fn shown_at(run: &Recording, tick: u32) -> Vec<bool> {
    run.asset.support_ids().map(|chunk| run.frame(Tick(tick)).shows(chunk)).collect()
}

#[test]
fn each_limit_fades_the_pieces_that_break_it() {
    let off = DebrisBudget::default();
    // Of the four cubes the first stays, the next two fall as one of side 1.26 m, and the last falls alone.
    for (debris, moving, shown) in [
        (off, [2, 2], [true; 4]),
        (DebrisBudget { most_moving: Some(2), ..off }, [2, 2], [true; 4]),
        (DebrisBudget { most_moving: Some(1), ..off }, [1, 1], [true, true, true, false]),
        (DebrisBudget { smallest: Some(0.99), ..off }, [2, 2], [true; 4]),
        (DebrisBudget { smallest: Some(1.2), ..off }, [1, 1], [true, true, true, false]),
        (DebrisBudget { smallest: Some(1.3), ..off }, [0, 0], [true, false, false, false]),
        (DebrisBudget { lifetime: Some(0.5), ..off }, [2, 0], [true, false, false, false]),
    ] {
        let beam = broken_beam(debris);
        let run = recorded(beam.asset(), beam.setup(60));
        assert_eq!(
            [2, 32, 33].map(|tick| run.history[tick].pieces_moving),
            [0, moving[0], moving[1]],
            "{debris:?}"
        );
        assert_eq!(
            (shown_at(&run, 10), shown_at(&run, 60)),
            (vec![true; 4], shown.to_vec()),
            "{debris:?}"
        );
        assert_eq!((run.history[60].pieces, run.history[60].mass_loose), (3, 0.75));
    }
}

#[test]
fn a_later_hit_finds_nothing_of_a_piece_that_has_faded() {
    for (lifetime, broken) in [(Some(0.1), 3), (None, 4)] {
        let beam =
            broken_beam(DebrisBudget { lifetime, ..Default::default() }).with(15, everywhere(1e4));
        assert_eq!(beam.run(20).totals().bonds_broken, broken);
    }
}

#[test]
fn the_cap_holds_in_every_tick_of_the_samples_and_spares_a_vehicles_body() {
    let library = Samples::library().unwrap().content;
    for (name, rules) in
        [("wall", RuleSet::Documented), ("wall", RuleSet::O3de), ("car-rear", RuleSet::Documented)]
    {
        let mut scenario = Samples::scenario(name).unwrap().content;
        scenario.duration = 2.0;
        scenario.family_mut().body = BodyKind::Fracturing;
        scenario.debris =
            DebrisBudget { most_moving: Some(4), smallest: None, lifetime: Some(0.3) };
        let setup = Setup::new(&scenario, &library, &Configuration { rules, ..Default::default() });
        let run = recorded(scenario.build_asset(&Default::default()).unwrap(), setup.unwrap());
        assert!(
            run.latest().totals.pieces > 4 && run.most_moving() == 4,
            "{name}: {}",
            run.most_moving()
        );
        assert!(name == "wall" || run.latest().sizes[0] == 1.0);
    }
}

#[test]
fn a_muted_force_is_as_good_as_none() {
    let whole = broken_beam(DebrisBudget::default());
    let (mut muted, mut without) = (whole.clone(), whole.clone());
    muted.forces[0].muted = true;
    without.forces.remove(0);
    assert_eq!(muted.run(10).hash(), without.run(10).hash());
    assert_ne!(muted.run(10).hash(), whole.run(10).hash());
}

#[test]
fn spent_bullets_are_cleared_away_and_every_one_arrives() {
    let bullet = |shot: u32| {
        let target = dvec3(f64::from(shot) / 100.0 - 0.3, -0.5, 0.3);
        Action::Projectile(Projectile {
            target,
            direction: DVec3::Y,
            speed: 300.0,
            mass: 0.01,
            radius: 0.004,
        })
    };
    let post = Cubes::stack(2, material(1e6, 0.0, 1e6));
    let frame =
        (0..60).fold(post, |post, shot| post.with(5 + 4 * shot, bullet(shot))).run(260).frame();
    assert!((16..25).contains(&frame.balls.len()), "{}", frame.balls.len());
    assert!(frame.effects.iter().all(|effect| effect.reach == blastlab_runtime::Reach::Bonds));
}

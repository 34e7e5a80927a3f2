//! The runtime as a host other than Blastlab's simulation uses it. The rules themselves are tested
//! with real physics in `blastlab-core`.

use std::sync::Arc;

use glam::{DVec3, UVec3, Vec3, dvec3, uvec3};

use crate::*;

const WEIGHTLESS: Settings = Settings {
    gravity: GRAVITY,
    self_weight: false,
    iteration_cap: 180,
    debris: DebrisBudget { most_moving: None, smallest: None, lifetime: None },
};

/// Cubes of 1 m and 1000 kg, whose bonds have no upper threshold.
fn block(counts: UVec3, health: f32, settings: Settings) -> Destructible {
    let material =
        BondMaterial { health, max_damage_threshold: f32::MAX, ..BondMaterial::default() };
    let asset =
        CubeLattice { counts, side: 1.0 }.into_asset(PartMaterial { material, density: 1000.0 });
    Destructible::new(Arc::new(asset), settings)
}

/// A blast that reaches only a bond at `height` on the Z axis, and breaks any bond of these tests.
fn cut_at(height: f64) -> Hit {
    let center = DVec3::Z * height;
    Hit::ShockWave(ShockWave {
        center,
        damage: 1e6,
        inner_radius: 0.1,
        outer_radius: 0.1,
        push: 0.0,
    })
}

fn splits(events: Vec<Event>) -> Vec<Split> {
    let split_in = |event| if let Event::Split(split) = event { Some(split) } else { None };
    events.into_iter().filter_map(split_in).collect()
}

/// A host with one awake body for each pose. It panics if it is asked about any other piece.
struct Poses(Vec<Pose>);

impl PieceBodies for Poses {
    fn motion(&self, piece: PieceId) -> Motion {
        Motion { pose: self.0[piece.index()], ..Motion::default() }
    }

    fn is_awake(&self, piece: PieceId) -> bool {
        assert!(piece.index() < self.0.len());
        true
    }
}

#[test]
fn hits_may_follow_each_other_before_the_host_has_made_any_new_body() {
    let mut column = block(uvec3(1, 1, 5), 1.0, WEIGHTLESS);
    let raised = Poses(vec![Pose { translation: Vec3::Z * 10.0, ..Pose::default() }]);
    column.hit(&cut_at(13.0), ForceId::at(0), &raised);
    // This bond is in the piece that the first hit made, which has only its parent's pose to go by.
    column.hit(&cut_at(14.0), ForceId::at(1), &raised);

    let [first, second] = &splits(column.take_events())[..] else {
        panic!("two splits are expected")
    };
    // Each event has the state of its own moment: two cubes came off, and then parted.
    assert_eq!(first.children[0].chunks, [3, 4].map(ChunkId::at));
    assert_eq!((first.children[0].mass.mass, first.parent_is_fixed), (2000.0, true));
    assert_eq!((second.parent, second.parent_mass.mass), (first.children[0].id, 1000.0));
}

#[test]
fn a_piece_that_loses_its_last_anchor_is_reported_although_nothing_came_off() {
    let mut column = block(uvec3(1, 1, 2), 1.0, WEIGHTLESS);
    column.hit(&cut_at(0.0), ForceId::at(0), &AtRest);

    let [split] = &splits(column.take_events())[..] else { panic!("one split is expected") };
    assert!(split.children.is_empty() && !split.parent_is_fixed);
    assert_eq!(column.instance().pieces().loose_share(), 1.0);
}

#[test]
fn any_number_serves_as_a_tag_and_comes_back_with_the_break() {
    let tag = ForceId::at(4_000_000_000);
    let mut column = block(uvec3(1, 1, 2), 1.0, WEIGHTLESS);
    column.hit(&cut_at(1.0), tag, &AtRest);

    assert!(matches!(column.take_events()[0], Event::Broke { force, .. } if force == Some(tag)));
    assert!(column.instance().bonds().effects().is_empty());
}

#[test]
fn the_host_is_never_asked_about_a_retired_piece() {
    let debris = DebrisBudget { smallest: Some(1.5), ..DebrisBudget::default() };
    let mut column = block(uvec3(1, 1, 5), 1.0, Settings { debris, ..WEIGHTLESS });
    let only_the_stump = Poses(vec![Pose::default()]);
    column.hit(&cut_at(3.0), ForceId::at(0), &only_the_stump);
    column.enforce_debris_budget(&only_the_stump);
    assert!(
        matches!(column.take_events().last(), Some(Event::Retired { chunks, .. }) if chunks.len() == 2)
    );

    column.begin_tick(Air::new(vec![(ForceId::at(1), DVec3::X)]));
    column.hit(&cut_at(4.0), ForceId::at(2), &only_the_stump);
    column.drag_loose_pieces(&only_the_stump);
    column.enforce_debris_budget(&only_the_stump);
    column.end_tick(&only_the_stump);
    // The stump's bonds wear in the wind, but the retired piece's bond is out of reach.
    assert!(column.instance().bonds().is_intact(BondId::at(4)));
}

#[test]
fn weight_follows_the_gravity_that_the_host_sets() {
    // The anchor bears 3000 kg. In a tick on the Moon that is 3000 × 1.62 / 60 N·s.
    let moon = Settings { gravity: dvec3(0.0, 0.0, -1.62), ..Settings::default() };
    let column = block(uvec3(1, 1, 3), 1e9, moon);
    assert!((column.instance().bonds().loads()[0] - 81.0).abs() < 1e-3);
}

#[test]
fn wind_loads_only_the_cube_that_is_not_sheltered() {
    // Two anchored cubes in a row along the wind show it 1 m²: ½ × 1.225 × 1.2 × 20² = 294 N.
    let mut row = block(uvec3(2, 1, 1), 1e9, WEIGHTLESS);
    row.begin_tick(Air::new(vec![(ForceId::at(0), DVec3::X * 20.0)]));

    let graph = row.instance().graph();
    let anchors = graph.support_ids().flat_map(|chunk| graph.anchors_of(chunk));
    let borne: f32 = anchors.map(|bond| row.instance().bonds().loads()[bond.index()]).sum();
    // The two anchors also pull against each other to balance the moment, which adds a little.
    assert!((294.0..1.2 * 294.0).contains(&(borne * 60.0 + 0.01)), "{}", borne * 60.0);
}

#[test]
fn a_body_gets_back_the_speed_that_a_broken_chunk_did_not_take() {
    // One anchor holds 250 N·s of a blow of 1000 straight down, through the cube's centre.
    let mut cube = block(UVec3::ONE, 250.0, WEIGHTLESS);
    let chunk = ChunkId::at(0);
    let cause = Cause::new(Source::Projectile, ForceId::at(0));
    let report =
        cube.apply_blows([Blow { chunk, point: DVec3::Z, impulse: DVec3::NEG_Z * 1000.0, cause }]);

    let held_share = report.held_share(chunk);
    let collision = Collision {
        bodies: [Some("ball"), None],
        impulse: 1000.0,
        closing_speed: Some(8.0),
        held_share,
    };
    let [through] = &break_through(&[collision])[..] else { panic!("the ball must break through") };
    assert_eq!(through.bodies, ["ball"]);
    assert!((through.share - 0.75).abs() < 1e-6 && (through.speed - 6.0).abs() < 1e-5);
}

#[test]
fn a_collision_that_is_no_strike_gives_back_no_closing_speed() {
    let passed_on =
        Collision { bodies: [Some(1), None], impulse: 8.0, closing_speed: None, held_share: 0.25 };
    let [found] = &break_through(&[passed_on])[..] else { panic!("one group is expected") };
    assert_eq!((found.share, found.speed), (0.75, 0.0));
}

#[test]
#[should_panic = "the support chunks must come before"]
fn a_tree_that_starts_with_its_root_is_refused() {
    let cube = block(UVec3::ONE, 1.0, WEIGHTLESS);
    let support = cube.instance().graph().node(ChunkId::at(0));
    let root = ChunkNode { is_support: false, ..*support };
    BondGraph::new(vec![root, ChunkNode { parent: Some(ChunkId::at(0)), ..*support }], Vec::new());
}

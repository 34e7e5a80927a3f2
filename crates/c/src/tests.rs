//! Calls the interface as C would, on a wall of cubes. The examples in C and C# try exported files.

use std::{ffi::CStr, mem::MaybeUninit, ptr, slice};

use blastlab_runtime::{
    AssetContents, BondMaterial, Bullet, Capsule, CubeLattice, GameAsset, Hit, ImpactSpread, Level,
    PartMaterial, Round, Settings, Shear, Shell, ShockWave, Substance, Transform, Triangle, Weapon,
    glam::{DQuat, DVec3, dvec3, uvec3},
};

use crate::{
    asset::*,
    events::{bl_event_kind::*, *},
    hits::*,
    level::*,
    saves::*,
    status::{bl_status::*, *},
    step::*,
    values::*,
};

/// The middle of the front of the wall, and the way into it.
const FRONT: DVec3 = dvec3(0.0, 1.25, 0.25);
const AHEAD: DVec3 = DVec3::NEG_Z;
/// It frees the cube at `FRONT`, and throws it.
const BLAST: bl_shock_wave = bl_shock_wave {
    center: bl_vec3 { x: 0.0, y: 1.25, z: 0.1 },
    damage: 500.0,
    inner_radius: 0.3,
    outer_radius: 0.4,
    push: 1000.0,
};

/// The result that a call writes. The call must succeed.
fn output<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> bl_status) -> T {
    let mut result = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut result)), BL_OK, "{}", last_error());
    unsafe { result.assume_init() }
}

/// A copy of the list that a call gives as a pointer and a count.
fn list<T: Clone>(
    call: impl FnOnce(Option<&mut MaybeUninit<*const T>>, Option<&mut MaybeUninit<usize>>) -> bl_status,
) -> Vec<T> {
    let mut count = MaybeUninit::uninit();
    let items = output(|items| call(items, Some(&mut count)));
    unsafe { slice::from_raw_parts(items, count.assume_init()) }.to_vec()
}

fn indices(list: bl_indices) -> Vec<u32> {
    unsafe { slice::from_raw_parts(list.items, list.count) }.to_vec()
}

fn last_error() -> String {
    unsafe { CStr::from_ptr(bl_last_error()) }.to_string_lossy().into_owned()
}

/// A weightless wall of 5 by 5 cubes of half a metre, with a cannon.
fn load_wall() -> Box<bl_asset> {
    let material =
        BondMaterial { health: 100.0, max_damage_threshold: 1000.0, ..BondMaterial::default() };
    let cubes = CubeLattice { counts: uvec3(5, 1, 5), side: 0.5 };
    let rules = cubes.into_asset(PartMaterial { material, density: 2000.0 });
    let round = Round::Projectile { speed: 40.0, mass: 8.0, radius: 0.1 };
    let contents = AssetContents {
        weapons: vec![Weapon { name: "Cannon".into(), rate_of_fire: 6.0, round }],
        substances: vec![Substance { name: "Grès".into(), color: [1, 2, 3] }],
        ..AssetContents::bare(rules, Settings { self_weight: false, ..Settings::default() })
    };
    let bytes = GameAsset::new(contents).to_bytes();
    output(|asset| unsafe { bl_asset_load(bytes.as_ptr(), bytes.len(), asset) })
}

/// A level whose object 0 is the wall. Its first events have been taken, and its asset is freed.
fn level_with_wall() -> Box<bl_level> {
    let mut level = output(|level| bl_level_new(level));
    let asset = load_wall();
    let placement = Transform::default().into();
    output(|object| bl_level_add(Some(&mut level), Some(&asset), Some(&placement), object));
    bl_asset_free(Some(asset));
    take_events(&mut level);
    level
}

fn take_events(level: &mut bl_level) -> Vec<bl_event> {
    list(|events, count| bl_level_take_events(Some(level), events, count))
}

fn of_kind(events: &[bl_event], kind: bl_event_kind) -> Vec<bl_event_data> {
    events.iter().filter(|event| event.kind == kind).map(|event| event.data).collect()
}

fn save(level: &mut bl_level) -> Vec<u8> {
    list(|bytes, count| bl_level_save(Some(level), 0, bytes, count))
}

fn mass_loose(level: &mut bl_level) -> f64 {
    output(|share| bl_level_mass_loose(Some(level), 0, share))
}

fn advance(level: &mut bl_level, pieces: &[bl_piece_motion], contacts: &[bl_contact]) -> bl_status {
    unsafe {
        bl_level_advance(
            Some(level),
            1.0 / 60.0,
            pieces.as_ptr(),
            pieces.len(),
            ptr::null(),
            0,
            contacts.as_ptr(),
            contacts.len(),
        )
    }
}

#[test]
fn an_asset_tells_what_it_holds() {
    let asset = load_wall();
    let asset = Some(&*asset);
    let info = output(|info| bl_asset_get_info(asset, info));
    assert_eq!([info.chunk_count, info.weapon_count, info.substance_count], [25, 1, 1]);
    assert!(DVec3::from(info.bounds_max).abs_diff_eq(dvec3(1.25, 2.5, 0.25), 1e-6));

    let index = output(|index| unsafe { bl_asset_find_weapon(asset, c"cannon".as_ptr(), index) });
    let weapon = output(|weapon| bl_asset_get_weapon(asset, index, weapon));
    assert_eq!(unsafe { CStr::from_ptr(weapon.name) }, c"Cannon");
    assert_eq!((weapon.round, weapon.rate_of_fire), (bl_round::BL_ROUND_PROJECTILE, 6.0));

    let substance = output(|substance| bl_asset_get_substance(asset, 0, substance));
    assert_eq!(unsafe { CStr::from_ptr(substance.name) }, c"Grès");
    assert_eq!([substance.red, substance.green, substance.blue], [1, 2, 3]);

    for (is_fixed, top) in [(1, 0.5), (0, 0.495)] {
        let hulls = list(|hulls, count| bl_asset_get_hulls(asset, 0, is_fixed, hulls, count));
        let corners = unsafe { slice::from_raw_parts(hulls[0].corners, hulls[0].corner_count) };
        let highest = corners.iter().map(|corner| corner.y).fold(0.0, f32::max);
        assert!((highest - top).abs() < 1e-5, "{highest}");
    }
}

#[test]
fn each_hit_does_what_it_does_in_rust() {
    // All numbers differ, so that two fields which were swapped would show.
    let (damage, inner_radius, outer_radius, push) = (130.0, 0.3, 1.1, 900.0);
    let (penetration, distance, spread, impulse, blast_damage) = (0.7, 4.0, 9.0, 20.0, 160.0);
    let (center, direction) = (FRONT, dvec3(0.3, 0.1, -1.0));
    let [a, b, c] = [dvec3(-3.0, 1.0, 1.0), dvec3(3.0, 1.1, 1.0), dvec3(0.2, 0.9, -2.0)];

    macro_rules! compare {
        ($function:ident, $c_type:ident, $hit:ident { $($field:ident $(= $value:expr)?),* }) => {{
            $($(let $field = $value;)?)*
            let mut level = level_with_wall();
            let untouched = save(&mut level);
            let hit = $c_type { $($field: $field.into()),* };
            assert_eq!($function(Some(&mut level), 0, Some(&hit)), BL_OK);
            assert_eq!($function(Some(&mut level), 0, None), BL_BAD_POINTER);

            let mut rust = Level::default();
            let wall = rust.add(&load_wall().asset, Transform::default()).unwrap();
            rust.hit(wall, &Hit::$hit($hit { $($field),* })).unwrap();
            assert_ne!(save(&mut level), untouched, stringify!($hit));
            assert_eq!(save(&mut level), rust.save(wall).unwrap(), stringify!($hit));
        }};
    }
    compare!(
        bl_level_hit_shock_wave,
        bl_shock_wave,
        ShockWave { center, damage, inner_radius, outer_radius, push }
    );
    compare!(bl_level_hit_capsule, bl_capsule, Capsule { start = FRONT, end = b, damage, inner_radius, outer_radius });
    compare!(
        bl_level_hit_shear,
        bl_shear,
        Shear { center, direction, damage, inner_radius, outer_radius }
    );
    compare!(bl_level_hit_triangle, bl_triangle, Triangle { a, b, c, damage });
    compare!(
        bl_level_hit_impact_spread,
        bl_impact_spread,
        ImpactSpread { center, damage, inner_radius, outer_radius }
    );
    compare!(bl_level_hit_bullet, bl_bullet, Bullet { point = FRONT, direction, damage, penetration, pellets = 5_u32, spread, distance, impulse });
    compare!(bl_level_hit_shell, bl_shell, Shell { point = FRONT, direction, damage, penetration, distance, blast_damage, inner_radius, outer_radius, push });
}

#[test]
fn a_blast_gives_a_body_joints_and_dust() {
    let mut level = level_with_wall();
    assert_eq!(output(|is_whole| bl_level_is_whole(Some(&mut level), 0, is_whole)), 1);
    assert_eq!(bl_level_hit_shock_wave(Some(&mut level), 0, Some(&BLAST)), BL_OK);
    let events = take_events(&mut level);
    // The events outlast other calls.
    save(&mut level);
    assert_eq!(output(|is_whole| bl_level_is_whole(Some(&mut level), 0, is_whole)), 0);

    let [wall, cube] = of_kind(&events, BL_EVENT_PIECE)[..] else { panic!("two bodies") };
    let (wall, cube) = unsafe { (wall.piece, cube.piece) };
    assert_eq!((wall.is_fixed, wall.chunks.count), (1, 24));
    assert_eq!((cube.is_fixed, cube.mass, indices(cube.chunks)), (0, 250.0, vec![12]));
    assert!(DVec3::from(cube.center).abs_diff_eq(dvec3(0.0, 1.25, 0.0), 1e-9));
    assert!(cube.velocity.z < 0.0);

    let passing = unsafe { of_kind(&events, BL_EVENT_PASSING)[0].passing };
    assert_eq!((passing.piece, indices(passing.through)), (cube.piece, vec![0]));
    let shown = unsafe { of_kind(&events, BL_EVENT_SHOWN)[1].shown };
    assert_eq!((shown.piece, indices(shown.joints)), (cube.piece, vec![12]));
    let cracks = of_kind(&events, BL_EVENT_BROKE);
    assert_eq!(Vec::from_iter(cracks.iter().map(|data| unsafe { data.broke.area })), [0.25; 4]);
    assert_eq!(unsafe { of_kind(&events, BL_EVENT_DAMAGED)[0].damaged.lost }, 400.0);
}

#[test]
fn a_reported_piece_is_blown_by_the_wind_and_retired_where_it_is() {
    let mut level = level_with_wall();
    bl_level_hit_shock_wave(Some(&mut level), 0, Some(&BLAST));
    assert_eq!(bl_level_set_wind(Some(&mut level), 0, dvec3(2.0, 0.0, 0.0).into()), BL_OK);
    take_events(&mut level);

    let transform =
        Transform { position: dvec3(1.0, 2.0, -3.0), rotation: DQuat::from_rotation_y(0.4) };
    let piece = bl_piece { object: 0, chunk: 12 };
    let at_rest = bl_vec3::default();
    let cube =
        bl_piece_motion { piece, transform: transform.into(), velocity: at_rest, spin: at_rest };
    assert_eq!(advance(&mut level, &[cube], &[]), BL_OK);
    let events = take_events(&mut level);
    let drift = unsafe { of_kind(&events, BL_EVENT_PIECE_ACCELERATED)[0].piece_accelerated };
    assert!(drift.piece == piece && drift.velocity_change.x > 0.0);

    assert_eq!(bl_level_set_budget(Some(&mut level), 10, 0), BL_OK);
    let events = take_events(&mut level);
    assert_eq!(unsafe { of_kind(&events, BL_EVENT_REMOVED)[0].removed }, piece);
    let retired = unsafe { of_kind(&events, BL_EVENT_RETIRED)[0].retired };
    let last = Transform::from(retired.transform);
    assert!(last.apply(FRONT).abs_diff_eq(transform.apply(FRONT), 1e-5));
    assert_eq!(advance(&mut level, &[cube], &[]), BL_STALE_CHUNK);
}

#[test]
fn a_cannon_launches_a_ball_from_its_muzzle() {
    let mut level = level_with_wall();
    assert_eq!(bl_level_fire(Some(&mut level), 0, 0, FRONT.into(), AHEAD.into(), 5.0), BL_OK);
    let ball = unsafe { of_kind(&take_events(&mut level), BL_EVENT_LAUNCHED)[0].launched };
    assert_eq!([ball.position, ball.velocity], [FRONT - AHEAD * 5.0, AHEAD * 40.0].map(Into::into));
    assert_eq!([ball.mass, ball.radius], [8.0, 0.1]);
}

#[test]
fn only_a_large_impulse_frees_a_chunk() {
    let mut level = level_with_wall();
    for (impulse, frees) in [(10.0, false), (1000.0, true)] {
        let impulse = (AHEAD * impulse).into();
        assert_eq!(bl_level_apply_impulse(Some(&mut level), 0, FRONT.into(), impulse), BL_OK);
        assert_eq!(mass_loose(&mut level) > 0.0, frees);
    }
}

#[test]
fn a_client_breaks_only_by_the_servers_records() {
    let [mut server, mut client] = [level_with_wall(), level_with_wall()];
    assert_eq!(bl_level_set_client(Some(&mut client), 2), BL_OK);
    assert_eq!(bl_level_hit_shock_wave(Some(&mut client), 0, Some(&BLAST)), BL_NOT_THE_SERVER);
    assert_eq!(bl_level_hit_shock_wave(Some(&mut server), 0, Some(&BLAST)), BL_OK);

    let records = list(|records, count| bl_level_take_changes(Some(&mut server), records, count));
    let [bl_record { object, bytes, byte_count }] = records[..] else { panic!("one record") };
    let mut apply =
        |count| unsafe { bl_level_apply_changes(Some(&mut client), object, bytes, count) };
    assert_eq!(apply(byte_count - 1), BL_UNREADABLE);
    assert_eq!(apply(byte_count), BL_OK);
    assert!((mass_loose(&mut client) - 1.0 / 25.0).abs() < 1e-9);
}

#[test]
fn restoring_hides_all_joints_and_mends_the_wall() {
    let mut level = level_with_wall();
    let whole = save(&mut level);
    bl_level_hit_shock_wave(Some(&mut level), 0, Some(&BLAST));
    take_events(&mut level);

    assert_eq!(
        unsafe { bl_level_restore(Some(&mut level), 0, whole.as_ptr(), whole.len()) },
        BL_OK
    );
    let hidden = unsafe { of_kind(&take_events(&mut level), BL_EVENT_HIDDEN)[0].hidden };
    assert_eq!(indices(hidden.joints), Vec::from_iter(0..25));
    assert_eq!(output(|is_idle| bl_level_is_idle(Some(&mut level), is_idle)), 1);
    assert_eq!(mass_loose(&mut level), 0.0);
}

#[test]
fn a_missing_place_for_a_result_loses_nothing() {
    let mut level = level_with_wall();
    let placement = Transform::default().into();
    let status = bl_level_add(Some(&mut level), Some(&load_wall()), Some(&placement), None);
    assert_eq!((status, last_error().as_str()), (BL_BAD_POINTER, "`out_object` is null"));
    assert!(take_events(&mut level).is_empty());

    bl_level_hit_shock_wave(Some(&mut level), 0, Some(&BLAST));
    assert_eq!(bl_level_take_events(Some(&mut level), None, None), BL_BAD_POINTER);
    assert_eq!(bl_level_take_changes(Some(&mut level), None, None), BL_BAD_POINTER);
    assert_eq!(advance(&mut level, &[], &[]), BL_EVENTS_NOT_TAKEN);
    assert!(!take_events(&mut level).is_empty());
    assert_eq!(list(|out, count| bl_level_take_changes(Some(&mut level), out, count)).len(), 1);
}

#[test]
fn bad_arrays_and_indices_are_refused() {
    let mut level = level_with_wall();
    for (bytes, count) in [(ptr::null(), 1), ([0_u8].as_ptr(), usize::MAX)] {
        assert_eq!(unsafe { bl_level_restore(Some(&mut level), 0, bytes, count) }, BL_BAD_POINTER);
    }
    assert_eq!(unsafe { bl_level_restore(Some(&mut level), 0, ptr::null(), 0) }, BL_UNREADABLE);

    let asset = load_wall();
    let asset = Some(&*asset);
    for (name, status) in [
        (ptr::null(), BL_BAD_POINTER),
        (c"\xff".as_ptr(), BL_BAD_VALUE),
        (c"Laser".as_ptr(), BL_UNKNOWN_WEAPON),
    ] {
        let found = unsafe { bl_asset_find_weapon(asset, name, Some(&mut MaybeUninit::uninit())) };
        assert_eq!(found, status);
    }
    let (mut hulls, mut count) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    assert_eq!(bl_asset_get_hulls(asset, 25, 0, Some(&mut hulls), Some(&mut count)), BL_BAD_VALUE);
    assert_eq!(bl_asset_get_substance(asset, 1, Some(&mut MaybeUninit::uninit())), BL_BAD_VALUE);

    let mut fire = |object, weapon, distance| {
        bl_level_fire(Some(&mut level), object, weapon, FRONT.into(), AHEAD.into(), distance)
    };
    assert_eq!(fire(u32::MAX, 0, 1.0), BL_UNKNOWN_OBJECT);
    assert_eq!(fire(0, 1, 1.0), BL_UNKNOWN_WEAPON);
    assert_eq!(fire(0, 0, f64::NAN), BL_BAD_VALUE);
    assert_eq!(fire(0, 0, -2.0), BL_BAD_VALUE);
}

#[test]
fn a_contact_with_something_unknown_is_refused() {
    let mut level = level_with_wall();
    let chunk = bl_side_kind::BL_SIDE_CHUNK as u32;
    let world = bl_side::default();
    for (second, status) in [
        (bl_side { kind: chunk, ..world }, BL_OK),
        (bl_side { kind: 3, ..world }, BL_BAD_VALUE),
        (bl_side { kind: chunk, chunk: u32::MAX, ..world }, BL_STALE_CHUNK),
        (bl_side { kind: chunk, object: 1, ..world }, BL_UNKNOWN_OBJECT),
        (bl_side { kind: bl_side_kind::BL_SIDE_BODY as u32, ..world }, BL_UNKNOWN_BODY),
    ] {
        let contact = bl_contact {
            first: world,
            second,
            point: FRONT.into(),
            normal: AHEAD.into(),
            depth: 0.0,
        };
        assert_eq!(advance(&mut level, &[], &[contact]), status, "{second:?}");
    }
}

#[test]
fn a_panic_becomes_a_status_and_closes_the_level() {
    let mut level = level_with_wall();
    assert_eq!(with_level(Some(&mut level), |_| panic!("on purpose")), BL_INTERNAL_ERROR);
    assert_eq!(last_error(), "Blastlab has a bug: on purpose");
    assert_eq!(bl_level_remove(Some(&mut level), 0), BL_INTERNAL_ERROR);
    bl_level_free(Some(level));
}

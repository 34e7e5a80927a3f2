//! Tools > Weapons, and bursts.

use blastlab_core::document::{Weapon, WeaponForce};
use blastlab_runtime::Source;

use super::*;

fn weapons(session: &Session) -> Vec<Weapon> {
    session.editor().workspace.configuration.content.weapons().to_vec()
}

#[test]
fn guns_that_are_explosions_become_bullets_in_one_step_that_can_be_undone() {
    let older = r#"(kind: "configuration", version: 2, library: "libraries/starter.ron", weapons: [
        (name: "Sniper", icon: Rifle, force: ShockWave(damage: 1800, outer_radius: 0.45)),
        (name: "Shotgun", force: ShockWave(damage: 320, outer_radius: 0.45)),
        (name: "Mine", force: ShockWave(damage: 9000, outer_radius: 2))])"#;
    let mut session =
        Session::on_project(|root| std::fs::write(root.join("blastlab.ron"), older).unwrap());
    let before = weapons(&session);
    session.menu("Tools", "Weapons");
    assert!(session.shows("Sniper and Shotgun are small explosions"));

    session.click("Make the guns bullets");
    let after = weapons(&session);
    assert!(matches!(after[0].force, WeaponForce::Bullet { damage: 1800.0, pellets: 1, .. }));
    assert!(matches!(after[1].force, WeaponForce::Bullet { damage: 320.0, pellets: 9, .. }));
    assert_eq!(after[2], before[2]);
    assert!(!session.shows("small explosions"));

    session.control(Key::Z);
    assert_eq!(weapons(&session), before);
    assert!(!session.editor().workspace.has_edits());
}

#[test]
fn a_burst_follows_its_rounds_and_its_weapons_rate_of_fire() {
    let one_shot = r#"(kind: "scenario", version: 3, duration: 1,
        family: (asset: BuiltIn(shape: Wall, size: (2, 0.3, 1), pattern: Voronoi, chunks: 10),
            parts: [(name: "Wall", material: (name: "Cover"), density: 2000)]),
        forces: [(time: 0.1, name: "Rifle", action: Weapon(point: (0.2, -0.15, 0.7), direction: (0, 1, 0)))])"#;
    let mut session = Session::on_project(|root| {
        std::fs::write(root.join("scenarios/wall.ron"), one_shot).unwrap();
    });
    // Cover has a Health of 1000, and loses at most 400 to a hit.
    assert!(session.outcome().damage.by(Source::Bullet) > 0.0);
    assert_eq!(session.outcome().bonds_broken, 0);
    session.click("Rifle at 0.10 s");
    session.fill("Rounds", "3");
    assert!(session.outcome().bonds_broken > 0 && session.shows("Rifle, 3 rounds"));

    // The third round now comes after the end.
    session.click("Edit the weapon");
    session.fill("Rate of fire", "100");
    assert_eq!(session.outcome().bonds_broken, 0);
}

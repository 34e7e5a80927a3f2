//! Follows a bullet or a shell from one object to the next.
//!
//! The rules trace a shot through one object. Here each object gets what the nearer ones have left.

use blastlab_runtime::{Bullet, Gunfire, Hit};

use super::{object::Object, physics::Physics};

/// An object in the line of fire.
struct Target {
    index: usize,
    gunfire: Gunfire,
    /// From the muzzle to the first strike, in metres.
    distance: f64,
}

/// What `hit` is to each of the `objects`. It is `None` for one that others shield.
pub(super) fn share_out(hit: &Hit, objects: &[Object], physics: &Physics) -> Vec<Option<Hit>> {
    let mut shares = vec![Some(hit.clone()); objects.len()];
    if objects.len() == 1 {
        return shares;
    }

    let targets = targets_nearest_first(hit, objects, physics);
    match hit {
        Hit::Bullet(bullet) => {
            let mut left = vec![1.0; bullet.pellet_directions().len()];
            for Target { index, gunfire, .. } in &targets {
                // A bond takes one pull of the trigger once, so the strongest pellet counts for all.
                let pellets = gunfire.strikes.iter().map(|strike| left[strike.pellet]);
                shares[*index] = weakened(bullet, pellets.fold(0.0, f64::max));

                let is_scenery = objects[*index].model().setup.is_scenery;
                for strike in gunfire.strikes.iter().filter(|_| is_scenery) {
                    left[strike.pellet] = 0.0;
                }
                // Each object takes its toll from the pellet's penetration, so the losses add up.
                for (left, behind) in left.iter_mut().zip(&gunfire.shares_left) {
                    *left = (*left - (1.0 - behind)).max(0.0);
                }
            }
        }
        Hit::Shell(_) => {
            let stops_it = |target: &&Target| {
                objects[target.index].model().setup.is_scenery
                    || target.gunfire.strikes.iter().any(|strike| strike.is_bonded)
            };
            if let Some(struck) = targets.iter().find(stops_it) {
                shares.fill(struck.gunfire.blast.clone().map(Hit::ShockWave));
                shares[struck.index] = Some(hit.clone());
            }
        }
        _ => {}
    }
    shares
}

/// Empty unless `hit` is a bullet or a shell.
fn targets_nearest_first(hit: &Hit, objects: &[Object], physics: &Physics) -> Vec<Target> {
    let mut targets = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        let Some(gunfire) = object.trace(hit, physics) else { break };
        let muzzle = gunfire.bullet.muzzle();
        let distances = gunfire.strikes.iter().map(|strike| strike.point.distance(muzzle));
        if let Some(distance) = distances.reduce(f64::min) {
            targets.push(Target { index, gunfire, distance });
        }
    }
    targets.sort_by(|first, second| first.distance.total_cmp(&second.distance));
    targets
}

/// The bullet with `share` of its damage, penetration and impulse. `None` if nothing is left of it.
fn weakened(bullet: &Bullet, share: f64) -> Option<Hit> {
    if share <= 0.0 {
        return None;
    }
    Some(Hit::Bullet(Bullet {
        damage: bullet.damage * share,
        penetration: bullet.penetration * share,
        impulse: bullet.impulse * share,
        ..bullet.clone()
    }))
}

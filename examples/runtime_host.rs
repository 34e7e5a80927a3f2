//! The smallest host of `blastlab-runtime`: it blasts a wall, and lets the pieces fly.
//!
//! The "physics" here is free flight, without rotation or collisions. A game puts its own engine in
//! the place of [`Bodies`].
//!
//! ```sh
//! cargo run --example runtime_host
//! ```

use std::sync::Arc;

use blastlab_runtime::{
    Air, BondMaterial, CubeLattice, Destructible, Event, ForceId, GRAVITY, Hit, MassProperties,
    Motion, PartMaterial, PieceBodies, PieceId, Settings, ShockWave, Tick,
    glam::{dvec3, uvec3},
};

struct Body {
    motion: Motion,
    mass: MassProperties,
    is_fixed: bool,
}

/// One body for each piece, indexed by [`PieceId`].
struct Bodies(Vec<Body>);

/// This is all that the rules read from the physics.
impl PieceBodies for Bodies {
    fn motion(&self, piece: PieceId) -> Motion {
        self.0[piece.index()].motion
    }

    fn is_awake(&self, piece: PieceId) -> bool {
        !self.0[piece.index()].is_fixed
    }
}

impl Bodies {
    fn of(destructible: &Destructible) -> Self {
        let pieces = destructible.instance().pieces().iter();
        Self(
            pieces
                .map(|(_, piece)| Body {
                    motion: Motion::default(),
                    mass: piece.mass,
                    is_fixed: piece.is_fixed,
                })
                .collect(),
        )
    }

    /// Events are all that the rules write to the physics.
    fn apply(&mut self, events: Vec<Event>) {
        for event in events {
            match event {
                Event::Split(split) => {
                    let parent = &mut self.0[split.parent.index()];
                    parent.mass = split.parent_mass;
                    parent.is_fixed = split.parent_is_fixed;

                    let motion = parent.motion;
                    for child in split.children {
                        self.0.push(Body { motion, mass: child.mass, is_fixed: child.is_fixed });
                    }
                }
                Event::Pushed { piece, impulse, .. } => {
                    let body = &mut self.0[piece.index()];
                    body.motion.velocity += impulse / body.mass.mass;
                }
                // This wall has one level of chunks, no wind and no debris budget.
                _ => {}
            }
        }
    }

    fn step(&mut self) {
        for body in self.0.iter_mut().filter(|body| !body.is_fixed) {
            body.motion.velocity += GRAVITY * Tick::SECONDS;
            body.motion.pose.translation += (body.motion.velocity * Tick::SECONDS).as_vec3();
        }
    }
}

fn main() {
    // A wall of 3 m by 2 m. The minimum threshold is high enough for the bonds to bear its weight.
    let material = BondMaterial {
        health: 100.0,
        min_damage_threshold: 50.0,
        max_damage_threshold: 1000.0,
        ..BondMaterial::default()
    };
    let cubes = CubeLattice { counts: uvec3(15, 1, 10), side: 0.2 };
    let asset = Arc::new(cubes.into_asset(PartMaterial { material, density: 1800.0 }));
    let mut wall = Destructible::new(asset, Settings::default());
    let mut bodies = Bodies::of(&wall);

    let grenade = Hit::ShockWave(ShockWave {
        center: dvec3(0.0, -0.2, 1.0),
        damage: 400.0,
        inner_radius: 0.2,
        outer_radius: 0.8,
        push: 4000.0,
    });

    for tick in 1..=20 {
        wall.begin_tick(Air::default());
        bodies.apply(wall.take_events());
        if tick == 5 {
            wall.hit(&grenade, ForceId::at(0), &bodies);
            bodies.apply(wall.take_events());
        }
        // A host with collisions would pass this step's impacts to `wall.apply_blows`.
        bodies.step();
        wall.end_tick(&bodies);
    }

    let furthest = bodies.0.iter().map(|body| body.motion.pose.translation.y).fold(0.0, f32::max);
    println!("{} bonds broke", wall.instance().bonds().broken_count());
    println!("{} pieces, of which the furthest is {furthest:.1} m behind the wall", bodies.0.len());
}

//! Scores the damage of a game's own vehicle by its 27 sections, as Blastlab's heatmap does.
//!
//! ```sh
//! cargo run --example score_damage
//! ```

use blastlab::sections::{Assessment, Channel, Grid, Snapshot};

fn main() {
    // The vehicle's box: its centre and its size, in metres. The front is at -Y, and left is +X.
    let car = Grid::new([0.0, 0.0, 0.7], [1.8, 4.5, 1.4]);

    // What the game's physics reported: a point on the vehicle, and an impulse in N·s.
    let collisions =
        [([0.8, -2.2, 0.6], 9000.0), ([0.7, -2.0, 0.3], 4000.0), ([-0.9, 1.0, 0.7], 500.0)];

    let before = Snapshot::default();
    let mut after = before;
    for (point, impulse) in collisions {
        after.add(Channel::Collision, car.cell_at(point), impulse);
    }

    let assessment = Assessment::between(&before, &after, Channel::Collision);
    match assessment.most_damaged() {
        Some(location) => println!("{} N·s, most at {}", assessment.total(), location.name()),
        None => println!("no damage"),
    }
}

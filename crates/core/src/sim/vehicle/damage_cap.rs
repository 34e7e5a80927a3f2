//! Keeps a crumpling body's overall damage from passing that of a body that is wholly crushed.

use crate::sections::{Cell, Channel, Snapshot};

/// The overall damage of a body that is crushed through and through, in parts per million.
const WHOLLY_CRUSHED: f64 = 1e6;
/// The sum stays this far below the whole, so that rounding cannot carry it past.
const MARGIN: f64 = 1e-6;

/// The sections to report, given those that were `reported` last and those that are `counted` now.
///
/// A beam that is kneaded back and forth takes more work than crushing it flat would, so the count
/// can pass the whole body. What is left up to the whole is then shared among the cells that rose.
pub(in crate::sim) fn capped_sections(reported: &Snapshot, counted: &Snapshot) -> Snapshot {
    if counted.total(Channel::Beam) <= WHOLLY_CRUSHED {
        return *counted;
    }

    let rises = counted.since(reported);
    let left = WHOLLY_CRUSHED - reported.total(Channel::Beam);
    let share =
        if left > 2.0 * MARGIN { (left - MARGIN) / rises.total(Channel::Beam) } else { 0.0 };

    let mut capped = Snapshot::default();
    for cell in Cell::all() {
        let beam = reported.get(Channel::Beam, cell) + share * rises.get(Channel::Beam, cell);
        capped.add(Channel::Beam, cell, beam);
        capped.add(Channel::Collision, cell, counted.get(Channel::Collision, cell));
    }
    capped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sections(front: f64, rear: f64) -> Snapshot {
        let mut beam = [0.0; Cell::COUNT];
        beam[4] = front;
        beam[22] = rear;
        Snapshot::new(beam, [front; Cell::COUNT])
    }

    #[test]
    fn beam_damage_stops_at_the_whole_body_and_no_cell_falls() {
        let beam_of = |sections: &Snapshot| {
            [4, 22].map(|index| sections.get(Channel::Beam, Cell::new(index).unwrap()).round())
        };
        let first = capped_sections(&Snapshot::default(), &sections(6e5, 0.0));
        assert_eq!(first, sections(6e5, 0.0));
        // The rises are 1 to 3, and 400 000 are left.
        let second = capped_sections(&first, &sections(16e5, 30e5));
        assert_eq!(beam_of(&second), [7e5, 3e5]);
        assert!(second.total(Channel::Beam) <= 1e6);
        let third = capped_sections(&second, &sections(20e5, 900e5));
        assert_eq!(third.total(Channel::Beam), second.total(Channel::Beam));
        assert_eq!(third.worst_cell(Channel::Collision), 20e5);
    }
}

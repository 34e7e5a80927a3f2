//! The wind's drag on loose pieces.

use crate::{Air, Event, Instance, Piece, PieceBodies, PieceId, Tick, wind::pressure};

/// Decides when the wind is blamed for what a flying piece hits. The wind's credit is at most this
/// many times the piece's speed downwind, and it must exceed the piece's whole speed. That holds for
/// a piece that flies within 48° of the wind's direction, and not for one that crosses the wind.
const DOWNWIND_CREDIT: f64 = 1.5;

/// Emits one tick's change of velocity for each moving piece. If the air `has_changed` since the
/// tick before, the pieces that are asleep move too.
pub(super) fn drag_loose_pieces(
    instance: &mut Instance,
    air: &Air,
    has_changed: bool,
    bodies: &dyn PieceBodies,
) {
    let Some(strongest_wind) = air.strongest_wind() else { return };
    if has_changed {
        instance.emit(Event::WindChanged);
    }

    for id in (0..instance.pieces.count()).map(PieceId::at) {
        let is_moving =
            if has_changed { instance.can_move(id) } else { instance.is_moving(id, bodies) };
        if !is_moving {
            continue;
        }
        let piece = instance.pieces.get(id);
        let mass = piece.mass.mass;
        let area = tumbling_area(instance, piece);
        let velocity = instance.motion(id, bodies).velocity;

        // Drag can bring a piece up to the wind's speed, but not past it.
        let headwind = air.velocity() - velocity;
        let velocity_change = (pressure(headwind) * (area * Tick::SECONDS / mass))
            .clamp_length_max(headwind.length());
        instance.emit(Event::Drifted { piece: id, velocity_change });

        // A wind goes on pushing, so for blame it counts with the speed that it gives in a second.
        let speed_in_a_second = pressure(air.velocity()).length() * area / mass;
        let downwind_speed = velocity.dot(air.velocity().normalize_or_zero());
        let credit = speed_in_a_second.min(DOWNWIND_CREDIT * downwind_speed);
        instance.movers.record_push(id, strongest_wind, credit, velocity.length());
    }
}

/// The area that a tumbling piece shows the wind on average: a quarter of its outer surface.
fn tumbling_area(instance: &Instance, piece: &Piece) -> f64 {
    let graph = instance.graph();
    let of_chunks: f64 = piece.chunks.iter().map(|&chunk| graph.node(chunk).surface_area).sum();
    let of_bonds: f64 = piece.bonds(graph, &instance.bonds).map(|bond| graph.bond(bond).area).sum();
    (of_chunks - 2.0 * of_bonds).max(0.0) / 4.0
}

//! Spreads the impulse of a flat face over all the chunks that it touches.

use glam::DVec3;

/// One of the contacts by which two bodies meet.
#[derive(Clone, Copy, Debug)]
pub struct FaceContact {
    /// The contact's unit normal.
    pub normal: DVec3,
    /// How far the two overlap, in metres. A gap is negative.
    pub depth: f64,
    /// In m². It is 0 for a corner or an edge.
    pub area: f64,
    /// In N·s.
    pub impulse: f64,
}

/// Shares out the impulses of the contacts between two bodies.
///
/// A solver puts the impulse on whichever few of the touching chunks it comes to first. Real things
/// give a little, so here it is shared among all contacts that are within `give` metres of the
/// deepest, by their depth and area. Contacts round a corner from the strongest keep their own.
pub fn even_out(contacts: &mut [FaceContact], give: f64) {
    let strongest =
        contacts.iter().max_by(|first, second| first.impulse.total_cmp(&second.impulse));
    let face_normal = strongest.map_or(DVec3::ZERO, |contact| contact.normal);
    let is_on_face = |contact: &&mut FaceContact| contact.normal.dot(face_normal).abs() > 0.99;
    let face: Vec<&mut FaceContact> = contacts.iter_mut().filter(is_on_face).collect();

    let deepest = face.iter().map(|contact| contact.depth).fold(f64::MIN, f64::max);
    let weight = |contact: &FaceContact| {
        (contact.depth - deepest + give).max(0.0) * (contact.area + give * give)
    };
    let total_impulse: f64 = face.iter().map(|contact| contact.impulse).sum();
    let total_weight: f64 = face.iter().map(|contact| weight(contact)).sum();
    if total_weight > 0.0 {
        for contact in face {
            contact.impulse = weight(contact) * (total_impulse / total_weight);
        }
    }
}

/// The area that the first four of a contact's points enclose.
pub fn enclosed_area(points: &[DVec3]) -> f64 {
    let spanned = |first: DVec3, second: DVec3| first.cross(second).length() / 2.0;
    match *points {
        // The corners come in any order. Of the three ways to pair them, the diagonals span the most.
        [a, b, c, d, ..] => {
            spanned(b - a, d - c).max(spanned(c - a, d - b)).max(spanned(d - a, c - b))
        }
        [a, b, c] => spanned(b - a, c - a),
        _ => 0.0,
    }
}

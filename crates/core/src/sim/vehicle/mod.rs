//! What a run adds for a vehicle: the rig that crashes it, and the count of its damage by section.

mod crumpler;
mod rig;
mod tally;

use self::{crumpler::Crumpler, rig::Rig, tally::Tally};
use super::{attachment::Attachment, setup::Model};

/// There are none unless the asset has a front.
pub(super) fn attachments(model: &Model) -> Vec<Box<dyn Attachment>> {
    let Some(front) = model.setup.front else { return Vec::new() };
    let grid = front.grid(model.asset.bounds());
    let counter: Box<dyn Attachment> = if model.setup.crumples {
        Box::new(Crumpler::default())
    } else {
        Box::new(Tally::new(model, grid))
    };
    vec![Box::new(Rig::new(grid)), counter]
}

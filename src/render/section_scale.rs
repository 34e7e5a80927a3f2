//! The colour scale on which a vehicle's sections show their damage.

use blastlab_core::{
    material::Color,
    sections::{Cell, Channel, Grid, Snapshot},
    sim::Frame,
    study::Outcome,
};

use super::Overlay;

#[derive(Clone, Copy)]
pub(crate) struct SectionScale {
    pub grid: Grid,
    pub channel: Channel,
    /// Only damage since this snapshot is shown.
    pub before: Snapshot,
    /// The damage at the top of the scale, in the channel's unit.
    pub top: f64,
    /// The title of the legend.
    pub title: &'static str,
}

impl SectionScale {
    /// A scale for all the damage of a run. `None` unless the asset is a vehicle.
    pub fn of_outcome(outcome: &Outcome, top: f64) -> Option<Self> {
        let channel = outcome.usual_channel();
        Some(Self {
            grid: outcome.setup.front()?.grid(outcome.asset.bounds()),
            channel,
            before: Snapshot::default(),
            top,
            title: Self::title_of(channel),
        })
    }

    pub fn title_of(channel: Channel) -> &'static str {
        match channel {
            Channel::Collision => "Impact force, N·s",
            Channel::Beam => "Structural damage",
        }
    }

    /// The value of [`super::ObjectPicture::sections`] for this frame.
    pub(super) fn colors_in(&self, frame: &Frame) -> Option<(Grid, Vec<Option<Color>>)> {
        let new_damage = frame.totals.sections()?.since(&self.before);
        let color_of = |cell: Cell| {
            let damage = new_damage.get(self.channel, cell);
            if damage > 0.0 {
                Some(Overlay::Sections.color_of((damage / self.top) as f32))
            } else {
                None
            }
        };
        Some((self.grid, Cell::all().map(color_of).collect()))
    }
}

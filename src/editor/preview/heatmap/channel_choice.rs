//! Which kind of damage a heatmap shows.

use blastlab_core::sections::Channel;

/// A heatmap shows the channel that suits its damage, unless the user has turned that one down.
/// So whoever chose Impact force for a crash still sees the structural damage of a later blast.
#[derive(Clone, Copy, Default)]
pub(crate) struct ChannelChoice {
    turned_down: Option<Channel>,
}

impl ChannelChoice {
    pub fn shown(self, suitable: Channel) -> Channel {
        if self.turned_down != Some(suitable) {
            return suitable;
        }
        match suitable {
            Channel::Collision => Channel::Beam,
            Channel::Beam => Channel::Collision,
        }
    }

    pub fn choose(&mut self, chosen: Channel, suitable: Channel) {
        self.turned_down = if chosen == suitable { None } else { Some(suitable) };
    }
}

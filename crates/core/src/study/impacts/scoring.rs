//! The settings by which a vehicle's damage is located and rated.

use crate::sections::{
    Assessment, Channel, Location, Reference, Severity, SeverityBands, Snapshot,
};

/// How damage is located and rated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scoring {
    /// The channel to score. With `None` the damage decides; see `Snapshot::leading_channel`.
    pub channel: Option<Channel>,
    /// What a location's intensity is measured against.
    pub reference: Reference,
    pub bands: SeverityBands,
}

impl Scoring {
    pub fn with_bands(bands: SeverityBands) -> Self {
        Self { bands, ..Self::default() }
    }

    /// Scores the damage that a vehicle took, on the chosen or the leading channel.
    pub fn assess(&self, rises: &Snapshot) -> Assessment {
        self.assess_on(self.channel.unwrap_or(rises.leading_channel()), rises)
    }

    pub fn assess_on(&self, channel: Channel, rises: &Snapshot) -> Assessment {
        Assessment::with_reference(&Snapshot::default(), rises, channel, self.reference)
    }

    /// Where one impact struck. `own_channel` is the one that shows it, and counts unless another
    /// was chosen. If that channel has no location, the beam damage gives it.
    pub fn locate(&self, own_channel: Channel, rises: &Snapshot) -> Option<Location> {
        let locate_on = |channel| self.assess_on(channel, rises).most_damaged();
        locate_on(self.channel.unwrap_or(own_channel)).or_else(|| locate_on(Channel::Beam))
    }

    pub fn severity_of(&self, rises: &Snapshot) -> Severity {
        self.bands.severity_of(rises.total(Channel::Beam))
    }
}

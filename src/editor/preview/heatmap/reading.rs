//! The figures of a vehicle's damage by section, as the window shows and exports them.

use std::sync::Arc;

use blastlab_core::{
    material::Color,
    report::{self, Heatmap, Outlines},
    sections::{Assessment, Cell, Channel, Reference, SeverityBands, Snapshot},
    study::{Headline, Scoring, VehicleImpact},
};
use blastlab_runtime::Tick;

use super::{channel_choice::ChannelChoice, command::Since};
use crate::{
    editor::{
        preview::run::{Preview, PreviewRun},
        workspace::{OpenedSnapshot, Workspace},
    },
    render::{Overlay, SectionScale},
};

/// How the user has chosen to look at the sections.
#[derive(Default)]
pub(super) struct ReadingSettings {
    pub channel_choice: ChannelChoice,
    pub reference: Reference,
    pub since: Since,
    /// The top of the colour scale, if the user has locked it. Indexed by channel, as each has its own unit.
    pub locked_tops: [Option<f64>; Channel::ALL.len()],
}

/// The figures on show, worked out once a frame.
pub(crate) struct DamageReading {
    /// The sections that the damage is counted from.
    pub old: Snapshot,
    /// The sections at the time cursor.
    pub new: Snapshot,
    pub assessment: Assessment,
    /// The channel that shows this damage best, whichever is on show.
    pub suitable_channel: Channel,
    /// A sentence on where the vehicle was struck and how badly, whichever channel is on show.
    pub summary: String,
    /// The value at the top of the colour scale.
    pub top: f64,
    pub bands: SeverityBands,
    /// False for a game's snapshot, whose units are its own.
    pub is_of_a_run: bool,
    pub impacts: Vec<VehicleImpact>,
    /// The position of the impact that is shown alone.
    pub isolated: Option<usize>,
    /// The outlines and the grid of the vehicle in the preview.
    pub vehicle: Option<Arc<Outlines>>,
    /// Says in a few words which damage this is.
    pub caption: String,
}

/// The stretch of a vehicle's life whose damage is shown.
struct Stretch {
    old: Snapshot,
    new: Snapshot,
    /// The sections at the end of the stretch, which may be past the time cursor.
    last: Snapshot,
    impacts: Vec<VehicleImpact>,
    isolated: Option<usize>,
    caption: String,
}

impl Stretch {
    fn of_snapshot(snapshot: &OpenedSnapshot) -> Self {
        Self {
            old: Snapshot::default(),
            new: snapshot.sections,
            last: snapshot.sections,
            impacts: Vec::new(),
            isolated: None,
            caption: snapshot.name.clone(),
        }
    }

    fn of_run(run: &PreviewRun, run_name: &str, now: Tick) -> Option<Self> {
        let sections_at = |tick: Tick| run.frame(tick).totals.sections().copied();
        Some(Self {
            old: Snapshot::default(),
            new: sections_at(now)?,
            last: sections_at(run.setup.last_tick)?,
            impacts: run.impacts.clone(),
            isolated: None,
            caption: format!("{run_name} at {:.2} s", now.seconds()),
        })
    }

    fn narrow(&mut self, since: &Since, run_name: &str) {
        match since {
            Since::Start => {}
            Since::Snapshot { name, sections } => {
                self.old = **sections;
                self.caption += &format!(", since {name}");
            }
            Since::Impact(tick) => {
                let Some(index) = self.impacts.iter().position(|impact| impact.begins_near(*tick))
                else {
                    return;
                };
                let impact = &self.impacts[index];
                self.old = impact.before;
                self.new = impact.after;
                self.last = impact.after;
                self.isolated = Some(index);
                self.caption = format!("{run_name}, impact {} alone", index + 1);
            }
        }
    }

    /// The impacts that lie in the stretch. A snapshot may have been taken in the middle of any, so
    /// none counts after one.
    fn counted_impacts(&self, since: &Since) -> &[VehicleImpact] {
        match self.isolated {
            Some(index) => &self.impacts[index..=index],
            None if matches!(since, Since::Snapshot { .. }) => &[],
            None => &self.impacts,
        }
    }
}

impl DamageReading {
    /// Reads the opened snapshot if there is one, and else the vehicle in the preview.
    pub(super) fn of(
        workspace: &Workspace,
        preview: &Preview,
        settings: &ReadingSettings,
        now: Tick,
    ) -> Option<Self> {
        let family = workspace.scenario.content.family();
        let run = if family.front.is_some() { preview.shown() } else { None };
        let run_name =
            if preview.current().is_some() { &workspace.scenario.name } else { "An earlier run" };
        let mut stretch = match &workspace.snapshot {
            Some(snapshot) => Stretch::of_snapshot(snapshot),
            None => Stretch::of_run(run?, run_name, now)?,
        };
        stretch.narrow(&settings.since, run_name);

        let bands = workspace.configuration.content.severity_bands;
        let scoring = Scoring { channel: None, reference: settings.reference, bands };
        let headline_of = |impacts: &[VehicleImpact], damage: &Snapshot| {
            Headline::new(impacts.iter().map(VehicleImpact::located).collect(), damage, &scoring)
        };
        let impacts = stretch.counted_impacts(&settings.since);

        // The channel and the scale go by the end of the run, so that the colours mean the same throughout.
        let final_damage = stretch.last.since(&stretch.old);
        let suitable_channel = headline_of(impacts, &final_damage).channel;
        let channel = settings.channel_choice.shown(suitable_channel);
        let is_of_a_run = workspace.snapshot.is_none();
        let top = match run {
            Some(run) if is_of_a_run => {
                bands.top_of_scale(&final_damage, channel, family.mass_of(&run.asset))
            }
            _ => final_damage.worst_cell(channel),
        };

        let damage = stretch.new.since(&stretch.old);
        let begun =
            impacts.partition_point(|impact| impact.first <= now || stretch.isolated.is_some());
        let summary =
            report::damage_sentence(&headline_of(&impacts[..begun], &damage), &damage, &scoring);

        Some(Self {
            old: stretch.old,
            new: stretch.new,
            assessment: scoring.assess_on(channel, &damage),
            suitable_channel,
            summary,
            top: settings.locked_tops[channel as usize].unwrap_or(if top > 0.0 {
                top
            } else {
                1.0
            }),
            bands,
            is_of_a_run,
            impacts: stretch.impacts,
            isolated: stretch.isolated,
            vehicle: run.and_then(|run| run.staged().outlines.clone()),
            caption: stretch.caption,
        })
    }

    /// The cell's damage on the channel on show.
    pub fn value(&self, cell: Cell) -> f64 {
        self.assessment.rises().get(self.assessment.channel(), cell)
    }

    /// `None` for an undamaged cell, which stays grey so that the least damage stands out.
    pub fn color(&self, cell: Cell) -> Option<Color> {
        let value = self.value(cell);
        if value > 0.0 { Some(Overlay::Sections.color_of((value / self.top) as f32)) } else { None }
    }

    pub fn overall_damage(&self) -> f64 {
        self.assessment.rises().total(Channel::Beam)
    }

    pub fn scale_title(&self) -> &'static str {
        match self.assessment.channel() {
            Channel::Collision if self.is_of_a_run => "Impact force, N·s",
            Channel::Collision => "Impact force",
            Channel::Beam => "Structural damage",
        }
    }

    /// What a film needs to colour the sections as the window does. `None` without a vehicle in the preview.
    pub fn section_scale(&self) -> Option<SectionScale> {
        Some(SectionScale {
            grid: self.vehicle.as_ref()?.grid,
            channel: self.assessment.channel(),
            before: self.old,
            top: self.top,
            title: self.scale_title(),
        })
    }

    pub(super) fn heatmap(&self) -> Heatmap<'_> {
        let outlines = self.vehicle.as_deref().unwrap_or_else(|| Outlines::usual());
        Heatmap::of(self.assessment.rises(), self.assessment.channel(), self.top, outlines)
    }
}

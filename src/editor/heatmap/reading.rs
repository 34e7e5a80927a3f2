//! A vehicle's damage by section, as the window shows and exports it.

use std::sync::Arc;

use blastlab_core::{
    material::Color,
    report::{self, Heatmap, Outlines},
    sections::{Assessment, Cell, Channel, Location, Reference, SeverityBands, Snapshot},
    sim::Tick,
    study::{Headline, Scoring, VehicleImpact},
};

use super::channel_choice::ChannelChoice;
use crate::{
    editor::{Preview, Workspace},
    render::Overlay,
};

/// What the damage on show is counted from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Since {
    #[default]
    Start,
    /// It keeps its values through edits, so a run can be compared with an earlier one.
    Snapshot { name: String, sections: Arc<Snapshot> },
    /// One impact alone, by the tick in which it begins. An edit may add or remove others before it.
    Impact(Tick),
}

/// How the sections are being looked at.
#[derive(Default)]
pub(crate) struct HeatmapView {
    pub choice: ChannelChoice,
    /// The channel that a heatmap showed last, which new expectations and Compare start from.
    pub channel: Channel,
    pub reference: Reference,
    pub since: Since,
    /// The top of the colour scale, if it has been fixed; by channel, as each has its own unit.
    pub locked: [Option<f64>; Channel::ALL.len()],
    pub labels: bool,
    pub selected: Option<Cell>,
    pub hovered: Option<Cell>,
    pub hovered_location: Option<Location>,
    /// The column that the locations are sorted by, if not by rank, and whether it is reversed.
    pub sorting: Option<(usize, bool)>,
}

impl HeatmapView {
    /// The cells to draw a frame round.
    pub fn marked_cells(&self) -> Vec<Cell> {
        let of_location = self.hovered_location.into_iter().flat_map(Location::cells);
        of_location.chain(self.selected).chain(self.hovered).collect()
    }
}

/// The figures on show, worked out once a frame.
pub(crate) struct Reading {
    pub old: Snapshot,
    pub new: Snapshot,
    pub assessment: Assessment,
    /// The channel that shows this damage best, whichever is on show.
    pub suitable_channel: Channel,
    /// Where the vehicle was struck and how badly, whichever channel is on show.
    pub summary: String,
    /// The top of the colour scale.
    pub top: f64,
    pub bands: SeverityBands,
    /// As against a game's snapshot, whose units are its own.
    pub is_of_a_run: bool,
    pub impacts: Vec<VehicleImpact>,
    /// The position of the one that is shown alone.
    pub isolated: Option<usize>,
    /// Those of the vehicle in the preview.
    pub vehicle: Option<Arc<Outlines>>,
    /// Says in a few words which damage this is.
    pub caption: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Export {
    SectionsCsv,
    LocationsCsv,
    Json,
    Png,
}

impl Export {
    pub const ALL: [Self; 4] = [Self::SectionsCsv, Self::LocationsCsv, Self::Json, Self::Png];

    /// What the menu says, and the end of the suggested file name.
    pub fn description(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::SectionsCsv => ("Sections as CSV…", "sections", "csv"),
            Self::LocationsCsv => ("Locations as CSV…", "locations", "csv"),
            Self::Json => ("Sections and locations as JSON…", "damage", "json"),
            Self::Png => ("Heatmap as PNG…", "heatmap", "png"),
        }
    }
}

impl Reading {
    /// Reads the opened snapshot if there is one, and else the vehicle in the preview.
    pub fn of(
        workspace: &Workspace,
        preview: &Preview,
        view: &HeatmapView,
        now: Tick,
    ) -> Option<Self> {
        let HeatmapView { choice, reference, ref since, locked, .. } = *view;
        let run = preview.shown.as_ref().zip(workspace.scenario.content.family.front);
        let vehicle = run.and_then(|(run, _)| run.stage.outlines.clone());
        let name = preview.current().map_or("An earlier run", |_| &workspace.scenario.name);
        let (mut new, mut last, impacts, mut caption) = match &workspace.snapshot {
            Some(opened) => (opened.sections, opened.sections, Vec::new(), opened.name.clone()),
            None => {
                let (run, _) = run?;
                let at = |tick: Tick| run.frame(tick).totals.sections().copied();
                let caption = format!("{name} at {:.2} s", now.seconds());
                (at(now)?, at(run.setup.last_tick)?, run.impacts.clone(), caption)
            }
        };
        let (mut old, mut isolated) = (Snapshot::default(), None);
        match since {
            Since::Snapshot { name, sections } => {
                old = **sections;
                caption += &format!(", since {name}");
            }
            &Since::Impact(tick)
                if let Some(index) = impacts.iter().position(|it| it.begins_near(tick)) =>
            {
                let impact = &impacts[index];
                isolated = Some(index);
                (old, new, last) = (impact.before, impact.after, impact.after);
                caption = format!("{name}, impact {} alone", index + 1);
            }
            Since::Start | Since::Impact(_) => {}
        }

        // By the end of the run, so that the colours mean the same throughout.
        let last = last.since(&old);
        let bands = workspace.configuration.content.severity_bands;
        let scoring = Scoring { channel: None, reference, bands };
        // An opened snapshot has no impacts, and one that was taken may lie in the middle of any.
        let counted = match isolated {
            Some(index) => &impacts[index..=index],
            None if matches!(since, Since::Snapshot { .. }) => &[],
            None => &impacts[..],
        };
        let headline_of = |impacts: &[VehicleImpact], total: &Snapshot| {
            Headline::new(impacts.iter().map(VehicleImpact::located).collect(), total, &scoring)
        };
        let suitable_channel = headline_of(counted, &last).channel;
        let channel = choice.shown(suitable_channel);

        let rises = new.since(&old);
        let begun = counted.partition_point(|impact| impact.first <= now || isolated.is_some());
        let so_far = headline_of(&counted[..begun], &rises);
        let summary = report::damage_sentence(&so_far, &rises, &scoring);

        let is_of_a_run = workspace.snapshot.is_none();
        let top = match run.filter(|_| is_of_a_run) {
            Some((run, _)) => {
                let mass = workspace.scenario.content.family.mass_of(&run.asset);
                bands.top_of_scale(&last, channel, mass)
            }
            None => last.worst_cell(channel),
        };
        Some(Self {
            assessment: scoring.assess_on(channel, &rises),
            suitable_channel,
            summary,
            top: locked[channel as usize].unwrap_or(if top > 0.0 { top } else { 1.0 }),
            bands,
            is_of_a_run,
            isolated,
            old,
            new,
            impacts,
            vehicle,
            caption,
        })
    }

    pub fn value(&self, cell: Cell) -> f64 {
        self.assessment.rises().get(self.assessment.channel(), cell)
    }

    /// `None` for an undamaged cell, which stays grey so that the least damage stands out.
    pub fn color(&self, cell: Cell) -> Option<Color> {
        (self.value(cell) > 0.0)
            .then(|| Overlay::Sections.color_of((self.value(cell) / self.top) as f32))
    }

    pub fn overall_damage(&self) -> f64 {
        self.assessment.rises().total(Channel::Beam)
    }

    pub fn scale_title(&self) -> &'static str {
        match (self.assessment.channel(), self.is_of_a_run) {
            (Channel::Collision, true) => "Impact force, N·s",
            (Channel::Collision, false) => "Impact force",
            (Channel::Beam, _) => "Structural damage",
        }
    }

    pub fn export(&self, export: Export) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        Ok(match export {
            Export::SectionsCsv => report::sections_csv(&self.assessment)?,
            Export::LocationsCsv => report::locations_csv(&self.assessment)?,
            Export::Json => {
                format!("{:#}\n", report::assessment_json(&self.assessment, &self.bands)).into()
            }
            Export::Png => self.png()?,
        })
    }

    pub fn heatmap(&self) -> Heatmap<'_> {
        let outlines = self.vehicle.as_deref().unwrap_or_else(|| Outlines::usual());
        Heatmap::of(self.assessment.rises(), self.assessment.channel(), self.top, outlines)
    }

    /// The sheet on white, a few times as large as its SVG.
    fn png(&self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        const SIZE: [f32; 2] = [440.0, 570.0];
        const SCALE: f32 = 3.0;

        let size = SIZE.map(|side| (side * SCALE) as u32);
        let pixels = vec![[u8::MAX; 4]; (size[0] * size[1]) as usize];
        let mut image = crate::render::Image { size, pixels };
        image.draw_svg(&self.sheet().svg(SIZE).0, SCALE)?;
        Ok(image.to_png()?)
    }

    fn sheet(&self) -> Heatmap<'_> {
        Heatmap {
            heading: vec![
                self.caption.clone(),
                self.summary.clone(),
                self.scale_title().to_owned(),
            ],
            ..self.heatmap()
        }
    }
}

//! Which of the panels round the 3D view are shown.

/// From this width of the window on, the materials and the scenario each have a side of their own.
const WIDE: f32 = 1700.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    Materials,
    Scenario,
    Lower,
    Heatmap,
}

impl Region {
    pub const ALL: [Self; 4] = [Self::Materials, Self::Scenario, Self::Lower, Self::Heatmap];

    pub fn label(self) -> &'static str {
        ["Materials panel", "Scenario panel", "Plots panel", "Heatmap panel"][self as usize]
    }
}

#[derive(Default)]
pub(crate) struct Panels {
    /// By region.
    hidden: [bool; Region::ALL.len()],
    /// Hides them all, and remembers which to bring back.
    pub is_view_alone: bool,
    /// Where the two share a side: whether the scenario is in front of the materials.
    pub scenario_in_front: bool,
}

impl Panels {
    pub fn shows(&self, region: Region) -> bool {
        !self.is_view_alone && !self.hidden[region as usize]
    }

    pub fn reveal_scenario(&mut self) {
        if !self.shows(Region::Scenario) {
            self.toggle(Region::Scenario);
        }
        self.scenario_in_front = true;
    }

    pub fn toggle(&mut self, region: Region) {
        let was_shown = self.shows(region);
        if std::mem::take(&mut self.is_view_alone) {
            self.hidden.fill(true);
        }
        self.hidden[region as usize] = was_shown;
    }
}

/// Whether the materials and the scenario each have a side. `choice` is the user's, if they made one.
pub(crate) fn has_two_sides(context: &egui::Context, choice: Option<bool>) -> bool {
    choice.unwrap_or(context.content_rect().width() >= WIDE)
}

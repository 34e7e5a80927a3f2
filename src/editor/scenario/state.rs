/// What the inspector shows: a position in one of the scenario's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Selection {
    Force(usize),
    Expectation(usize),
}

/// Which half of the scenario its panel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tab {
    Asset,
    #[default]
    Forces,
}

#[derive(Default)]
pub(crate) struct ScenarioView {
    pub selection: Option<Selection>,
    /// Whether an edit to a force leaves the others of its name alone.
    pub edits_one_force: bool,
    /// The force that was just placed or duplicated. It has another's name, and is often about to
    /// become something else, so edits leave the others alone.
    pub new_force: Option<usize>,
    pub reveal_force: bool,
    /// Asks the force's name field to take the keyboard.
    pub start_renaming_force: bool,
    pub tab: Tab,
    /// See [`crate::render::Picture::explosion`]. It counts only while the asset's tab is shown.
    pub explosion: f64,
    /// See [`crate::render::Picture::depth`]. Like the next, it too counts only in that tab.
    pub depth: Option<usize>,
    pub shows_seams: bool,
    /// Whether the pointer paints anchors.
    pub picking_anchors: bool,
}

impl ScenarioView {
    pub fn selected_force(&self) -> Option<usize> {
        if let Selection::Force(index) = self.selection? { Some(index) } else { None }
    }

    pub fn is_picking_anchors(&self) -> bool {
        self.picking_anchors && self.tab == Tab::Asset
    }

    pub fn shown_explosion(&self) -> f64 {
        if self.tab == Tab::Asset { self.explosion } else { 0.0 }
    }
}

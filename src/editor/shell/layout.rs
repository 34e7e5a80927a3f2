//! Which page and which panels the window shows.

use egui::Context;
use strum::{IntoStaticStr, VariantArray};

use super::feature::{Feature, OpenScope};
use crate::editor::workspace::Workspace;

/// From this width of the window on, in points, the materials and the scenario each have a side.
const WIDTH_FOR_TWO_SIDES: f32 = 1700.0;

/// What fills the middle of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(crate) enum Page {
    #[default]
    Preview,
    Check,
    Tune,
    Table,
}

impl Page {
    pub fn label(self) -> &'static str {
        self.into()
    }
}

/// A tab of the Check workspace.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray,
)]
pub(crate) enum CheckTab {
    #[default]
    #[strum(serialize = "Every scenario")]
    Scenarios,
    Vehicles,
    Variations,
    #[strum(serialize = "Game logs")]
    Logs,
}

impl CheckTab {
    pub fn label(self) -> &'static str {
        self.into()
    }
}

/// A panel round the 3D view that the user can hide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(crate) enum Region {
    #[strum(serialize = "Materials panel")]
    Materials,
    #[strum(serialize = "Scenario panel")]
    Scenario,
    #[strum(serialize = "Plots panel")]
    Lower,
    #[strum(serialize = "Heatmap panel")]
    Heatmap,
}

impl Region {
    pub fn label(self) -> &'static str {
        self.into()
    }
}

/// A tab of the panel under the timeline. The plots stand in for a tab that has nothing to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(crate) enum LowerTab {
    /// Only the Tune page has this one.
    Hits,
    #[default]
    #[strum(serialize = "Damage and losses")]
    Story,
    Locations,
    #[strum(serialize = "Crash test")]
    CrashTest,
    #[strum(serialize = "Health plots")]
    Plots,
    Debris,
    Why,
    #[strum(serialize = "Against the pinned run")]
    Pinned,
}

impl LowerTab {
    pub fn label(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LayoutCommand {
    /// The user's choice of a page. It also ends "The 3D view alone".
    SetPage(Page),
    /// Shows the page of a feature that has something to show, and leaves the panels as they are.
    TurnTo(Page),
    /// Turns to the Check workspace, on this tab.
    ShowCheck(CheckTab),
    SetLowerTab(LowerTab),
    TogglePanel(Region),
    ToggleViewAlone,
}

#[derive(Default)]
pub(crate) struct WindowLayout {
    page: Page,
    check_tab: CheckTab,
    lower_tab: LowerTab,
    hidden: Vec<Region>,
    /// True while every panel is hidden. `hidden` still says which to leave out afterwards.
    is_view_alone: bool,
    /// Whether the scenario covers the materials, where the two share a side.
    is_scenario_in_front: bool,
}

impl WindowLayout {
    pub fn page(&self) -> Page {
        self.page
    }

    pub fn check_tab(&self) -> CheckTab {
        self.check_tab
    }

    pub fn lower_tab(&self) -> LowerTab {
        self.lower_tab
    }

    pub fn shows(&self, region: Region) -> bool {
        !self.is_view_alone && !self.hidden.contains(&region)
    }

    pub fn is_view_alone(&self) -> bool {
        self.is_view_alone
    }

    pub fn is_scenario_in_front(&self) -> bool {
        self.is_scenario_in_front
    }

    pub(super) fn set_scenario_in_front(&mut self, is_in_front: bool) {
        self.is_scenario_in_front = is_in_front;
    }

    pub(super) fn handle(&mut self, command: LayoutCommand) {
        match command {
            LayoutCommand::SetPage(page) => {
                self.turn_to(page);
                self.is_view_alone = false;
            }
            LayoutCommand::TurnTo(page) => self.turn_to(page),
            LayoutCommand::ShowCheck(tab) => {
                self.check_tab = tab;
                self.turn_to(Page::Check);
            }
            LayoutCommand::SetLowerTab(tab) => self.lower_tab = tab,
            LayoutCommand::TogglePanel(region) if self.shows(region) => self.hidden.push(region),
            LayoutCommand::TogglePanel(region) => self.reveal(region),
            LayoutCommand::ToggleViewAlone => {
                self.is_view_alone = !self.is_view_alone;
                self.turn_to(Page::Preview);
            }
        }
    }

    /// Tune opens on the table of hits, with the materials beside it.
    fn turn_to(&mut self, page: Page) {
        if page == Page::Tune {
            self.lower_tab = LowerTab::Hits;
            self.is_scenario_in_front = false;
            self.reveal(Region::Lower);
        } else if self.lower_tab == LowerTab::Hits {
            self.lower_tab = LowerTab::default();
        }
        self.page = page;
    }

    /// If the 3D view was alone, only this panel joins it.
    fn reveal(&mut self, region: Region) {
        if self.is_view_alone {
            self.is_view_alone = false;
            self.hidden = Region::VARIANTS.to_vec();
        }
        self.hidden.retain(|&hidden| hidden != region);
    }
}

impl Feature for WindowLayout {
    fn on_open(&mut self, scope: OpenScope, workspace: &Workspace) {
        if !scope.includes_scenario() {
            return;
        }
        // Tune has a 3D view of its own, which shows what has been opened.
        if self.page != Page::Tune {
            self.turn_to(Page::Preview);
        }
        // Why was about something in the former scenario.
        if self.lower_tab == LowerTab::Why {
            self.lower_tab = LowerTab::default();
        }
        let needs_its_panel =
            workspace.is_scenario_blank() || workspace.scenario.content.is_scene();
        if needs_its_panel && self.page == Page::Preview {
            self.reveal(Region::Scenario);
            self.is_scenario_in_front = true;
        }
    }
}

/// Whether the materials and the scenario each have a side. `choice` is the user's, if they made one.
pub(super) fn has_two_sides(window: &Context, choice: Option<bool>) -> bool {
    choice.unwrap_or(window.content_rect().width() >= WIDTH_FOR_TWO_SIDES)
}

//! The 3D view, and what the mouse does in it.

mod asset_gizmos;
mod brush;
mod cells;
mod command;
mod compass;
mod force_gizmo;
mod forces;
mod handles;
mod legend;
mod lens;
mod marks;
mod navigation;
mod notices;
mod object_gizmo;
mod placing;
mod planes;
mod scene;
mod tool_options;
mod toolbar;

use std::collections::BTreeSet;

use blastlab_core::{sections::Cell, study::LedgerSubject};
use egui::{Sense, Ui, WidgetInfo, vec2};
use strum::VariantArray;

use self::{brush::AnchorBrush, navigation::Navigator, planes::ViewCut};
use crate::{
    editor::{
        author::scenario::{AssetView, ScenarioCommand, Tool},
        preview::{heatmap::HeatmapPanel, verdict::VerdictBar},
        shell::{
            Feature, Graphics, HandlerContext, LayoutCommand, OpenScope, PanelContext,
            menu::{self, MenuItem, action, toggle},
        },
        theme::{GAP, palette},
        workspace::Workspace,
    },
    render::{Overlay, Picture},
};

pub(crate) use self::command::{ViewCommand, Viewpoint};

/// What the 3D view shows of the other features.
pub(crate) struct ViewportInputs<'a> {
    pub graphics: &'a Graphics,
    /// `None` unless the Asset tab is open. The view then has the asset's gizmos in place of the forces'.
    pub asset_view: Option<AssetView>,
    /// True while the Scene tab is open. The view then has the gizmo of the active object.
    pub is_arranging: bool,
    /// The names of the objects that are not drawn.
    pub hidden: &'a BTreeSet<String>,
    pub heatmap: &'a HeatmapPanel,
    pub verdict: &'a VerdictBar,
    /// Why the materials should be fitted to the asset, if they should.
    pub fit_reason: Option<&'a str>,
    /// The bond, chunk or hit whose history Why has.
    pub subject: Option<LedgerSubject>,
    /// True while the Why tab is chosen, so that its subject is marked on the asset.
    pub marks_subject: bool,
    pub is_playing: bool,
    pub is_view_alone: bool,
    /// The name of a mesh that is being read.
    pub awaited_file: Option<String>,
}

impl ViewportInputs<'_> {
    fn marked_subject(&self) -> Option<LedgerSubject> {
        if self.marks_subject { self.subject } else { None }
    }

    fn is_painting_anchors(&self) -> bool {
        self.asset_view.is_some_and(|view| view.is_painting_anchors)
    }
}

#[derive(Default)]
pub(crate) struct Viewport {
    tool: Tool,
    overlay: Overlay,
    navigator: Navigator,
    /// Whether dragged values go in round steps. Holding Ctrl does the opposite.
    snaps: bool,
    cut: Option<ViewCut>,
    brush: AnchorBrush,
    picture: Option<Picture>,
    pointed_cell: Option<Cell>,
}

impl Feature for Viewport {
    fn on_open(&mut self, scope: OpenScope, workspace: &Workspace) {
        if !scope.includes_scenario() {
            return;
        }
        self.navigator.frame_asset();
        self.cut = None;
        // This overlay was for work on the former scenario's anchors.
        if self.overlay == Overlay::Anchors {
            self.overlay = Overlay::Look;
        }

        // Dents show where a vehicle was struck. Rubble does not, and a snapshot has neither.
        let family = workspace.scenario.content.family();
        let shows_dents = family.crumples() && workspace.snapshot.is_none();
        if self.overlay == Overlay::Look && family.front.is_some() && !shows_dents {
            self.overlay = Overlay::Sections;
        }
    }

    fn keep_valid(&mut self, workspace: &Workspace) {
        if !Overlay::available(workspace.scenario.content.family()).contains(&self.overlay) {
            self.overlay = Overlay::Look;
        }
    }
}

impl Viewport {
    /// What the view last showed.
    pub fn picture(&self) -> Option<&Picture> {
        self.picture.as_ref()
    }

    /// Takes what the view has drawn since the last call.
    pub fn take_picture(&mut self) -> Option<Picture> {
        self.picture.take()
    }

    /// The vehicle's section that was under the pointer when the view was last drawn.
    pub fn pointed_cell(&self) -> Option<Cell> {
        self.pointed_cell
    }

    #[cfg(test)]
    pub fn camera(&self) -> crate::render::Camera {
        self.navigator.camera
    }

    pub fn handle(&mut self, command: ViewCommand, context: &mut HandlerContext<'_>) {
        let camera = &mut self.navigator.camera;
        match command {
            ViewCommand::FrameAsset => self.navigator.frame_asset(),
            ViewCommand::FrameSelection => self.navigator.frames_selection = true,
            ViewCommand::LookFrom(viewpoint) => camera.look_from(viewpoint.side()),
            ViewCommand::ToggleOrthographic => camera.set_orthographic(!camera.is_orthographic()),
            ViewCommand::ToggleSnapping => self.snaps = !self.snaps,
            ViewCommand::ToggleCut if self.cut.is_some() => self.cut = None,
            ViewCommand::ToggleCut => self.cut = Some(ViewCut::facing(camera)),
            ViewCommand::SetTool(tool) => {
                self.tool = tool;
                context.send(ScenarioCommand::MakeWayFor(tool));
            }
            ViewCommand::SetOverlay(overlay) => self.overlay = overlay,
        }
    }

    /// What can be done to the 3D view.
    pub fn menu(&self, panel: &PanelContext<'_>, is_view_alone: bool) -> Vec<MenuItem> {
        let overlay_item = |&overlay: &Overlay| {
            toggle(self.overlay == overlay, overlay.label(), ViewCommand::SetOverlay(overlay))
        };
        let viewpoint_item =
            |&viewpoint: &Viewpoint| action(viewpoint.label(), ViewCommand::LookFrom(viewpoint));
        let overlays = Overlay::available(panel.scenario().family());
        vec![
            MenuItem::Submenu("Overlay", overlays.iter().map(overlay_item).collect()),
            MenuItem::Submenu(
                "Look from",
                Viewpoint::VARIANTS.iter().map(viewpoint_item).collect(),
            ),
            action("Frame the asset", ViewCommand::FrameAsset),
            action("Frame the selection", ViewCommand::FrameSelection),
            toggle(
                self.navigator.camera.is_orthographic(),
                "Orthographic",
                ViewCommand::ToggleOrthographic,
            ),
            toggle(self.cut.is_some(), "Cut open", ViewCommand::ToggleCut),
            toggle(self.snaps, "Snap", ViewCommand::ToggleSnapping),
            toggle(is_view_alone, "The 3D view alone", LayoutCommand::ToggleViewAlone),
        ]
    }

    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, inputs: &ViewportInputs<'_>) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, "3D view"));
        response.context_menu(|ui| menu::show(ui, panel, self.menu(panel, inputs.is_view_alone)));
        // A click takes the keyboard from any field, or the view's keys would go on being typed into it.
        if ui.rect_contains_pointer(rect) && ui.input(|input| input.pointer.any_pressed()) {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        ui.set_clip_rect(rect);
        ui.painter().rect_filled(rect, 0.0, palette(ui).inset);

        self.pointed_cell = None;
        let scene = match panel.preview.shown() {
            Some(run) if rect.is_positive() => {
                Some(self.show_scene(ui, panel, inputs, &response, run))
            }
            _ => None,
        };
        // With an obstacle the scene is an earlier run, so it is dimmed.
        if panel.preview.obstacle().is_some() {
            ui.painter().rect_filled(rect, 0.0, palette(ui).inset.gamma_multiply(0.6));
        }

        let below_toolbar = rect.with_min_y(self.toolbar(ui, panel, inputs, rect));
        let below_options =
            below_toolbar.with_min_y(self.tool_options(ui, panel, inputs, below_toolbar));
        if let Some(scene) = scene {
            let compass_center =
                below_toolbar.right_top() + vec2(-1.0, 1.0) * (compass::RADIUS + 2.0 * GAP);
            compass::show(ui, panel, compass_center, &scene.picture.camera);
            let verdict_area = inputs.verdict.ui(ui, panel, below_toolbar, inputs.fit_reason);
            legend::show_reading(ui, &scene, below_options, verdict_area);
            legend::show_colors(ui, panel, &scene.picture, below_options);
        }
        let left_of_compass =
            below_toolbar.with_max_x(below_toolbar.right() - 2.0 * (compass::RADIUS + GAP));
        notices::show(ui, panel, inputs, left_of_compass);
    }
}

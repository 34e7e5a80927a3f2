//! What holds the features together: the window, its layout, its menus, and the way of a command.

mod app;
mod command;
mod context;
mod controls;
pub(super) mod dialog;
mod dispatch;
mod editor;
mod feature;
mod features;
mod gestures;
mod graphics;
mod key_target;
mod layout;
mod lower_panel;
pub(super) mod menu;
mod menu_bar;
mod menus;
mod palette;
mod preferences;
mod probe;
mod screen;
mod shortcuts;
mod status;
mod status_bar;
mod tool_button;
mod waiting;

pub use self::probe::{Probe, ProbeStep};
pub(crate) use self::{
    command::Command,
    context::{HandlerContext, PanelContext},
    dialog::{Answer, Dialog},
    editor::Editor,
    feature::{Feature, OpenScope},
    graphics::Graphics,
    layout::{CheckTab, LayoutCommand, LowerTab, Page},
    preferences::Preferences,
    status::StatusLine,
    tool_button::ToolButton,
    waiting::WaitingDialog,
};

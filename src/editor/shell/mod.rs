//! What holds the features together: the window, its layout, menus and prompts, and the way of a command.

pub(super) mod answer;
pub(super) mod app;
pub(super) mod command;
pub(super) mod context;
pub(super) mod controls;
mod dispatch;
pub(super) mod editor;
pub(super) mod graphics;
pub(super) mod layout;
pub(super) mod lower;
pub(super) mod menu_bar;
pub(super) mod menus;
pub(super) mod palette;
pub(super) mod panels;
pub(super) mod preferences;
pub(super) mod probe;
pub(super) mod prompt;
pub(super) mod shortcuts;
pub(super) mod status;
pub(super) mod status_bar;
pub(super) mod studies;
pub(super) mod view;
pub(super) mod waiting;

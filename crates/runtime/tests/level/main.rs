//! The runtime as a game uses it: through an exported file and a [`blastlab_runtime::Level`].

mod files;
mod game;
mod hits;
mod impacts;
mod saves;

//! What can be asked of the [`WhyPanel`](super::WhyPanel).

use blastlab_core::study::LedgerSubject;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WhyCommand {
    /// Shows the history of a bond or a chunk of the run on show, and opens the Why tab.
    Inspect(LedgerSubject),
    /// Lets go of the bond or chunk, so that the selected force's history is shown.
    FollowSelection,
}

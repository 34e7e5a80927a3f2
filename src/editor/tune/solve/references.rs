//! What the open asset can be fitted to behave like.

use blastlab_core::{material::Reference, project::variants::reference_of, study::Case};

use crate::editor::{
    tune::fit::saved_reference,
    workspace::{Opening, Workspace},
};

/// The likeliest comes first: that of the last fit, the scenario as it was saved, or a plain specimen.
/// The project's other scenarios follow.
pub(super) fn references_for(case: &Case, workspace: &Workspace) -> Vec<Reference> {
    let mut candidates = Vec::new();
    candidates.extend(reference_of(case));
    candidates.extend(saved_reference(workspace));
    candidates.push(Reference::Specimen);

    let project = workspace.folder();
    let rules = workspace.configuration.saved().map_or(case.rules(), |saved| saved.rules);
    for entry in workspace.scenarios() {
        if !entry.is_open
            && let Opening::Path(path) = entry.opening
        {
            candidates.push(Reference::Scenario { file: project.store(&path), rules });
        }
    }

    let mut references = Vec::new();
    for candidate in candidates {
        if !references.contains(&candidate) {
            references.push(candidate);
        }
    }
    references
}

pub(super) fn label_of(reference: &Reference) -> String {
    match reference {
        Reference::Specimen => "A plain wall or pane of each material".to_owned(),
        Reference::Itself { fracture: None, rules } => {
            format!("This scenario under the {} rules", rules.key())
        }
        Reference::Itself { fracture: Some(cut), rules } => {
            format!(
                "This scenario as {} × {}, under the {} rules",
                cut.chunks,
                cut.pattern.label(),
                rules.key()
            )
        }
        Reference::Scenario { file, rules } => format!("{file}, under the {} rules", rules.key()),
    }
}

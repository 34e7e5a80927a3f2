use crate::editor::Editor;

impl Editor {
    pub fn make_it_stand(&mut self) {
        let raises = self.studies.verdict.changes(&self.preview);
        let Some(first) = raises.first() else { return };
        self.workspace.edit_library(None, |library| {
            for raise in &raises {
                if let Some(material) = library.materials.get_mut(raise.material) {
                    material.set(raise.property, raise.value);
                }
            }
        });
        let told: Vec<String> = raises.iter().map(ToString::to_string).collect();
        (self.view.library.material, self.view.status) =
            (first.material, Some(format!("Raised {}", told.join(", and "))));
    }
}

//! Merges changes on disk into a library that is a folder. Each of its materials has a file of its
//! own, so a change to one of them does not clash with edits to the others.

use std::{collections::HashMap, path::Path, sync::Arc};

use blastlab_core::{
    material::{Library, Material, MaterialId},
    project::open_as,
};

use super::document::Document;

impl Document<Library> {
    /// Takes in what has changed on disk of the materials that have no edits here. The library goes on
    /// counting as changed on disk only if a material has changed in both places. Returns whether
    /// anything was taken in.
    pub(super) fn merge_from_disk(&mut self) -> bool {
        let (Some(folder), Some(base)) = (&self.path, &self.saved) else { return false };
        if !(folder.is_dir() && self.has_edits() && self.has_changed_on_disk()) {
            return false;
        }
        let Ok(theirs) = open_as::<Library>(folder) else { return false };
        let merge = ThreeWayMerge::of(base, &self.content, &theirs.content);

        let has_news = merge.merged != self.content.materials;
        self.saved = Some(Arc::new(Library::new(merge.new_base)));
        if has_news {
            self.content = Arc::new(Library::new(merge.merged));
        }
        if !merge.has_clash {
            self.fingerprint = theirs.fingerprint;
        }
        has_news
    }
}

#[derive(Default)]
struct ThreeWayMerge {
    merged: Vec<Material>,
    /// What the edits count from afterwards: the files as they are, but for those that clash.
    new_base: Vec<Material>,
    has_clash: bool,
}

impl ThreeWayMerge {
    /// `ours` has the edits made here, and `theirs` is on disk. Both started from `base`.
    fn of(base: &Library, ours: &Library, theirs: &Library) -> Self {
        let in_base = MaterialIndex::of(base);
        let in_ours = MaterialIndex::of(ours);
        let in_theirs = MaterialIndex::of(theirs);
        let mut merge = Self::default();

        for own in &ours.materials {
            let original = in_base.find(own);
            let on_disk = in_theirs.find(own);
            if original == Some(own) {
                merge.merged.extend(on_disk.cloned());
                merge.new_base.extend(on_disk.cloned());
                continue;
            }
            let is_on_disk =
                |material: &Material| on_disk.is_some_and(|stored| material.behaves_like(stored));
            let clashes =
                original.is_some_and(|original| !is_on_disk(original) && !is_on_disk(own));
            merge.has_clash |= clashes;
            merge.merged.push(own.clone());
            merge.new_base.extend(if clashes { original } else { on_disk }.cloned());
        }

        for on_disk in theirs.materials.iter().filter(|material| in_ours.find(material).is_none()) {
            // A material that is in the base has been deleted here, and stays deleted.
            if in_base.find(on_disk).is_none() {
                merge.merged.push(on_disk.clone());
            }
            merge.new_base.push(on_disk.clone());
        }
        merge
    }
}

/// Finds a material by its file, or by its id if it has had no file yet.
struct MaterialIndex<'a> {
    by_file: HashMap<&'a Path, &'a Material>,
    by_id: HashMap<MaterialId, &'a Material>,
}

impl<'a> MaterialIndex<'a> {
    fn of(Library { materials, .. }: &'a Library) -> Self {
        Self {
            by_file: materials
                .iter()
                .filter_map(|material| Some((material.file.as_deref()?, material)))
                .collect(),
            by_id: materials.iter().map(|material| (material.id, material)).collect(),
        }
    }

    fn find(&self, material: &Material) -> Option<&'a Material> {
        let by_file = material.file.as_deref().and_then(|file| self.by_file.get(file));
        by_file.or(self.by_id.get(&material.id)).copied()
    }
}

//! In a library that is a folder each material has a file of its own, so a change to one of them on
//! disk does not clash with edits to the others.

use std::{collections::HashMap, path::Path, sync::Arc};

use blastlab_core::{
    material::{Library, Material, MaterialId},
    project::{Opened, open_as},
};

use super::Document;

impl Document<Library> {
    /// Takes in what has changed on disk of the materials that have no edits here. It goes on
    /// counting as changed on disk only if a material has changed in both places. Returns whether
    /// anything was taken in.
    pub(super) fn merge_from_disk(&mut self) -> bool {
        let folder = self.path.as_deref().filter(|it| it.is_dir() && self.has_edits());
        let opened = folder.filter(|_| self.has_changed_on_disk()).and_then(|it| open_as(it).ok());
        let (Some(Opened::<Library> { content: theirs, fingerprint, .. }), Some(base)) =
            (opened, &self.saved)
        else {
            return false;
        };
        let (before, now, mine) = (Index::of(base), Index::of(&theirs), Index::of(&self.content));
        let (mut merged, mut new_base, mut has_clash) = (Vec::new(), Vec::new(), false);
        for own in &self.content.materials {
            match (before.find(own), now.find(own)) {
                (Some(old), new) if old == own => {
                    merged.extend(new.cloned());
                    new_base.extend(new.cloned());
                }
                (old, new) => {
                    let is_alike = |other: Option<&Material>| {
                        other.zip(new).is_some_and(|(a, b)| a.behaves_like(b))
                    };
                    let clashes = old.is_some() && !is_alike(old) && !is_alike(Some(own));
                    has_clash |= clashes;
                    merged.push(own.clone());
                    new_base.extend(if clashes { old } else { new }.cloned());
                }
            }
        }
        for new in theirs.materials.iter().filter(|it| mine.find(it).is_none()) {
            // One that was here before has been deleted here.
            merged.extend(before.find(new).is_none().then(|| new.clone()));
            new_base.push(new.clone());
        }

        let has_news = merged != self.content.materials;
        self.saved = Some(Arc::new(Library::new(new_base)));
        if has_news {
            self.content = Arc::new(Library::new(merged));
        }
        if !has_clash {
            self.fingerprint = fingerprint;
        }
        has_news
    }
}

/// Finds a material by its file, or by its id if it has had none yet.
struct Index<'a> {
    by_file: HashMap<&'a Path, &'a Material>,
    by_id: HashMap<MaterialId, &'a Material>,
}

impl<'a> Index<'a> {
    fn of(Library { materials, .. }: &'a Library) -> Self {
        Self {
            by_file: materials.iter().filter_map(|it| Some((it.file.as_deref()?, it))).collect(),
            by_id: materials.iter().map(|it| (it.id, it)).collect(),
        }
    }

    fn find(&self, like: &Material) -> Option<&'a Material> {
        like.file
            .as_deref()
            .and_then(|file| self.by_file.get(file))
            .or(self.by_id.get(&like.id))
            .copied()
    }
}

//! Follows the parts of a mesh that have been renamed since the scenario listed them.

use std::collections::{HashMap, HashSet};

use super::{AssetSource, Family, Flaw, Part};

/// With more names than this, they are not compared in pairs. That would be too slow for every
/// frame.
const MOST_COMPARED: usize = 100;

/// How the parts of an asset's file differ from those that the scenario lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RenamedParts {
    /// Each listed part whose new name is obvious, with that name.
    pub matched: Vec<(Part, String)>,
    /// The listed parts that have no obvious match in the file.
    pub gone: Vec<Part>,
    /// The names in the file that have no obvious match among the listed parts.
    pub unlisted: Vec<String>,
}

/// A position in [`RenamedParts::gone`], and the position of its new name in [`RenamedParts::unlisted`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    gone: usize,
    unlisted: usize,
}

impl RenamedParts {
    /// Pairs each gone part with the one unlisted name that has the same `key`, if no other part has it.
    fn match_by(&mut self, key: fn(&str) -> String) {
        #[derive(Default)]
        struct Namesakes {
            gone: Vec<usize>,
            unlisted: Vec<usize>,
        }

        let mut by_key: HashMap<String, Namesakes> = HashMap::new();
        for (index, part) in self.gone.iter().enumerate() {
            by_key.entry(key(&part.name)).or_default().gone.push(index);
        }
        for (index, name) in self.unlisted.iter().enumerate() {
            by_key.entry(key(name)).or_default().unlisted.push(index);
        }
        let mut pairs = Vec::new();
        for namesakes in by_key.into_values() {
            if let (&[gone], &[unlisted]) = (&*namesakes.gone, &*namesakes.unlisted) {
                pairs.push(Pair { gone, unlisted });
            }
        }
        self.take_pairs(pairs);
    }

    /// Pairs names of which one contains the other, as `Pane` and `SM_Pane`, if neither fits a second.
    fn match_by_containment(&mut self) {
        if self.gone.len().max(self.unlisted.len()) > MOST_COMPARED {
            return;
        }
        let mut candidates = Vec::new();
        for (gone, part) in self.gone.iter().enumerate() {
            let old = letters_and_digits(&part.name);
            for (unlisted, name) in self.unlisted.iter().enumerate() {
                let new = letters_and_digits(name);
                if old.len().min(new.len()) >= 3 && (old.contains(&new) || new.contains(&old)) {
                    candidates.push(Pair { gone, unlisted });
                }
            }
        }
        let is_unambiguous = |pair: &Pair| {
            let shares_a_name =
                |other: &&Pair| other.gone == pair.gone || other.unlisted == pair.unlisted;
            candidates.iter().filter(shares_a_name).count() == 1
        };
        self.take_pairs(candidates.iter().copied().filter(is_unambiguous).collect());
    }

    /// Pairs the rest in order, if as many parts have come as have gone, and the gone ones were all
    /// alike. Any pairing then gives the same result.
    fn match_the_rest(&mut self) {
        let are_alike = self.gone.windows(2).all(|pair| pair[0].is_made_like(&pair[1]));
        if are_alike && self.gone.len() == self.unlisted.len() {
            self.take_pairs(
                (0..self.gone.len()).map(|index| Pair { gone: index, unlisted: index }).collect(),
            );
        }
    }

    /// Moves the pairs from `gone` and `unlisted` to `matched`.
    fn take_pairs(&mut self, mut pairs: Vec<Pair>) {
        pairs.sort_unstable();
        for Pair { gone, unlisted } in pairs {
            self.matched.push((self.gone[gone].clone(), self.unlisted[unlisted].clone()));
        }
        let old_names: HashSet<&str> = self.matched.iter().map(|(part, _)| &*part.name).collect();
        let new_names: HashSet<&String> = self.matched.iter().map(|(_, name)| name).collect();
        self.gone.retain(|part| !old_names.contains(&*part.name));
        self.unlisted.retain(|name| !new_names.contains(name));
    }
}

impl Part {
    fn is_made_like(&self, other: &Self) -> bool {
        self.material == other.material && self.density == other.density
    }
}

impl Family {
    /// Compares the listed parts with the file's, and matches their names from the surest sign to
    /// the weakest.
    pub fn renamed_parts(&self) -> RenamedParts {
        let names = self.asset.part_names();
        // A built-in shape's parts must all be listed, and a file that is not read has no names yet.
        if self.asset.link().is_none() || names.is_empty() {
            return RenamedParts::default();
        }
        let present: HashSet<&str> = names.iter().copied().collect();
        let listed: HashSet<&str> = self.parts.iter().map(|part| &*part.name).collect();
        let mut renamed = RenamedParts::default();
        renamed
            .gone
            .extend(self.parts.iter().filter(|part| !present.contains(&*part.name)).cloned());
        for (id, name) in names.iter().enumerate() {
            if !listed.contains(name) && self.keeps_part(id) {
                renamed.unlisted.push((*name).to_owned());
            }
        }
        if !renamed.gone.is_empty() && !renamed.unlisted.is_empty() {
            renamed.match_by(letters_and_digits);
            let renumbered = self.take_renumbered(&mut renamed, &names);
            renamed.match_by(without_number);
            renamed.match_by_containment();
            renamed.match_the_rest();
            renamed.gone.extend(renumbered.gone);
            renamed.unlisted.extend(renumbered.unlisted);
        }
        renamed
    }

    /// When `Cube` goes and `Cube.003` comes, `Cube.001` and `Cube.002` may be other objects than before.
    /// Takes each such series out of `renamed` if its materials differ, and returns all of its members.
    fn take_renumbered(&self, renamed: &mut RenamedParts, names: &[&str]) -> RenamedParts {
        let new_stems: HashSet<String> =
            renamed.unlisted.iter().map(|name| without_number(name)).collect();
        let mut gone_by_stem = HashMap::new();
        for part in &renamed.gone {
            gone_by_stem.insert(without_number(&part.name), part);
        }
        let mut stems = HashSet::new();
        for part in &self.parts {
            let stem = without_number(&part.name);
            let differs = gone_by_stem.get(&stem).is_some_and(|gone| !gone.is_made_like(part));
            if differs && new_stems.contains(&stem) {
                stems.insert(stem);
            }
        }
        let is_settled = |name: &str| {
            renamed.matched.iter().any(|(part, new_name)| part.name == name || new_name == name)
        };
        let is_member = |name: &str| stems.contains(&without_number(name)) && !is_settled(name);
        let series = RenamedParts {
            matched: Vec::new(),
            gone: self.parts.iter().filter(|part| is_member(&part.name)).cloned().collect(),
            unlisted: names
                .iter()
                .filter(|name| is_member(name))
                .map(|&name| name.to_owned())
                .collect(),
        };
        renamed.gone.retain(|part| !series.gone.contains(part));
        renamed.unlisted.retain(|name| !series.unlisted.contains(name));
        series
    }

    /// The renamed parts, if the user must say which is which. That is so when an unlisted part may be
    /// one that is gone, and making it like the first listed one would change its material.
    pub fn unclear_parts(&self) -> Option<RenamedParts> {
        let first = self.parts.first()?;
        let renamed = self.renamed_parts();
        let matters = renamed.gone.iter().any(|part| !part.is_made_like(first));
        if matters && !renamed.unlisted.is_empty() { Some(renamed) } else { None }
    }

    pub(super) fn unclear_parts_flaw(&self) -> Option<Flaw> {
        const MOST_NAMED: usize = 5;
        let RenamedParts { gone, unlisted, .. } = self.unclear_parts()?;
        let quoted = |names: Vec<&String>| {
            let named: Vec<String> =
                names.iter().take(MOST_NAMED).map(|name| format!("{name:?}")).collect();
            named.join(", ") + if names.len() > MOST_NAMED { " and more" } else { "" }
        };
        let cause = format!(
            "The mesh's parts were {}, and are now {}; \
             list them under their new names, or let the editor ask which is which",
            quoted(gone.iter().map(|part| &part.name).collect()),
            quoted(unlisted.iter().collect()),
        );
        Some(Flaw::at("parts", cause))
    }

    /// Lists each part that has obviously been renamed under its new name.
    pub fn follow_renames(&mut self) {
        self.rename_parts(&self.renamed_parts().matched);
    }

    /// Gives each new name the material, the cut and the other settings of its former part, which is no
    /// longer listed after that. Several names may have one former part.
    pub fn rename_parts(&mut self, renames: &[(Part, String)]) {
        let mut successors: HashMap<&str, Vec<&String>> = HashMap::new();
        for (part, name) in renames {
            successors.entry(&part.name).or_default().push(name);
        }
        let names_for = |old: &String| match successors.get(old.as_str()) {
            Some(names) => names.iter().map(|&name| name.clone()).collect(),
            None => vec![old.clone()],
        };
        for part in std::mem::take(&mut self.parts) {
            let renamed =
                names_for(&part.name).into_iter().map(|name| Part { name, ..part.clone() });
            self.parts.extend(renamed);
        }
        if let AssetSource::Mesh(mesh) = &mut self.asset {
            for (old, cut) in std::mem::take(&mut mesh.fracture.parts) {
                mesh.fracture.parts.extend(names_for(&old).into_iter().map(|name| (name, cut)));
            }
            mesh.import.leave_out = mesh.import.leave_out.iter().flat_map(names_for).collect();
        }
    }
}

/// The name in lower case, without punctuation or spaces.
fn letters_and_digits(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// As [`letters_and_digits`], and without the number that modelling programs add to a copy's name,
/// as in `Pane.001`.
fn without_number(name: &str) -> String {
    letters_and_digits(name).trim_end_matches(|letter: char| letter.is_ascii_digit()).to_owned()
}

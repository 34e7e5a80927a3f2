//! An index of the parts in a vehicle's files. A part is parsed when it is first asked for.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{
    files::{VehicleFile, VehicleFiles},
    layout,
    syntax::{self, MOST_VALUES, TextPosition},
    value::Value,
    warnings::{VehicleWarnings, WarningKind},
};
use crate::{
    diagnostic::FileError,
    disk::{has_extension, refuse_conflict},
};

/// The most parts in all the files, whether or not the vehicle uses them.
const MOST_OFFERED: usize = 200_000;

pub(super) struct JbeamPart {
    pub name: Rc<str>,
    pub file: Rc<Path>,
    /// An object with the part's `nodes`, `beams`, `slots` and so on.
    pub sections: Value,
    /// How many values `sections` has at any depth.
    value_count: usize,
}

impl JbeamPart {
    /// An error at `line`, or else at the start of the part.
    pub fn error(&self, line: Option<usize>, cause: impl Into<String>) -> FileError {
        FileError::new(&self.file, cause).on_line(line.or(self.sections.line()))
    }
}

/// One file's version of a part.
struct PartSource {
    file: Rc<Path>,
    /// The file's text and the part's place in it, or the reason why the file does not parse.
    source: Result<(Rc<str>, TextPosition), Rc<FileError>>,
    is_main: bool,
}

pub(super) struct Catalogue<'a> {
    pub files: VehicleFiles<'a>,
    /// The vehicle's own folder. Its parts hide any others with their names.
    pub folder: PathBuf,
    warnings: &'a VehicleWarnings,
    /// Every file's version of each part, keyed by the part's name.
    offers: BTreeMap<Rc<str>, Vec<PartSource>>,
    offer_count: usize,
    parsed: BTreeMap<Rc<str>, Rc<JbeamPart>>,
    /// How much of [`MOST_VALUES`] the parts that were asked for have left.
    values_left: usize,
    /// The fault of the first file that does not parse, or of one that seems to have a main part.
    first_fault: Option<Rc<FileError>>,
    /// The folders and zips of the game's shared parts. They are only read if a part is missing.
    unread_common: Vec<PathBuf>,
}

impl<'a> Catalogue<'a> {
    /// Indexes the parts in `listing`, which has the files under `root`.
    pub fn new(
        files: VehicleFiles<'a>,
        warnings: &'a VehicleWarnings,
        root: &Path,
        listing: &[VehicleFile],
    ) -> Result<Self, FileError> {
        let mut catalogue = Self {
            files,
            folder: root.to_owned(),
            warnings,
            offers: BTreeMap::new(),
            offer_count: 0,
            parsed: BTreeMap::new(),
            values_left: MOST_VALUES,
            first_fault: None,
            unread_common: Vec::new(),
        };
        catalogue.add_files(listing)?;
        let mains = catalogue.offers.values().flatten().filter(|offer| offer.is_main);
        catalogue.folder = layout::vehicle_folder(root, listing, mains.map(|offer| &*offer.file))?;
        let places = [&catalogue.folder, root].map(layout::common_folders);
        for place in BTreeSet::from_iter(places.concat()) {
            if !listing.iter().any(|file| file.path.starts_with(&place)) {
                catalogue.unread_common.push(place);
            }
        }
        Ok(catalogue)
    }

    /// Frees the text of every part, and keeps only the means to read further files.
    pub fn into_files(self) -> VehicleFiles<'a> {
        self.files
    }

    fn add_files(&mut self, listing: &[VehicleFile]) -> Result<(), FileError> {
        for file in listing.iter().filter(|file| has_extension(&file.path, "jbeam")) {
            let text: Rc<str> = self.files.read_text(file)?.into();
            let file: Rc<Path> = file.path.as_path().into();
            let indexed = refuse_conflict(&file, &text)
                .and_then(|()| syntax::index_parts(&file, &text, MOST_OFFERED + 1));
            match indexed {
                Ok(parts) => {
                    // Of a name that one file repeats, the last part counts.
                    for part in parts.into_iter().rev() {
                        let source = Ok((text.clone(), part.start));
                        let offer =
                            PartSource { file: file.clone(), source, is_main: part.is_main };
                        self.add_offer(part.name, offer)?;
                    }
                }
                Err(fault) => self.add_broken_file(file, &text, fault.into())?,
            }
        }
        Ok(())
    }

    /// The game passes over a file that does not parse. Here it is an error once the vehicle asks
    /// for a part that seems to be in it, since the vehicle would be incomplete.
    fn add_broken_file(
        &mut self,
        file: Rc<Path>,
        text: &str,
        fault: Rc<FileError>,
    ) -> Result<(), FileError> {
        let cause =
            format!("{}; the vehicle does not use this file, so it is skipped", fault.cause());
        self.warnings
            .add_at(WarningKind::BrokenFiles, &FileError::new(&file, cause).on_line(fault.line()));
        for name in syntax::keys_of_objects(text) {
            let offer =
                PartSource { file: file.clone(), source: Err(fault.clone()), is_main: false };
            self.add_offer(name.into(), offer)?;
        }
        if self.first_fault.is_none() || text.contains("\"main\"") {
            self.first_fault = Some(fault);
        }
        Ok(())
    }

    fn add_offer(&mut self, name: Rc<str>, offer: PartSource) -> Result<(), FileError> {
        self.offer_count += 1;
        if self.offer_count > MOST_OFFERED {
            let cause = format!("The files hold more than the limit of {MOST_OFFERED} parts");
            return Err(FileError::new(&offer.file, cause));
        }
        let offers = self.offers.entry(name).or_default();
        if offers.last().is_none_or(|last| !Rc::ptr_eq(&last.file, &offer.file)) {
            offers.push(offer);
        }
        Ok(())
    }

    /// The part with this name. Its values count against the limit each time that it is asked for,
    /// as its rows are gone through for each slot that it fills.
    pub fn find(&mut self, name: &str) -> Result<Option<Rc<JbeamPart>>, FileError> {
        while !self.offers.contains_key(name) && !self.unread_common.is_empty() {
            let place = self.unread_common.remove(0);
            let listing = self.files.list_if_present(&place)?;
            self.add_files(&listing)?;
        }
        let part = match self.parsed.get(name) {
            Some(part) => part.clone(),
            None => {
                let Some(part) = self.parse(name)?.map(Rc::new) else { return Ok(None) };
                self.parsed.insert(part.name.clone(), part.clone());
                part
            }
        };
        let values_left = self.values_left.checked_sub(part.value_count);
        self.values_left = values_left.ok_or_else(|| syntax::too_many_values(&part.file))?;
        Ok(Some(part))
    }

    fn parse(&self, name: &str) -> Result<Option<JbeamPart>, FileError> {
        let Some((name, offers)) = self.offers.get_key_value(name) else { return Ok(None) };
        // The vehicle's own folder comes first, and within that a file that parses.
        let rank =
            |offer: &PartSource| (!offer.file.starts_with(&self.folder), offer.source.is_err());
        let Some(best) = offers.iter().map(rank).min() else { return Ok(None) };
        let mut best_ranked = offers.iter().filter(|offer| rank(offer) == best);
        let Some(offer) = best_ranked.next() else { return Ok(None) };
        let (text, start) = offer.source.as_ref().map_err(|fault| FileError::clone(fault))?;
        if let Some(other) = best_ranked.next() {
            let [used, other] = [offer, other].map(|offer| self.warnings.name_of(&offer.file));
            self.warnings
                .add(format!("The part {name:?} is in both {used} and {other}; the first is used"));
        }
        let (sections, value_count) =
            syntax::parse_part(&offer.file, text, *start, self.values_left)?;
        Ok(Some(JbeamPart { name: name.clone(), file: offer.file.clone(), sections, value_count }))
    }

    /// The part that the configuration names, or else the only one of the slot type `main`.
    /// `opened` is the path that the user gave.
    pub fn main_part(
        &mut self,
        opened: &Path,
        named: Option<&str>,
    ) -> Result<Rc<JbeamPart>, FileError> {
        if let Some(name) = named {
            if let Some(part) = self.find(name)? {
                return Ok(part);
            }
            self.warnings.add(format!(
                "The configuration's main part {name:?} is in none of the files, so the \
                 vehicle's own is used"
            ));
        }
        let is_main = |offer: &PartSource| offer.is_main && offer.file.starts_with(&self.folder);
        let mut mains = self.offers.iter().filter(|(_, offers)| offers.iter().any(is_main));
        let only = match (mains.next(), mains.next()) {
            (Some((first, _)), Some((second, _))) => {
                let cause = format!(
                    "Both {first:?} and {second:?} are main parts; open one vehicle's folder, \
                     or a .pc file that names one"
                );
                return Err(FileError::new(opened, cause));
            }
            (only, _) => only.map(|(name, _)| name.clone()),
        };
        if let Some(name) = only
            && let Some(part) = self.find(&name)?
        {
            return Ok(part);
        }
        Err(match &self.first_fault {
            Some(fault) => FileError::clone(fault),
            None => FileError::new(
                opened,
                "No part in the folder has the `slotType` \"main\", so this is not a whole vehicle",
            ),
        })
    }
}

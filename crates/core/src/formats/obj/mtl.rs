//! Reads the materials of an OBJ from its MTL files. ufbx parses them, once their text is prepared.

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap},
};

use crate::{
    diagnostic::FileError,
    disk::{DecodedText, Sources, folded},
    formats::{
        fbx::{self, ESCAPED_HASH, UvTransform, unescape_name},
        mesh::{MeshBuilder, side_files::SideFile},
    },
};

const MOST_FILES: usize = 64;
/// The most warnings about materials that the MTL files lack.
const MOST_WARNINGS: usize = 10;
/// What Blender writes for faces that have no material.
const NO_MATERIAL: [&str; 2] = ["None", "(null)"];

/// What the faces under one `usemtl` need to know about their material.
pub(super) struct ObjMaterial {
    /// The material's number, for [`MeshBuilder::with_material`].
    pub slot: Option<usize>,
    pub uv_transform: UvTransform,
}

/// Gives `builder` a slot for each of the `used` names, and then for the MTL files' other materials.
/// Returns one entry for each of `used`.
pub(super) fn add_slots(
    obj: &str,
    used: &[String],
    builder: &mut MeshBuilder<'_>,
    sources: &mut Sources,
) -> Result<Vec<ObjMaterial>, FileError> {
    let mtl = read_files(obj, builder, sources);
    // ufbx makes a plain material for each name that it meets in an OBJ and not in the MTL.
    let uses: String =
        used.iter().flat_map(|name| ["usemtl ", name, " \n"]).chain(["\n"]).collect();
    let scene = match fbx::load_obj(&uses, &mtl, builder) {
        Ok(scene) => scene,
        Err(_) => {
            builder.remarks.push("Its MTL file is damaged, and is passed over".to_owned());
            fbx::load_obj(&uses, "", builder)?
        }
    };
    fbx::add_slots(&scene, builder, sources);

    let material_at = |index: usize| match scene.materials.get(index) {
        Some(material) => {
            ObjMaterial { slot: Some(index), uv_transform: UvTransform::of(material) }
        }
        None => ObjMaterial { slot: None, uv_transform: UvTransform::default() },
    };
    Ok((0..used.len()).map(material_at).collect())
}

/// The joined text of the MTL files that `obj` names.
fn read_files(obj: &str, builder: &mut MeshBuilder<'_>, sources: &mut Sources) -> String {
    let mut text = String::new();
    let mut has_all_files = true;
    for name in file_names(obj).take(MOST_FILES) {
        match builder.search.read(name, sources) {
            Ok(SideFile { path, bytes }) => {
                builder.search.add_base(&path);
                for line in DecodedText::of(&bytes).with_line_feeds().text.lines() {
                    text.extend([&*escape_name(line), "\n"]);
                }
            }
            Err(cause) => {
                has_all_files = false;
                builder.remarks.push(format!(
                    "The materials of {name} have plain colours in their place, as {cause}"
                ));
            }
        }
    }
    if has_all_files && !text.is_empty() { match_names(obj, &text, builder) } else { text }
}

fn file_names(obj: &str) -> impl Iterator<Item = &str> {
    let lines = obj.lines().filter_map(|line| line.trim().strip_prefix("mtllib")).map(str::trim);
    let names = lines.flat_map(|line| {
        // The format has spaces between names, but exporters leave them within one too.
        let is_a_list = line.split_whitespace().all(|word| word.to_lowercase().ends_with(".mtl"));
        line.split(move |letter: char| is_a_list && letter.is_whitespace())
    });
    names.filter(|name| !name.is_empty())
}

/// Keeps the name in a statement from being cut short at a `#`. 3ds Max calls its materials
/// `Material #25`, and their images likewise. A word that starts with `#` and no digit is a comment.
pub(super) fn escape_name(line: &str) -> Cow<'_, str> {
    let keyword = line.split_whitespace().next().unwrap_or_default();
    let has_a_name =
        keyword.starts_with("map_") || matches!(keyword, "newmtl" | "usemtl" | "bump" | "norm");
    if !has_a_name || !line.contains('#') {
        return line.into();
    }
    let mut pieces = line.split('#');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let starts_a_word = escaped.ends_with(char::is_whitespace);
        if starts_a_word && !piece.starts_with(|letter: char| letter.is_ascii_digit()) {
            break;
        }
        escaped.extend([ESCAPED_HASH, piece]);
    }
    escaped.into()
}

/// The name in `line`, if that is a statement with this keyword.
fn name_after(keyword: &str, line: &str) -> Option<String> {
    let rest = line.trim_start().strip_prefix(keyword)?;
    if !rest.starts_with(char::is_whitespace) {
        return None;
    }
    Some(escape_name(line.trim_start())[keyword.len()..].trim().to_owned())
}

/// Warns of each material that `obj` uses and `mtl` lacks. Returns `mtl`, in which a material that
/// only differs in letter case has the OBJ's spelling.
fn match_names(obj: &str, mtl: &str, builder: &mut MeshBuilder<'_>) -> String {
    let names = |keyword: &str, text: &str| -> BTreeSet<String> {
        text.lines().filter_map(|line| name_after(keyword, line)).collect()
    };
    let used = names("usemtl", obj);
    let described = names("newmtl", mtl);
    let mut unused: HashMap<String, &String> =
        described.difference(&used).map(|name| (folded(name), name)).collect();

    let mut new_names: HashMap<&String, &String> = HashMap::new();
    let mut warnings = Vec::new();
    for name in used.difference(&described) {
        let lack = format!("Its MTL file has no material called {name}");
        if let Some(namesake) = unused.remove(&folded(name)) {
            warnings.push(format!("{lack}, so {namesake} is used"));
            new_names.insert(namesake, name);
        } else if !name.is_empty() && !NO_MATERIAL.contains(&name.as_str()) {
            warnings.push(format!("{lack}, so those faces have no texture or colour of their own"));
        }
    }
    builder.remarks.extend(warnings.iter().take(MOST_WARNINGS).map(|text| unescape_name(text)));
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.len() - MOST_WARNINGS;
        builder.remarks.push(format!("Its MTL file lacks {more} more of the names that it uses"));
    }

    let mut matched = String::new();
    for line in mtl.lines() {
        match name_after("newmtl", line).and_then(|name| new_names.get(&name).copied()) {
            Some(name) => matched.extend(["newmtl ", name, "\n"]),
            None => matched.extend([line, "\n"]),
        }
    }
    matched
}

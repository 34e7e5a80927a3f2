//! Carries the comments of a RON file into the text that replaces it.
//!
//! RON's parser drops comments, so both texts are scanned into outlines: trees of fields and list items
//! with their positions. Each comment belongs to one node of the old outline, and is written beside
//! that node's counterpart in the new one. The comments of a node that is gone move to the end
//! of the list or the struct that held it, so that none is ever lost.

use std::collections::{BTreeMap, HashMap, VecDeque};

use strum::{EnumIter, IntoEnumIterator};

use crate::disk::SEAL_MARK;

/// RON's parser refuses deeper nesting, so a file with more is damaged and need not be outlined well.
const DEEPEST: usize = 128;
const INDENT: &str = "    ";

/// A struct's field, a map's entry or a list's item.
#[derive(Default)]
struct Node<'a> {
    /// The field's name or the map's key. `None` for a list's item.
    key: Option<&'a str>,
    /// The node's text, from its key to the end of its value.
    text: &'a str,
    /// The offset of `text` in the file.
    start: usize,
    children: Vec<Node<'a>>,
    /// The comments on the lines before the node.
    above: Vec<&'a str>,
    /// The comments after the node, on its last line.
    beside: Vec<&'a str>,
    /// The comments after the node's last child.
    at_end: Vec<&'a str>,
}

/// `new` with the comments of `old`. `old_as_written` is the old document as Blastlab would write it,
/// which tells the items of a list that have not changed, however they were typed.
pub(crate) fn carry_over(old: &str, old_as_written: &str, new: &str) -> String {
    let mut insertions = Insertions { text: new, by_offset: BTreeMap::new() };
    insertions.place_children(&outline(old), Some(&outline(old_as_written)), &outline(new));

    let mut result = String::new();
    let mut copied = 0;
    for (offset, inserted) in insertions.by_offset {
        result += &new[copied..offset];
        result += &inserted;
        copied = offset;
    }
    result + &new[copied..]
}

pub(crate) fn has_comments(text: &str) -> bool {
    let mut comments = Vec::new();
    if text.contains('/') {
        outline(text).collect_comments(&mut comments);
    }
    !comments.is_empty()
}

/// The whole file, as a node whose one child is the document.
fn outline(text: &str) -> Node<'_> {
    let mut file = Node { text, ..Node::default() };
    let mut scanner = Scanner { text, offset: 0 };
    // A damaged file may close more brackets than it opens.
    while scanner.offset < text.len() {
        scanner.scan_children(&mut file, 0);
    }
    file
}

impl<'a> Node<'a> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }

    fn field(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == Some(key))
    }

    fn collect_comments(&self, comments: &mut Vec<&'a str>) {
        comments.extend(&self.above);
        for child in &self.children {
            child.collect_comments(comments);
        }
        comments.extend(self.at_end.iter().chain(&self.beside));
    }
}

struct Scanner<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Scanner<'a> {
    /// Reads the children of `parent`, up to and including its closing bracket.
    fn scan_children(&mut self, parent: &mut Node<'a>, depth: usize) {
        // The child that is being read, and the comments that wait for the next child.
        let mut open: Option<Node<'a>> = None;
        let mut pending: Vec<&'a str> = Vec::new();
        // Whether no line has ended since the latest token of a child.
        let mut is_on_the_last_line = false;
        while let Some(token) = self.next_token() {
            let start = self.offset - token.len();
            if token.starts_with("//") || token.starts_with("/*") {
                // A seal is no comment of the user's, and would not hold for the new text.
                if token.strip_prefix("// ").is_some_and(|rest| rest.starts_with(SEAL_MARK)) {
                    continue;
                }
                match open.as_mut().or(parent.children.last_mut()) {
                    Some(last) if is_on_the_last_line => last.beside.push(token.trim_end()),
                    _ => pending.push(token.trim_end()),
                }
            } else if token.trim().is_empty() {
                is_on_the_last_line &= token != "\n";
            } else if token == "," {
                parent.children.extend(open.take());
            } else if matches!(token, ")" | "]" | "}") {
                break;
            } else {
                let node = open.get_or_insert_with(|| Node { start, ..Node::default() });
                node.above.append(&mut pending);
                if token == ":" && node.key.is_none() {
                    node.key = Some(node.text);
                } else if matches!(token, "(" | "[" | "{") && depth < DEEPEST {
                    self.scan_children(node, depth + 1);
                }
                node.text = &self.text[node.start..self.offset];
                is_on_the_last_line = true;
            }
        }
        parent.children.extend(open);
        parent.at_end.append(&mut pending);
    }

    /// A comment, a string, a word, or else one character.
    fn next_token(&mut self) -> Option<&'a str> {
        let rest = &self.text[self.offset..];
        let first = rest.chars().next()?;
        let length = if rest.starts_with("//") {
            rest.find('\n')
        } else if rest.starts_with("/*") {
            block_comment_length(rest)
        } else if first == '"' {
            string_length(rest)
        } else if let Some(hashes) = raw_string_hashes(rest) {
            let opening = hashes.len() + 2;
            let closing = format!("\"{hashes}");
            rest[opening..].find(&closing).map(|end| opening + end + closing.len())
        } else if first.is_alphanumeric() {
            rest.find(|letter: char| !letter.is_alphanumeric())
        } else {
            Some(first.len_utf8())
        };
        let token = &rest[..length.unwrap_or(rest.len())];
        self.offset += token.len();
        Some(token)
    }
}

/// The length of the block comment that `text` begins with, or `None` if it is never closed. Block
/// comments nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut offset = 0;
    loop {
        match text.as_bytes().get(offset..offset + 2)? {
            b"/*" => {
                depth += 1;
                offset += 2;
            }
            b"*/" if depth == 1 => return Some(offset + 2),
            b"*/" => {
                depth -= 1;
                offset += 2;
            }
            _ => offset += 1,
        }
    }
}

/// The length of the string that `text` begins with, quotes included, or `None` if it is never
/// closed.
fn string_length(text: &str) -> Option<usize> {
    let mut letters = text.char_indices().skip(1);
    loop {
        match letters.next()? {
            (offset, '"') => return Some(offset + 1),
            (_, '\\') => _ = letters.next(),
            _ => {}
        }
    }
}

/// The `#` signs of a raw string, as in `r#"…"#`, if `text` begins with one.
fn raw_string_hashes(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('r')?;
    let after_hashes = rest.trim_start_matches('#');
    if after_hashes.starts_with('"') {
        Some(&rest[..rest.len() - after_hashes.len()])
    } else {
        None
    }
}

/// What is to be inserted into the new text. It is inserted only at the starts and the ends of lines,
/// so that a line comment can never swallow a value.
struct Insertions<'a> {
    text: &'a str,
    by_offset: BTreeMap<usize, String>,
}

impl Insertions<'_> {
    /// Puts the comments of `old` and its children beside `new`, its counterpart in the new text.
    fn place(&mut self, old: &Node<'_>, as_written: Option<&Node<'_>>, new: &Node<'_>) {
        self.put_above(new.start, "", &old.above);
        self.place_children(old, as_written, new);
        for comment in &old.beside {
            if comment.contains('\n') {
                self.put_above(new.start, "", &[comment]);
            } else {
                let rest = &self.text[new.end()..];
                let line_end = new.end() + rest.find('\n').unwrap_or(rest.len());
                *self.by_offset.entry(line_end).or_default() += &format!(" {comment}");
            }
        }
    }

    fn place_children(&mut self, old: &Node<'_>, as_written: Option<&Node<'_>>, new: &Node<'_>) {
        let as_written = as_written.unwrap_or(old);
        let written_items = items_of(as_written);
        let counterparts = match_items(&written_items, &items_of(new));
        let mut next_item = 0;
        // The comments of the children that are gone.
        let mut homeless = Vec::new();
        for child in &old.children {
            let (child_as_written, counterpart) = match child.key {
                Some(key) => (as_written.field(key), new.field(key)),
                None => {
                    let index = next_item;
                    next_item += 1;
                    (written_items.get(index).copied(), counterparts.get(index).copied().flatten())
                }
            };
            match counterpart {
                Some(counterpart) => self.place(child, child_as_written, counterpart),
                None => child.collect_comments(&mut homeless),
            }
        }
        homeless.extend(&old.at_end);
        let is_whole_file = new.text.len() == self.text.len();
        if is_whole_file {
            self.put_above(self.text.len(), "", &homeless);
        } else if new.text.contains('\n') {
            self.put_above(new.end() - 1, INDENT, &homeless);
        } else {
            self.put_above(new.start, "", &homeless);
        }
    }

    /// Puts the comments on lines of their own, before the line that has `offset`.
    fn put_above(&mut self, offset: usize, extra_indent: &str, comments: &[&str]) {
        let line_start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let line = &self.text[line_start..];
        let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
        for comment in comments {
            let comment = comment.replace("\r\n", "\n");
            *self.by_offset.entry(line_start).or_default() +=
                &format!("{indent}{extra_indent}{comment}\n");
        }
    }
}

fn items_of<'a, 'b>(list: &'b Node<'a>) -> Vec<&'b Node<'a>> {
    list.children.iter().filter(|child| child.key.is_none()).collect()
}

/// A sign that an old and a new item of a list are the same one, from the surest to the weakest.
#[derive(Clone, Copy, EnumIter)]
enum Sign {
    Id,
    WholeText,
    Name,
    /// An edited item is still of its enum variant, as in `Pieces(…)`.
    EnumVariant,
}

impl Sign {
    /// The text that two items must have in common. `None` if this sign does not apply to `item`.
    fn of<'a>(self, item: &Node<'a>) -> Option<&'a str> {
        match self {
            Self::Id => item.field("id").map(|id| id.text),
            Self::WholeText => Some(item.text),
            Self::Name => item.field("name").map(|name| name.text),
            // An item with an id is never taken for one with another id.
            Self::EnumVariant if item.field("id").is_some() => None,
            Self::EnumVariant => item.text.split('(').next(),
        }
    }
}

/// For each old item of a list, the new item that it has become.
fn match_items<'a, 'b>(old: &[&Node<'_>], new: &[&'b Node<'a>]) -> Vec<Option<&'b Node<'a>>> {
    let mut counterparts = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    for sign in Sign::iter() {
        let mut candidates: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (index, item) in new.iter().enumerate().filter(|&(index, _)| !is_taken[index]) {
            if let Some(text) = sign.of(item) {
                candidates.entry(text).or_default().push_back(index);
            }
        }
        for (item, counterpart) in old.iter().zip(&mut counterparts) {
            if counterpart.is_none()
                && let Some(text) = sign.of(item)
                && let Some(index) = candidates.get_mut(text).and_then(VecDeque::pop_front)
            {
                *counterpart = Some(new[index]);
                is_taken[index] = true;
            }
        }
    }
    counterparts
}

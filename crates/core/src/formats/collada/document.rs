//! Follows the links of a Collada file, and reads its lists of numbers.

use std::{collections::HashMap, str::FromStr};

use crate::formats::{LineFault, xml::Element};

pub(super) struct ColladaDocument<'a> {
    text: &'a str,
    by_id: HashMap<&'a str, &'a Element>,
}

impl<'a> ColladaDocument<'a> {
    /// `root` must have been parsed from `text`.
    pub fn new(text: &'a str, root: &'a Element) -> Self {
        let mut by_id = HashMap::new();
        let mut pending = vec![root];
        while let Some(element) = pending.pop() {
            // No link that is followed leads to a node, and exporters often give one its mesh's id.
            if element.tag != "node" {
                by_id.extend(element.attribute("id").map(|id| (id, element)));
                pending.extend(&element.children);
            }
        }
        Self { text, by_id }
    }

    /// The element that an attribute such as `url="#mesh"` leads to.
    pub fn linked(&self, from: &Element, attribute: &str) -> Result<&'a Element, LineFault> {
        let link = from.attribute(attribute).unwrap_or_default();
        self.by_id.get(link.trim_start_matches('#')).copied().ok_or_else(|| {
            let link: String = link.chars().take(80).collect();
            LineFault::new(
                from.line,
                format!("`{attribute}` is {link:?}, which is not in the file"),
            )
        })
    }

    pub fn text_of(&self, element: &Element) -> &'a str {
        self.text.get(element.content.clone()).unwrap_or_default()
    }

    /// The numbers between an element's tags.
    pub fn numbers<T: FromStr>(&self, element: &Element) -> Result<Vec<T>, LineFault> {
        let parse = |word: &str| {
            word.parse().map_err(|_| {
                let word: String = word.chars().take(20).collect();
                let cause = format!("<{}> has {word:?} among its numbers", element.tag);
                LineFault::new(element.line, cause)
            })
        };
        self.text_of(element).split_ascii_whitespace().map(parse).collect()
    }

    /// The `N` finite numbers between an element's tags.
    pub fn array<const N: usize>(&self, element: &Element) -> Result<[f64; N], LineFault> {
        let numbers = <[f64; N]>::try_from(self.numbers(element)?).ok();
        numbers.filter(|numbers| numbers.iter().all(|number| number.is_finite())).ok_or_else(|| {
            LineFault::new(element.line, format!("<{}> must have {N} finite numbers", element.tag))
        })
    }
}

//! `--shard I/N`.

use std::str::FromStr;

/// One of several machines that share some runs, which are dealt out to them in turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl Shard {
    pub fn has(self, position: usize) -> bool {
        position % self.count + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        let shard = shard.filter(|it| (1..=it.count).contains(&it.number));
        shard.ok_or("Write it as I/N with I from 1 to N, as in 2/4")
    }
}

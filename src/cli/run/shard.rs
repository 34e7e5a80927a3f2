//! `--shard I/N`: one machine's share of the runs.

use std::str::FromStr;

/// One of several machines that share some runs, which are dealt out to them in turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shard {
    /// From 1 to `count`.
    number: usize,
    count: usize,
}

impl Shard {
    /// True if the run at `position`, counted from 0, is this shard's.
    pub fn has(self, position: usize) -> bool {
        position % self.count + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some((number, count)) = text.split_once('/')
            && let (Ok(number), Ok(count)) = (number.trim().parse(), count.trim().parse())
            && (1..=count).contains(&number)
        {
            return Ok(Self { number, count });
        }
        Err("Write it as I/N with I from 1 to N, as in 2/4")
    }
}

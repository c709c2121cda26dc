//! Evaluates the weights that `train/` makes. They are read where they lie in the binary, so loading costs nothing.

mod trees;
mod wording;

pub use trees::Trees;
pub use wording::{Wording, grams, words};

/// A line's wording is scored first, and trees then weigh that score with all else that is known of the line.
pub struct Model {
    pub wording: Wording,
    pub trees: Trees,
}

impl Model {
    /// The wording's part comes first.
    pub const fn new(weights: &'static [u8]) -> Self {
        let (wording, trees) = weights.split_at(Wording::BYTES);
        Self { wording: Wording(wording), trees: Trees(trees) }
    }
}

fn number(bytes: &[u8]) -> f32 {
    bytes.first_chunk().copied().map_or(0.0, f32::from_le_bytes)
}

/// What the trees are told of one line.
#[derive(Default)]
pub struct Features(pub Vec<f32>);

impl Features {
    pub fn numbers<const N: usize>(&mut self, numbers: [f32; N]) {
        self.0.extend(numbers);
    }

    pub fn counts<const N: usize>(&mut self, counts: [usize; N]) {
        self.numbers(counts.map(|count| count as f32));
    }

    pub fn flags<const N: usize>(&mut self, flags: [bool; N]) {
        self.numbers(flags.map(f32::from));
    }
}

pub fn ratio(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

//! Boosted trees of one depth, which are walked without a branch.

use super::number;

const DEPTH: usize = 4;
const FORKS: usize = (1 << DEPTH) - 1;
/// Each fork's feature as a byte, one byte to spare, each fork's threshold, and each leaf's value.
const TREE_BYTES: usize = 16 + 4 * FORKS + 4 * (FORKS + 1);
/// Most lines are plainly nothing after this many trees.
const FIRST_LOOK: usize = 24;

/// The log-odds below which the first look settles it, as a 32-bit float, and then the trees.
pub struct Trees(pub &'static [u8]);

impl Trees {
    pub fn probability(&self, features: &[f32]) -> f32 {
        let leaf = |tree: &[u8; TREE_BYTES]| {
            let below =
                |at: usize| 2 * at + 1 + usize::from(features[usize::from(tree[at])] > number(&tree[16 + 4 * at..]));
            number(&tree[16 + 4 * (0..DEPTH).fold(0, |at, _| below(at))..])
        };
        let trees = self.0[4..].as_chunks().0;
        let (first, rest) = trees.split_at(FIRST_LOOK.min(trees.len()));
        let early: f32 = first.iter().map(leaf).sum();
        if early < number(self.0) { 0.0 } else { 1.0 / (1.0 + (-early - rest.iter().map(leaf).sum::<f32>()).exp()) }
    }
}

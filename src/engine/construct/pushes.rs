//! Shortens a path two steps at a time, by undoing its sideways pushes.
//!
//! Out, along and back leads to the same cell as along alone, and that uses no other cell. So one
//! long path of single steps proves a whole run of lengths.

use crate::model::{Board, Features, Path, Rule};

/// `path` without its first `most` pushes, or without all if it has fewer.
pub fn without_pushes(path: &Path, mut most: usize) -> Path {
    let mut kept = Vec::with_capacity(path.len());
    for step in path.steps() {
        kept.push(step);
        while let [.., out, along, back] = kept[..]
            && back == out.opposite()
            && most > 0
        {
            kept.truncate(kept.len() - 3);
            kept.push(along);
            most -= 1;
        }
    }
    kept.into_iter().collect::<Path>().with_start(path.start())
}

/// How many pushes `path` can lose.
pub fn pushes_in(path: &Path) -> usize {
    (path.len() - without_pushes(path, usize::MAX).len()) / 2
}

/// How many pushes `path` can lose and still obey `rule`, but for its length.
pub fn spare_pushes(path: &Path, board: &Board, rule: &Rule) -> usize {
    let most = if rule.is_loop() { path.len().saturating_sub(4) / 2 } else { usize::MAX };
    if Features::of(board, rule).can_lose_detours() { pushes_in(path).min(most) } else { 0 }
}

//! Shortens a path two steps at a time, by undoing its sideways pushes.
//!
//! Out, along and back leads to the same cell as along alone, and that uses no other cell. So one
//! long path of single steps proves a whole run of lengths.

use crate::model::Path;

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
    kept.into_iter().collect()
}

/// How many pushes `path` can lose.
pub fn pushes_in(path: &Path) -> usize {
    (path.len() - without_pushes(path, usize::MAX).len()) / 2
}

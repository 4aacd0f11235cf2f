//! No edge may close a ring. Sound because a path has none.
//!
//! A path over all cells between fixed ends is taken as a ring through one more edge, from end to end. That
//! may close only once it holds every cell.

use super::formula::{FALSE, Literal};

/// Its other end, and its number of cells.
type Piece = (u32, u32);
/// The time at which an edge was taken, the edge, and the two ends that it changed, as they were.
type Joining = (usize, usize, [(u32, Piece); 2]);

/// The pieces that the edges taken so far form.
#[derive(Default)]
pub struct Rings {
    /// The cells of each edge, by its variable. Edges come first among the variables.
    ends: Vec<[u32; 2]>,
    /// The edges of each cell, each with the cell beyond.
    edges: Vec<[(Literal, u32); 4]>,
    /// For each end of a piece. A cell with no edge is its own other end.
    pieces: Vec<Piece>,
    undo: Vec<Joining>,
    /// For each edge, when it was taken, and when it was last ruled out for closing a ring.
    taken: Vec<usize>,
    barred: Vec<usize>,
    /// The cells of a ring that is allowed.
    whole: u32,
}

impl Rings {
    pub fn new(edges: Vec<[(Literal, u32); 4]>, count: usize, joined: Option<([usize; 2], usize)>) -> Rings {
        let mut ends = vec![[0; 2]; count + 1];
        for (cell, edges) in (0..).zip(&edges) {
            edges.iter().for_each(|&(edge, other)| ends[edge.variable()] = [cell, other]);
        }
        let mut pieces: Vec<_> = (0..edges.len() as u32).map(|cell| (cell, 1)).collect();
        if let Some(([start, target], _)) = joined {
            (pieces[start], pieces[target]) = ((target as u32, 2), (start as u32, 2));
        }
        let (whole, times) = (joined.map_or(0, |(_, cells)| cells as u32), vec![usize::MAX; count + 1]);
        Rings { ends, edges, pieces, undo: Vec::new(), taken: times.clone(), barred: times, whole }
    }

    /// Notes that `literal` is true as of `time`. Gives the edge that would now close a ring, if there is one.
    #[inline(always)]
    pub fn take(&mut self, literal: Literal, time: usize) -> Option<Literal> {
        let edge = literal.variable();
        let &[a, b] = self.ends.get(edge).filter(|_| literal.0.is_multiple_of(2) && edge > 0)?;
        let [(first, cells_a), (last, cells_b)] = [a, b].map(|cell| self.pieces[cell as usize]);
        if first == b {
            self.barred[edge] = time;
            return (cells_a != self.whole).then_some(literal);
        }
        self.undo.push((time, edge, [first, last].map(|end| (end, self.pieces[end as usize]))));
        (self.pieces[first as usize], self.pieces[last as usize]) =
            ((last, cells_a + cells_b), (first, cells_a + cells_b));
        self.taken[edge] = time;
        let (closing, _) = *self.edges[first as usize]
            .iter()
            .find(|&&(closing, other)| other == last && closing != FALSE)?;
        if closing == literal || cells_a + cells_b == self.whole {
            return None;
        }
        self.barred[closing.variable()] = time;
        Some(closing)
    }

    pub fn go_back_to(&mut self, time: usize) {
        while let Some((_, edge, ends)) = self.undo.pop_if(|(taken, ..)| *taken > time) {
            ends.into_iter().for_each(|(end, piece)| self.pieces[end as usize] = piece);
            self.taken[edge] = usize::MAX;
        }
    }

    /// Adds the negated edges of the piece that `closing` was ruled out for.
    pub fn piece_closed_by(&self, closing: Literal, lemma: &mut Vec<Literal>) {
        let ([a, b], time) = (self.ends[closing.variable()], self.barred[closing.variable()]);
        // Through the edge from end to end, the piece is followed from both sides.
        for (mut cell, last) in [(a, b), (b, a)] {
            let mut behind = closing;
            while let Some(&(edge, next)) = self.edges[cell as usize]
                .iter()
                .find(|&&(edge, _)| edge != behind && self.taken[edge.variable()] <= time)
            {
                lemma.push(!edge);
                (cell, behind) = (next, edge);
                if cell == last {
                    return;
                }
            }
        }
    }
}

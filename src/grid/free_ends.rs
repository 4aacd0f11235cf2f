//! Where the paths of a field may end, other than at its start and target. Only counts heed this.

/// A set of colors: bit *c* stands for the cells whose index has parity *c*.
pub type Colors = u8;
pub const BLACK: Colors = 1;
pub const WHITE: Colors = 2;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct FreeEnds {
    /// The colors that each free end may have, and then 0 for each end that is not free. Two free
    /// ends are told apart, so a path counts twice if it suits them both ways round.
    pub colors: [Colors; 2],
    /// There are no ends at all: a path closes on itself.
    pub is_loop: bool,
}

impl FreeEnds {
    pub fn count(self) -> usize {
        self.colors.iter().filter(|&&colors| colors != 0).count()
    }

    /// Whether paths simply lead from the start to the target.
    pub fn is_none(self) -> bool {
        self == FreeEnds::default()
    }

    /// A bit for each free end that may lie on `cell`.
    #[inline]
    pub fn on(self, cell: usize) -> u8 {
        let [first, second] = self.colors.map(|colors| colors >> (cell % 2) & 1);
        first | second << 1
    }
}

//! The characters that stand for cells.

/// What a cell is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Start,
    Target,
    Wall,
    Open,
}

impl Role {
    pub const ALL: [Role; 4] = [Role::Start, Role::Target, Role::Wall, Role::Open];

    pub fn name(self) -> &'static str {
        ["start", "target", "wall", "open"][self as usize]
    }
}

/// The characters of each role in a built-in format. The first of each is the one written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbols([&'static str; 4]);

impl Symbols {
    pub const LENGTH: Symbols = Symbols(["S", "D", "X", "."]);
    pub const STRIDE: Symbols = Symbols(["s", "t", "#", "*"]);
    pub const GRID: Symbols = Symbols(["S", "DTEG", "X#", ".*"]);
    pub const NUMBERS: Symbols = Symbols(["S", "DTEG", "X#", "."]);
    pub const MAP: Symbols = Symbols(["", "", "@OTW", ".GS"]);

    pub fn of(self, role: Role) -> &'static str {
        self.0[role as usize]
    }

    /// The character written for `role`.
    pub fn first(self, role: Role) -> u8 {
        self.of(role).as_bytes()[0]
    }

    pub fn role(self, symbol: char) -> Option<Role> {
        let matches = |known: char| known.eq_ignore_ascii_case(&symbol);
        Role::ALL.into_iter().find(|&role| self.of(role).chars().any(matches))
    }
}

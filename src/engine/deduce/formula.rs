//! Clauses over numbered variables, as they are written down.

use std::ops::Not;

/// Twice a variable's number, plus one if it is negated. Variable 0 is always true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal(pub u32);

pub const TRUE: Literal = Literal(0);
pub const FALSE: Literal = Literal(1);

impl Literal {
    #[inline]
    pub fn variable(self) -> usize {
        self.0 as usize / 2
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn constant(value: bool) -> Literal {
        if value { TRUE } else { FALSE }
    }
}

impl Not for Literal {
    type Output = Literal;

    #[inline]
    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// Lists of items, one after another in one table.
pub struct Lists<T> {
    pub items: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Lists { items: Vec::new(), starts: vec![0] }
    }
}

impl<T: Copy> Lists<T> {
    /// The items under each of `keys` keys. `each` must give the same pairs both times that it is called.
    #[inline(always)]
    pub fn by_key<I: Iterator<Item = (usize, T)>>(keys: usize, blank: T, each: impl Fn() -> I) -> Lists<T> {
        let mut starts = vec![0; keys + 2];
        each().for_each(|(key, _)| starts[key + 2] += 1);
        (2..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut items = vec![blank; starts[keys + 1] as usize];
        each().for_each(|(key, item)| {
            items[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        });
        starts.pop();
        Lists { items, starts }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

#[derive(Default)]
pub struct Formula {
    /// The number of the last variable.
    pub variables: u32,
    pub units: Vec<Literal>,
    /// Clauses of two or three literals, filled up with `FALSE`.
    pub short: Vec<[Literal; 3]>,
    pub long: Lists<Literal>,
    /// At most one literal of each is true.
    pub rivals: Lists<Literal>,
    scratch: Vec<Literal>,
}

impl Formula {
    pub fn variable(&mut self) -> Literal {
        self.variables += 1;
        Literal(2 * self.variables)
    }

    /// One of them is true.
    #[inline(always)]
    pub fn any(&mut self, literals: impl IntoIterator<Item = Literal>) {
        self.scratch.clear();
        for literal in literals {
            match literal {
                TRUE => return,
                FALSE => {}
                literal => self.scratch.push(literal),
            }
        }
        match self.scratch[..] {
            [] => self.units.push(FALSE),
            [a] => self.units.push(a),
            [a, b] => self.short.push([a, b, FALSE]),
            [a, b, c] => self.short.push([a, b, c]),
            _ => self.long.push(self.scratch.iter().copied()),
        }
    }

    /// Exactly one of `choices` is true if `given` is, and none otherwise.
    pub fn one_if(&mut self, given: Literal, choices: impl Iterator<Item = Literal> + Clone) {
        let all = choices.chain([!given]).filter(|&literal| literal != FALSE);
        self.rivals.push(all.clone());
        self.any(all);
    }
}

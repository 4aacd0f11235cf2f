//! Evidence as the lines of a proof, which docs/proofs.md describes.

use std::fmt::{Display, Write};

use crate::model::evidence::{
    Argument, End, Evidence, Free, Inference, Leg, Narrowing, Obstacle, Pocket, Prices, Visit,
};
use crate::model::{Board, Cell, Rule};

/// Adds all that follows the first line.
pub fn write(evidence: &Evidence, board: &Board, rule: &Rule, text: &mut String) {
    let mut writer = Writer { text, cols: board.cols(), phases: rule.strides().len() };
    if rule.has_clues() {
        writer.word("clues");
    }
    if matches!(evidence.argument, Argument::Covers(_)) {
        writer.word("all");
    }
    if rule.is_loop() {
        writer.word("loop");
    } else if !board.has_fixed_ends() {
        writer.word("free");
    }
    writer.evidence(evidence);
    writer.word("end");
}

struct Writer<'a> {
    text: &'a mut String,
    cols: usize,
    phases: usize,
}

impl Writer<'_> {
    fn word(&mut self, word: &str) {
        self.line(word, [0; 0]);
    }

    fn line(&mut self, word: &str, numbers: impl IntoIterator<Item = impl Display>) {
        self.text.push_str(word);
        numbers
            .into_iter()
            .for_each(|number| write!(self.text, " {number}").expect("a string takes any text"));
        self.text.push('\n');
    }

    fn numbering(&self) -> impl Fn(&Cell) -> usize + use<> {
        let cols = self.cols;
        move |cell| cell.row * cols + cell.col
    }

    fn evidence(&mut self, Evidence { pockets, argument }: &Evidence) {
        if matches!(argument, Argument::Search { is_from_target: true, .. }) {
            self.word("backward");
        }
        self.pockets(pockets);
        match argument {
            Argument::Parity | Argument::Pattern => self.word("parity"),
            Argument::Cells { .. } | Argument::Colors { .. } => self.word("colors"),
            Argument::Closed(visits) | Argument::Distance { visits, .. } => self.visits("reach", visits),
            Argument::Lost(_) => self.word("none"),
            Argument::Leg(leg) => self.leg(leg),
            Argument::Prices(prices) => self.prices("prices", prices),
            Argument::Cores(cores) => {
                self.prices("cores", &cores.prices);
                cores.inferences.iter().for_each(|inference| self.inference(inference));
                self.word("paid");
            }
            Argument::Split(parts) => {
                self.word("moves");
                parts.iter().for_each(|(_, part)| self.evidence(part));
            }
            Argument::Search { positions, .. } => {
                positions.iter().for_each(|position| self.evidence(position))
            }
            Argument::Moves => self.word("moves"),
            Argument::Again => self.word("again"),
            Argument::Free(free) => self.free(free),
            Argument::Covers(parts) => parts.iter().for_each(|part| self.evidence(part)),
        }
    }

    fn free(&mut self, Free { steps, obstacle, .. }: &Free) {
        let (number, word) = (self.numbering(), |end: &End| ["starts", "targets"][*end as usize]);
        for step in steps {
            match step {
                Narrowing::Ends { end, kept, .. } => self.line(word(end), kept.iter().map(&number)),
                Narrowing::Pockets(pockets) => self.pockets(pockets),
                Narrowing::Within { from, visits, .. } => {
                    self.turn(*from);
                    self.visits("within", visits);
                    self.turn(*from);
                }
                Narrowing::Trim(_) => self.word("trim"),
                Narrowing::Case { end, cell, evidence, .. } => {
                    self.line(word(end), [number(cell)]);
                    self.free(evidence);
                }
                Narrowing::Through { cell, evidence } => {
                    self.line("through", [number(cell)]);
                    self.free(evidence);
                }
            }
        }
        self.obstacle(obstacle);
        // The ends that were not kept have waited on the checker's stack.
        for step in steps.iter().rev() {
            if let Narrowing::Ends { others, .. } = step {
                self.obstacle(others);
            }
        }
    }

    fn obstacle(&mut self, obstacle: &Obstacle) {
        match obstacle {
            Obstacle::NoEnd | Obstacle::Lost(_) => self.word("none"),
            Obstacle::Leg(leg) => self.leg(leg),
            Obstacle::Fixed(evidence) => {
                self.word("fixed");
                self.evidence(evidence);
            }
            Obstacle::Parity => self.word("parity"),
            Obstacle::Reach(from, visits) => {
                self.turn(*from);
                self.visits("reach", visits);
            }
            Obstacle::Walk { from, positions } => {
                self.turn(*from);
                self.word("walk");
                (0..*positions).for_each(|_| self.word("moves"));
            }
            Obstacle::Cells | Obstacle::Colors(_) => self.word("colors"),
            Obstacle::Blocks(_) => self.word("blocks"),
            Obstacle::Prices(prices) => self.prices("prices", prices),
        }
    }

    fn leg(&mut self, leg: &Leg) {
        let number = self.numbering();
        self.line("leg", leg.posts.map(|post| post.map_or(-1, |cell| number(&cell) as i64)));
    }

    fn pockets(&mut self, pockets: &[Pocket]) {
        pockets.iter().for_each(|pocket| self.line("pocket", pocket.cells.iter().map(self.numbering())));
    }

    fn turn(&mut self, from: End) {
        if from == End::Target {
            self.word("backward");
        }
    }

    fn visits(&mut self, word: &str, visits: &[Visit]) {
        let (number, phases) = (self.numbering(), self.phases);
        self.line(
            word,
            visits.iter().flat_map(|visit| [number(&visit.cell) * phases + visit.phase, visit.steps]),
        );
    }

    fn prices(&mut self, word: &str, Prices { of_cells, stages, .. }: &Prices) {
        let number = self.numbering();
        if !stages.is_empty() {
            self.line("stages", stages.iter().flat_map(|(cell, stage)| [number(cell), *stage as usize]));
        }
        self.line(word, of_cells.iter().flat_map(|(cell, price)| [number(cell), usize::from(*price)]));
    }

    fn inference(&mut self, inference: &Inference) {
        match inference {
            Inference::Ring(cells) => self.line("ring", cells.iter().map(self.numbering())),
            Inference::Learn(clause) => self.line("learn", clause),
            Inference::Core { waste, wishes } => self.line("core", [*waste as i32].iter().chain(wishes)),
            Inference::Count { core, from, to, failures } => self.line("count", [core, from, to, failures]),
            Inference::Forget => self.word("forget"),
        }
    }
}

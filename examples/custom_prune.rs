//! Tries two prunes of one's own against the textbook search: one is sound, and one loses paths.
//!
//! Run it with `cargo run --release --example custom_prune`.

use exactpath::{Cell, LengthChoice, Limits, Lineup, Node, Solver, SuiteRequest};

fn neighbors(Cell { row, col }: Cell) -> [Cell; 4] {
    [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)]
        .map(|(row, col)| Cell::new(row, col))
}

/// Sound: a path enters the target from a neighbor, where it stands now or may still step.
fn target_is_sealed(node: &Node) -> bool {
    !neighbors(node.board().target()).into_iter().any(|cell| cell == node.position() || node.is_free(cell))
}

/// Wrong: a path may pass beside the target and come back to it.
fn passes_the_target(node: &Node) -> bool {
    neighbors(node.board().target()).contains(&node.position()) && node.length_left() > Some(1)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut request = SuiteRequest::default();
    (request.rows, request.cols) = (6..=6, 6..=6);
    request.lengths = Some(LengthChoice::Share(60..=100));

    let mut limits = Limits::default();
    limits.nodes = Some(1_000_000);
    let textbook = Solver::new("textbook".parse()?, limits);
    let comparison = Lineup::new("textbook", textbook.clone())
        .with("textbook+sealed", textbook.clone().with_prune("sealed", target_is_sealed))
        .with("textbook+passing", textbook.with_prune("passing", passes_the_target))
        .try_run(request.cases()?)?;

    for entrant in comparison.entrants() {
        let (name, score) = (entrant.name(), entrant.score());
        println!("{name:16} {:9} nodes, cuts {:?}", score.stats().nodes(), score.cuts());
    }
    if let [first, others @ ..] = comparison.disagreements() {
        println!(
            "\n{first} So they do on {} more.\n{}\nhas the path {}",
            others.len(),
            first.case.board,
            first.path
        );
    }
    Ok(())
}

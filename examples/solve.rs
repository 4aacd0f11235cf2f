//! Asks each of the four questions of one board: `cargo run --example solve`.

use exactpath::{Board, Rule, Solver, check_path};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board: Board = "S.X.
                        ..X.
                        ...D"
        .parse()?;
    let mut solver = Solver::default();

    for rule in [Rule::exact(7), Rule::exact(6), Rule::pattern(&[1, 2])?] {
        let outcome = solver.solve(&board, &rule);
        println!(
            "strides {:?}, length {:?}: {} ({})",
            rule.strides(),
            rule.length(),
            outcome.verdict(),
            outcome.reason
        );
        if let Some(path) = outcome.path {
            check_path(&board, &rule, &path)?;
            println!("  {path}, after {} nodes", solver.stats().nodes());
        }
    }

    let single_steps = Rule::default();
    println!("longest: {:?}", solver.longest(&board, &single_steps).path);
    println!("lengths: {:?}", solver.lengths(&board, &single_steps).lengths);
    println!("paths: {:?}", solver.count(&board, &single_steps).count);
    Ok(())
}

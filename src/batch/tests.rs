use std::cell::Cell;

use serde_json::json;

use super::suite_run::{Console, SuiteRun};
use super::*;
use crate::record::Form;
use crate::{Board, Case, CountOf, Limits, Question, ReadOptions, Reader, Reason, Rule, Solver};

/// In the tests, the case with this name panics.
pub const PANICS: &str = "panics";

const QUESTIONS: [Question; 4] =
    [Question::Solve, Question::Longest, Question::Lengths, Question::Count(CountOf::OwnLength)];

fn suite() -> Vec<Case> {
    let text = include_bytes!("../../suites/judge.in");
    Reader::new(&text[..], ReadOptions::default()).take(1500).map(Result::unwrap).collect()
}

#[test]
fn a_stream_gets_the_answers_of_one_solver_in_order_whatever_panics() {
    let mut cases = suite();
    cases[700].name = Some(PANICS.into());
    for question in QUESTIONS {
        let (mut alone, mut seen) = (Solver::default(), 0);
        let ended = Runner::new(question, &Solver::default()).jobs(3).run(cases.clone(), |solved| {
            assert_eq!((solved.number, &solved.case), (seen as u64 + 1, &cases[seen]));
            if seen == 700 {
                assert_eq!(
                    (solved.answer.reason(), solved.answer.verdict().name()),
                    (Reason::Panic, "unknown")
                );
            } else {
                let answer = question.ask(&mut alone, &solved.case);
                assert_eq!(format!("{:?}", solved.answer), format!("{answer:?}"));
                assert_eq!(solved.stats.nodes(), alone.stats().nodes());
            }
            seen += 1;
        });
        assert!(ended.is_ok() && seen == cases.len());
    }
}

#[test]
fn a_stop_ends_the_case_in_hand_even_after_a_panic() {
    let board: Board = format!("S....... .X...... {} .......D", "........ ".repeat(5)).parse().unwrap();
    let endless = Case::from((board, Rule::exact(62)));
    let cases = [Case { name: Some(PANICS.into()), ..endless.clone() }, endless];
    let (solver, seen) = (Solver::new("none".parse().unwrap(), Limits::default()), Cell::new(0));
    let runner = Runner::with_solvers(Question::Solve, vec![solver]);
    let (alive, gone) = std::sync::mpsc::channel::<()>();
    let cases = cases.into_iter().inspect(move |_| _ = &alive);
    let ended = runner.stop_if(|| seen.get() > 0).run(cases.cycle(), |_| seen.set(seen.get() + 1));
    assert!(matches!(ended, Err(RunError::Stopped)) && seen.get() == 1);
    // The stream is dropped with the last thread of the run.
    assert!(gone.recv().is_err());
}

#[test]
fn a_stream_that_panics_keeps_the_answers_before_that() {
    let cases =
        suite().into_iter().enumerate().map(|(index, case)| if index < 600 { case } else { panic!() });
    let mut seen = 0;
    let ended = Runner::new(Question::Solve, &Solver::default()).run(cases, |_| seen += 1);
    assert!(matches!(ended, Err(RunError::Failed(_))) && seen == 600);
}

struct Silent;

impl Console for Silent {
    fn notice(&mut self, notice: &str) {
        panic!("{notice}");
    }

    fn tick(&mut self, _: u64, _: Option<u64>) -> Result<bool, Failure> {
        Ok(true)
    }
}

#[test]
fn a_suite_run_writes_every_other_result_when_one_case_panics() {
    let folder = tempfile::tempdir().unwrap();
    let (input, path) = (folder.path().join("suite"), &folder.path().join("results"));
    let line = |name: &str| format!("{{\"board\": [\"S.D\"], \"length\": 2, \"name\": \"{name}\"}}\n");
    std::fs::write(&input, ["a", PANICS, "c"].map(line).concat()).unwrap();
    let suite_run = SuiteRun {
        suite: Suite::Files(vec![Input::File(input)], ReadOptions::default()),
        selection: Selection::ALL,
        form: Form::Text { with_path: true },
        start: Start::Resume,
        keeps_meta: true,
        options: json!({}),
        sums_work: false,
        on_remark: |_, remark| panic!("{remark}"),
    };
    let out = Outputs::new(&[], false).claim(Some(path), Replaces::UnfinishedRun).unwrap();
    let end =
        suite_run.run(Runner::new(Question::Solve, &Solver::default()), out, None, &mut Silent).unwrap();
    assert_eq!((end.totals.first_panic, end.undecided, end.is_complete.unwrap()), (Some(2), 1, true));
    assert_eq!(std::fs::read_to_string(path).unwrap(), "YES RR\nUNKNOWN\nYES RR\n");
}

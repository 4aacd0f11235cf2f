//! The library as a program uses it.

use std::collections::HashSet;
use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use exactpath::{
    Alphabet, BigUint, Board, Case, Cell, Config, Count, Direction, End, Error, Format, InputError, Lengths,
    Limits, Longest, MemoStats, Outcome, Path, ReadOptions, Reader, Reason, Rule, Solver, Stats, Technique,
    Verdict, Violation, check_path,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn is_data<T: Clone + Debug + Eq + Send + Sync + UnwindSafe + 'static>() {}
fn is_key<T: Copy + Hash + Eq>() {}
fn is_stored<T: Serialize + DeserializeOwned>() {}
fn is_text<T: Display + std::str::FromStr<Err = Error>>() {}
fn is_error<T: StdError + Send + Sync + Clone + PartialEq>() {}
fn is_tool<T: Clone + Debug + Default + Send + Sync + UnwindSafe + RefUnwindSafe>() {}

#[test]
fn the_types_keep_their_traits() {
    let _ = (is_data::<Board>, is_data::<Rule>, is_data::<Path>, is_data::<Outcome>, is_data::<Longest>);
    let _ = (is_data::<Lengths>, is_data::<Count>, is_data::<Stats>, is_data::<MemoStats>, is_data::<Limits>);
    let _ = (is_data::<Case>, is_data::<Alphabet>, is_tool::<Solver>, is_tool::<ReadOptions>);
    let _ = (is_key::<Cell>, is_key::<Direction>, is_key::<Config>, is_key::<Technique>, is_key::<Reason>);
    let _ = (is_key::<Verdict>, is_key::<Format>, is_text::<Board>, is_text::<Path>, is_text::<Config>);
    let _ =
        (is_stored::<Board>, is_stored::<Cell>, is_stored::<Rule>, is_stored::<Path>, is_stored::<Outcome>);
    let _ = (
        is_stored::<Longest>,
        is_stored::<Lengths>,
        is_stored::<Count>,
        is_stored::<Reason>,
        is_stored::<Verdict>,
    );
    let _ = (is_error::<Error>, is_error::<InputError>, is_error::<Violation>);
    let rule = Rule::pattern(&[1, 2]).unwrap().with_length(Some(3)).with_revisit_start(true);
    let stored = r#"{"strides":[1,2],"length":3,"revisit_start":true}"#;
    assert_eq!(serde_json::from_str::<Rule>(stored).unwrap(), rule);
    assert_eq!((rule.strides(), rule.length(), rule.revisit_start()), (&[1, 2][..], Some(3), true));
    assert_eq!((Rule::MAX_STRIDES, Board::MAX_SIDE, HashSet::from([rule]).len()), (64, 4096, 1));
}

#[test]
fn the_four_questions() {
    let board = Board::new(3, 3, Cell::new(0, 0), Cell { row: 2, col: 2 }, |_| true).unwrap();
    assert_eq!((board.rows(), board.cols(), board.is_open(Cell::new(1, 1))), (3, 3, true));
    let ends: [Cell; 2] = [board.start(), board.target()];
    assert_eq!(ends.map(|cell| cell.to_string()), ["0,0", "2,2"]);
    assert_eq!(Board::try_from(Vec::<String>::from(board.clone())), Ok(board.clone()));

    let mut limits = Limits::default();
    (limits.nodes, limits.time, limits.memory, limits.memo) =
        (None, Some(Duration::from_secs(600)), 1 << 30, 1 << 16);
    let mut solver = Solver::new("classic".parse::<Config>().unwrap(), limits).clone();
    let Longest { path, bound, reason, .. } = solver.longest(&board, &Rule::default());
    assert_eq!((path.map(|path| path.len()), bound, reason), (Some(8), 8, Reason::Exhausted));
    let lengths: Lengths = solver.lengths(&board, &Rule::default());
    assert_eq!(
        (lengths.verdict(), lengths.lengths, lengths.reason),
        (Verdict::Yes, Some(vec![4, 6, 8]), reason)
    );
    let count: Count = solver.count(&board, &Rule::default());
    assert_eq!(
        (count.verdict(), count.count, count.reason),
        (Verdict::Yes, Some(BigUint::from(12u8)), reason)
    );
    assert_eq!(solver.longest(&board, &Rule::default()).verdict(), Verdict::Yes);

    let mut total = Stats::default();
    total += solver.stats();
    let mut memo = MemoStats::default();
    total.memo_by_depth().iter().for_each(|&at_depth| memo += at_depth);
    let MemoStats { probes, hits, stores, evictions, .. } = total.memo();
    assert!(hits <= probes && evictions <= stores && probes <= total.nodes() && memo == total.memo());
    assert_eq!(memo.hit_rate(), hits as f64 / probes as f64);
    assert_eq!(total.techniques_off().collect::<Vec<_>>(), [Technique::Parity, Technique::Manhattan]);

    let outcome: Outcome = solver.solve(&board, &Rule::exact(5));
    assert_eq!(
        (outcome.verdict(), outcome.path, outcome.reason),
        (Verdict::No, None, Technique::Parity.into())
    );
    assert_eq!(solver.stats().cuts().collect::<Vec<_>>(), [(Technique::Parity, 1)]);
}

#[test]
fn paths_and_their_faults() {
    use Direction::{Down, Left, Right, Up};
    let path: Path = [Up, Down, Left, Right].into_iter().collect();
    assert_eq!((path.len(), path.is_empty(), path.steps().next_back()), (4, false, Some(Right)));
    assert_eq!(Path::try_from(String::from(path.clone())), Ok(path.clone()));
    assert_eq!(check_path(&"SD".parse().unwrap(), &Rule::default(), &path), Err(Violation::LeavesBoard(1)));

    let cell = Cell::new(0, 0);
    let violations = {
        use Violation::*;
        [
            EntersWall(1, cell),
            ReusesCell(1, cell),
            TurnsMidStride(1),
            PassesTarget(1),
            MissesTarget(cell),
            PatternIncomplete,
            WrongLength(1, 2),
        ]
    };
    assert_eq!(HashSet::from(violations.map(|violation| violation.to_string())).len(), 7);
}

#[test]
fn the_names_of_techniques_and_reasons() {
    let techniques = {
        use Technique::*;
        [Parity, Cells, Manhattan, Distance, Memo, Reach, Color, Deadend, Blocks, Region, Order]
            .map(|name| name.to_string())
    };
    assert_eq!(
        techniques.join(" "),
        "parity cells manhattan distance memo reach color deadend blocks region order"
    );
    assert_eq!(
        (Reason::NodeLimit.to_string(), Verdict::Unknown.to_string()),
        ("node-limit".into(), "unknown".into())
    );
}

#[test]
fn reading() {
    let mut options = ReadOptions::default();
    (options.format, options.pattern, options.length) =
        (Some(Format::Grid), Some(Rule::default()), Some(2u64));
    (options.start_at, options.target_at) = (Some(Cell::new(0, 0).into()), Some(End::At(0, -1)));
    options.symbols = Some("open=o".parse::<Alphabet>().unwrap());
    assert_eq!(options.symbols.as_ref().unwrap().to_string(), "open=o");
    let mut reader = Reader::new(&b"ooo\n"[..], options);
    let case: Case = reader.next().unwrap().unwrap();
    assert_eq!((case.id(), reader.take_remarks()), (0xca08ae3b9f793b32, Vec::new()));
    let Case { board, rule, name, format, .. } = case;
    assert_eq!(
        (board.to_string(), rule, name, format),
        ("S.D".into(), Rule::exact(2), None::<String>, Format::Grid)
    );
    let formats = [Format::Length, Format::Stride, Format::Grid, Format::Jsonl, Format::Map];
    assert_eq!(formats.map(|format| format.to_string()), ["length", "stride", "grid", "jsonl", "map"]);

    let error: InputError =
        Reader::new(&b"1 3 2\nS?D\n"[..], ReadOptions::default()).next().unwrap().unwrap_err();
    assert_eq!((error.line(), error.column(), error.excerpt()), (2, 2, ("S?D", 1)));
    assert!(error.message().contains('?'));
}

#[test]
fn errors() {
    let origin = Cell::new(0, 0);
    let board = |start, target| Board::new(1, 2, start, target, |cell| cell == origin).unwrap_err();
    let parsed = |text: &str| text.parse::<Board>().unwrap_err();
    assert_eq!(
        [parsed(""), parsed("SD ."), parsed("?"), parsed("S")],
        [Error::Size(0, 0), Error::RaggedRow(1), Error::Symbol('?', origin), Error::EndpointCount]
    );
    let (wall, outside) = (Cell::new(0, 1), Cell::new(1, 0));
    assert_eq!(
        [outside, wall, origin].map(|target| board(origin, target)),
        [Error::EndpointOutside(outside), Error::EndpointOnWall(wall), Error::SameEndpoints(origin)]
    );
    assert_eq!(
        [Rule::pattern(&[0]), Rule::pattern(&[])],
        [Err(Error::ZeroStride), Err(Error::StrideCount(0))]
    );
    assert_eq!("s* #t".parse::<Board>(), "S. XD".parse());
    assert!(parsed("S* .D").to_string().contains("both `.` and `*`"));
    assert_eq!("x".parse::<Path>(), Err(Error::Move('x')));
    assert!(matches!(
        ("x".parse::<Config>(), "x".parse::<Alphabet>()),
        (Err(Error::Config(_)), Err(Error::Symbols(_)))
    ));
}

#[test]
fn a_test_for_when_to_stop_ends_every_kind_of_run() {
    use exactpath::{LengthChoice, Lineup, Question, RunError, Runner, SuiteRequest};

    let open = Board::new(12, 12, Cell::new(0, 0), Cell::new(11, 11), |_| true).unwrap();
    let endless = || std::iter::repeat((open.clone(), Rule::exact(143)));
    let stopping = || Solver::new("none".parse().unwrap(), Limits::default()).stop_if(|| true);
    for jobs in [1, 2] {
        let ran = Runner::new(Question::Solve, &stopping()).jobs(jobs).run(endless(), drop);
        assert!(matches!(ran, Err(RunError::Stopped)));
        assert!(matches!(Lineup::new("none", stopping()).jobs(jobs).run(endless()), Err(RunError::Stopped)));
    }
    let mut request = SuiteRequest::default();
    (request.lengths, request.one_path, request.favor_long) = (Some(LengthChoice::None), true, u64::MAX);
    assert!(matches!(request.run(2, || true, drop), Err(RunError::Stopped)));
}

#[test]
fn threads_generate_the_cases_that_the_iterator_does() {
    let mut request = exactpath::SuiteRequest::default();
    (request.rows, request.cols, request.distinct, request.yes_share) = (3..=3, 3..=4, true, Some(0.5));
    let (mut one_by_one, mut cases) = (request.cases().unwrap(), Vec::new());
    let skew = request.run(2, || false, |case| cases.push(Ok(case))).unwrap();
    assert!(one_by_one.by_ref().eq(cases));
    assert_eq!(skew, one_by_one.skew());
}

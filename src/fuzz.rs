//! What the fuzzer runs, one function for each target in `.fuzz/`. Each returns whether the input
//! got past the reader. The tests replay the inputs kept in `tests/data/fuzz`.

use std::io::Read;

use crate::batch::Meta;
use crate::cache::codec::{self, Key};
use crate::contest::checker::Checker;
use crate::contest::claim::{Grammar, SavedClaims};
use crate::contest::{Contest, validate};
use crate::record::foreign::Foreign;
use crate::record::{Form, Schema, columns, csv};
use crate::report::summary::Summary;
use crate::solver::{CountOf, Question};
use crate::study::groups::GroupBy;
use crate::{
    Board, Cell, Config, End, Format, Limits, Numbers, ReadOptions, Reader, Rule, Solver, Statement, Verdict,
    check_path, check_proof,
};

/// Hands over a few bytes at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = self.1.min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

/// Every suite format, under the options that the first two bytes pick, and the strict validator.
pub fn suites(bytes: &[u8]) -> bool {
    let Some((&[choice, question], text)) = bytes.split_first_chunk() else { return false };
    let formats = [Format::Length, Format::Stride, Format::Grid, Format::Jsonl, Format::Map];
    let is_chosen = |bit: u8| choice >> bit & 1 == 1;
    let alphabet = if is_chosen(6) { "wall=-1#,open=space0" } else { "start=1,target=2,wall=█3,open=0" };
    let end = |bits: u8| [None, None, Some(End::Any), Some(End::At(-1, 0))][usize::from(bits % 4)];
    let options = ReadOptions {
        start_at: end(question).or(is_chosen(3).then_some(End::At(0, 0))),
        target_at: end(question >> 2).or(is_chosen(3).then_some(End::At(1, 1))),
        all_cells: question >> 4 & 1 == 1,
        looping: question >> 5 == 1,
        format: formats.get(usize::from(choice % 8)).copied(),
        symbols: alphabet.parse().ok().filter(|_| is_chosen(4)),
        numbers: [Numbers::Order, Numbers::Steps].get(usize::from(question >> 5).wrapping_sub(2)).copied(),
        revisit_start: is_chosen(5),
        ..ReadOptions::default()
    };
    let results: Vec<_> = Reader::new(text, options.clone()).collect();
    let trickled: Vec<_> = Reader::new(Trickle(text, 1 + usize::from(choice >> 6)), options).collect();
    assert_eq!(results, trickled, "the way in which input arrives must not matter");

    let limits = Limits { nodes: Some(2000), memo: 1 << 12, ..Limits::default() };
    let [mut auto, mut search] =
        ["auto", "full"].map(|config| Solver::new(config.parse().unwrap_or_default(), limits));
    for result in &results {
        match result {
            Ok(case) => {
                let verdicts =
                    [&mut auto, &mut search].map(|solver| solver.solve(&case.board, &case.rule).verdict());
                assert!(verdicts[0] == verdicts[1] || verdicts.contains(&Verdict::Unknown));
            }
            Err(error) => assert!(error.excerpt().1 <= error.excerpt().0.chars().count()),
        }
    }
    for contest in [None, Some(&Contest::default())] {
        if let Ok((_, Ok(cases))) = validate(text, contest, drop) {
            assert_eq!(Reader::new(text, ReadOptions::default()).flatten().count() as u64, cases);
        }
    }
    results.iter().any(Result::is_ok)
}

/// The checker, and the readers of answers, saved results and `.meta` files.
pub fn results(bytes: &[u8]) -> bool {
    let mut is_read = serde_json::from_slice::<Meta>(bytes).is_ok_and(|meta| {
        meta.difference(&Meta::new(String::new(), serde_json::json!({"command": "solve"}), meta.shard));
        meta.difference(&meta).is_none()
    });
    let juries = [
        (Question::Solve, "YES RDR\nNO\n"),
        (Question::Longest, "5\n2 RD\n"),
        (Question::Lengths, "3 5\n2\n"),
        (Question::Count(CountOf::AllLengths), "4\n2\n"),
    ];
    for (question, jury) in juries {
        let check = |jury: &[u8], output: &[u8]| {
            let cases = Reader::new(&b"2 3 3\nS..\n..D\n2 2 4\nS.\n.D\n"[..], ReadOptions::default());
            let jury = SavedClaims::new(String::new(), jury, question);
            Checker::new(Grammar::of(question), false)?.check_by_file(cases.flatten().map(Ok), jury, output)
        };
        assert!(check(jury.as_bytes(), bytes).is_ok(), "no output can put a right jury at fault");
        is_read |= check(bytes, jury.as_bytes()).is_ok();
    }
    for form in [Form::Text { with_path: true }, Form::Jsonl, Form::Csv] {
        let (mut input, mut line, mut summary) =
            (bytes, Vec::new(), Summary::new(&[GroupBy::Size, GroupBy::Tag("a".into())]));
        let schema = Schema::new(form, Question::Solve);
        while let Ok(true) = form.read_result(&mut input, &mut line) {
            is_read |= schema.verdict_of(&line, 1).is_some();
            is_read |= Schema::of_header(&line).is_some();
            let foreign = serde_json::from_slice(&line).map(|Foreign(record)| record);
            for record in [serde_json::from_slice(&line), foreign].into_iter().flatten() {
                is_read |= summary.add(&record).is_ok();
                csv::write(&record, columns::of(Question::Lengths, true), &mut Vec::new());
            }
        }
        assert!(!summary.text().is_empty() && !summary.csv().is_empty());
    }
    is_read
}

/// The cache's decoder: a key's length in one byte, the key, and its value.
pub fn cache(bytes: &[u8]) -> bool {
    let split = bytes.split_first().and_then(|(&length, rest)| rest.split_at_checked(length.into()));
    let Some((key, value)) = split.and_then(|(key, value)| Some((Key::decode(key)?, value))) else {
        return false;
    };
    let Some(mut facts) = codec::decode(&key, value) else { return false };
    assert_eq!(codec::decode(&key, &codec::encode(&key, &facts)).as_ref(), Some(&facts));
    facts.merge(facts.clone(), &key);
    for length in (0..=key.board.cells()).map(Some).chain([None]) {
        let rule = key.rule.clone().with_length(length.map(|length| length as u64));
        let path = facts.solve(length, &key).and_then(|outcome| outcome.path);
        assert_eq!(path.iter().try_for_each(|path| check_path(&key.board, &rule, path)), Ok(()));
    }
    assert!(!facts.is_precomputed(&key) || facts.lengths().is_some());
    true
}

/// The checker of proofs: a small board on one line, a rule in JSON on the next, and then a proof.
/// Whatever it shows of that board, or of the board with one wall opened, must be true.
pub fn proofs(bytes: &[u8]) -> bool {
    let mut parts = bytes.splitn(3, |&byte| byte == b'\n');
    let board = parts.next().and_then(|rows| str::from_utf8(rows).ok()?.parse::<Board>().ok());
    let rule = parts.next().and_then(|rule| serde_json::from_slice::<Rule>(rule).ok());
    let (Some(board), Some(rule), Some(proof)) = (board, rule, parts.next()) else { return false };
    let (rows, cols) = (board.rows(), board.cols());
    let limits = Limits { nodes: Some(100_000), memory: 1 << 24, memo: 1 << 12, ..Limits::default() };
    let is_shown = |board: &Board, rule: &Rule| {
        let is_accepted = check_proof(board, rule, Statement::NoPath, proof, limits).is_ok();
        assert!(!is_accepted || Solver::new(Config::default(), limits).solve(board, rule).path.is_none());
        is_accepted
    };
    if rows * cols > 100 || !is_shown(&board, &rule) {
        return false;
    }
    let cells = (0..rows * cols).map(|index| Cell::new(index / cols, index % cols));
    for wall in cells.filter(|&cell| !board.is_open(cell)).take(4) {
        let opened = Board::without_ends(rows, cols, |cell| cell == wall || board.is_open(cell))
            .and_then(|walls| walls.with_ends(board.fixed_start(), board.fixed_target()));
        opened.iter().for_each(|opened| _ = is_shown(opened, &rule));
    }
    is_shown(&board, &rule.clone().with_length(rule.length().map(|length| length.saturating_sub(2))));
    true
}

#[test]
fn the_kept_inputs_do_no_harm() {
    for (name, target) in
        [("suites", suites as fn(&[u8]) -> bool), ("results", results), ("cache", cache), ("proofs", proofs)]
    {
        let folder =
            std::fs::read_dir(format!("{}/tests/data/fuzz/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let accepted =
            folder.filter(|file| target(&std::fs::read(file.as_ref().unwrap().path()).unwrap())).count();
        assert!(accepted > 0, "{name}");
    }
}

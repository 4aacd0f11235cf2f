//! `trace` and `explain`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};

use crate::common::{Scratch, command, endless_case, records, run};
use exactpath::{ReadOptions, Reader};
use serde_json::{Value, json};

#[test]
fn a_trace_adds_up_to_the_statistics_of_solve() {
    let mut techniques = BTreeMap::new();
    for (suite, flags) in [
        ("exact8", ""),
        ("judge", ""),
        ("stride8-edge", ""),
        ("stride8-edge", "--revisit-start"),
        ("exact-mid", ""),
        ("exact-tight", ""),
    ] {
        for config in ["none", "textbook", "classic", "full"] {
            let args = format!("suites/{suite}.in {flags} --config {config} --node-limit 300 --output jsonl");
            for case in 1..=3 {
                let solved = records(&run(&format!("solve {args} --shard {case}/1000000"), "").out).remove(0);
                let traced = run(&format!("trace {args} --case {case}"), "");
                let (events, mut path, mut cuts) = (records(&traced.out), Vec::new(), BTreeMap::new());
                for event in &events {
                    let node = json!([event["row"], event["col"]]);
                    if event["event"] == "enter" {
                        path.push(node.clone());
                    }
                    assert_eq!(
                        (path.last(), &event["depth"]),
                        (Some(&node), &json!(path.len() - 1)),
                        "{args}"
                    );
                    if event["event"] == "back" {
                        path.pop();
                    } else if event["event"] == "cut" {
                        *cuts.entry(event["technique"].as_str().unwrap().to_owned()).or_insert(0) += 1;
                    }
                }
                let count = |kind: &str| events.iter().filter(|event| event["event"] == kind).count();
                assert_eq!(solved["stats"]["nodes"], count("enter"), "{args} {case}");
                assert_eq!(solved["stats"]["pruned"], json!(cuts), "{args} {case}");
                assert_eq!(solved["stats"]["memo"]["hits"], *cuts.get("memo").unwrap_or(&0), "{args} {case}");
                assert_eq!(count("found"), usize::from(solved["verdict"] == "yes"), "{args} {case}");
                assert_eq!(traced.code, if solved["verdict"] == "unknown" { 3 } else { 0 });
                assert!(path.is_empty() || solved["verdict"] != "no");
                techniques.append(&mut cuts);
            }
        }
    }
    assert!(techniques.len() >= 6, "{techniques:?}");
}

#[test]
fn an_endless_trace_ends_at_its_cap_or_with_its_reader() {
    let capped = run("trace --config none --max-events 50 --output jsonl", endless_case());
    assert!(capped.err.contains("only the first 50 events"));
    assert_eq!(records(&capped.ok()).len(), 50);

    let scratch = Scratch::new();
    scratch.write("endless.txt", endless_case());
    let mut child = command("trace --config none").arg(scratch.path("endless.txt")).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "0 enter 0,0");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_page_keeps_a_name_as_text_and_says_that_it_is_capped() {
    let scratch = Scratch::new();
    scratch.write(
        "case.jsonl",
        r#"{"board": ["S.D", "...", "..."], "length": 4, "name": "</script><b>{data}"}"#,
    );
    let ran = scratch.run("trace case.jsonl --config none --config full --max-events 8 --html page.html");
    assert!(ran.err.contains("only the first 8 events of none") && !ran.err.contains("full"), "{ran:?}");
    let page = scratch.read("page.html");
    assert!(!page.contains("<b>{data}") && page.contains("&lt;b&gt;{data}"));
    let data = page.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
    let runs = &serde_json::from_str::<Value>(data).unwrap()["runs"];
    assert_eq!([&runs[0]["is_capped"], &runs[1]["is_capped"]], [true, false]);
    assert_eq!([&runs[0]["verdict"], &runs[1]["verdict"]], ["yes", "yes"]);
}

#[test]
fn trace_refuses_what_it_cannot_show() {
    let scratch = Scratch::new();
    scratch.write("case.txt", "1 3 2\nS.D\n");
    scratch.run("trace case.txt --config auto").fails_saying("not one search");
    scratch.run("trace case.txt --config none --config full").fails_saying("two with --html");
    scratch.run("trace case.txt --case 2").fails_saying("there is no case 2");
    scratch.run("trace case.txt --html page.html --max-events 2M").fails_saying("at most 1000000 events");
    scratch.run("trace case.txt --html case.txt").fails_saying("case.txt");
    assert_eq!(scratch.read("case.txt"), "1 3 2\nS.D\n");
    assert!(scratch.run("trace case.txt --length all").ok().ends_with("2 found 0,2\n"));
}

/// One figure of `explain`, read as a student would.
struct Told {
    words: String,
    /// What is written on each cell of the first picture.
    cells: Vec<((i64, i64), String)>,
}

impl Told {
    fn all(output: &str) -> Vec<Told> {
        let read = |case: &str| {
            let mut paragraphs = case.split("\n\n");
            let words = paragraphs.next().unwrap().replace('\n', " ");
            let rows = paragraphs.next().unwrap().lines().filter(|line| !line.starts_with("key:"));
            let cells = (0..).zip(rows).flat_map(|(row, line)| {
                (0..).zip(line.split_whitespace()).map(move |(col, text)| ((row, col), text.to_owned()))
            });
            Told { words, cells: cells.collect() }
        };
        output.split("\ncase ").map(read).collect()
    }

    /// The numbers from `phrase` on, if it is said.
    fn numbers(&self, phrase: &str) -> Option<Vec<usize>> {
        let rest = self.words.split_once(phrase)?.1;
        Some(
            rest.split(|letter: char| !letter.is_ascii_digit())
                .filter_map(|word| word.parse().ok())
                .collect(),
        )
    }

    fn count(&self, symbols: &str) -> usize {
        self.cells.iter().filter(|(_, text)| text.contains(|symbol| symbols.contains(symbol))).count()
    }

    fn beside(&self, (row, col): (i64, i64)) -> impl Iterator<Item = &str> {
        let is_beside = move |(r, c): (i64, i64)| (r - row).abs() + (c - col).abs() == 1;
        self.cells.iter().filter(move |(place, _)| is_beside(*place)).map(|(_, text)| &text[..])
    }

    /// The cells that are neither walls nor struck out, of the start's color or of the other.
    fn usable(&self, is_dark: bool) -> impl Iterator<Item = &((i64, i64), String)> {
        let ((row, col), _) = *self.cells.iter().find(|(_, text)| text.contains('S')).unwrap();
        let has_color = move |(r, c): (i64, i64)| ((row + col + r + c) % 2 == 0) == is_dark;
        self.cells.iter().filter(move |(place, text)| has_color(*place) && text != "X" && text != "/")
    }

    /// Checks each number against the picture and the board's `lengths`. Returns the kinds of sentence met.
    fn check(&self, wanted: usize, lengths: &[usize]) -> Vec<&'static str> {
        let mut met = Vec::new();
        let mut check = |phrase, test: &dyn Fn(&[usize]) -> bool| {
            if let Some(numbers) = self.numbers(phrase) {
                assert!(test(&numbers), "{phrase}: {}", self.words);
                met.push(phrase);
            }
        };
        let (light, dark) = (self.usable(false).count(), self.usable(true).count() - 1);
        check("The path drawn has", &|n| lengths.contains(&n[0]));
        check("would have at least", &|n| n[0] == wanted);
        check("every path is even", &|n| n[0] % 2 == 1 && self.usable(true).any(|(_, text)| text == "D"));
        check("every path is odd", &|n| n[0] % 2 == 0 && self.usable(false).any(|(_, text)| text == "D"));
        check("so it takes", &|n| n[..2] == [wanted, light + dark] && n[0] > n[1]);
        check("No path can use the", &|n| n[0] == self.count("/"));
        check("circled cut cell", &|_| self.count("(") > 0);
        check("so a path of", &|n| {
            n[..5] == [wanted, wanted.div_ceil(2), wanted / 2, light, dark]
                && (n[1] == light + n[5] || n[2] == dark + n[5])
        });
        check("Walls shut those cells in", &|_| {
            let mut reached = self.cells.iter().filter(|(_, text)| !".XD".contains(text));
            reached.all(|(place, _)| self.beside(*place).all(|text| text != "." && text != "D"))
        });
        check("The shortest way to D takes", &|n| n[..2] == [lengths[0], wanted] && n[0] > n[1]);
        check("The starred ones,", &|n| n[0] == self.count("★") && n[1] == self.count("012"));
        check("The numbers add up to", &|n| {
            let is_dark = self.words.contains("one dark end");
            let most = |text: &str| if text.contains(['S', 'D']) { 1 } else { 2 };
            let mut sum = 0;
            for (place, text) in self.usable(!is_dark) {
                let stars = self.beside(*place).filter(|text| text.contains('★')).count();
                let room = text.chars().find_map(|digit| digit.to_digit(10)).unwrap_or(0) as usize;
                let bridges = self.words.matches(&format!(" {},{} and ", place.0, place.1)).count();
                assert!(room == stars.min(most(text)) || bridges > 0 && room < stars, "{}", self.words);
                sum += room;
            }
            let others: Vec<_> = self.usable(is_dark).filter(|(_, text)| !text.contains('★')).collect();
            let steps: usize = others.iter().map(|(_, text)| most(text)).sum();
            n[..9] == [sum, others.len(), 2, 1, steps, sum, steps, sum + steps, wanted]
                && (*lengths.last().unwrap()..wanted).contains(&n[7])
        });
        check("allows up to", &|n| {
            let most = self.numbers("So no path has more than").unwrap()[0];
            most < n[0] && (*lengths.last().unwrap()..wanted).contains(&most) && self.count("a") > 0
        });
        check("nearest shorter length", &|n| lengths.iter().rfind(|&&length| length < wanted) == Some(&n[0]));
        check("nearest longer length", &|n| lengths.iter().find(|&&length| length > wanted) == Some(&n[0]));
        check("No longer path exists", &|_| lengths.iter().all(|&length| length < wanted));
        met
    }
}

#[test]
fn the_numbers_of_an_explanation_are_true_of_its_board() {
    let mut met = BTreeSet::new();
    for (suite, every) in [("judge", 20), ("exact64-edge", 7)] {
        let file = std::fs::File::open(crate::common::root().join(format!("suites/{suite}.in"))).unwrap();
        let cases: Vec<_> =
            Reader::new(file, ReadOptions::default()).step_by(every).map(Result::unwrap).collect();
        let input: String = cases
            .iter()
            .map(|case| format!("{}\n", json!({"board": case.board, "length": case.rule.length()})))
            .collect();
        let lengths = records(&run("lengths --output jsonl", &input).ok());
        let [verdicts, longest] =
            ["", "--longest"].map(|flag| Told::all(&run(&format!("explain {flag}"), &input).ok()));
        assert_eq!([verdicts.len(), longest.len()], [cases.len(); 2]);
        for (index, case) in cases.iter().enumerate() {
            let lengths: Vec<usize> = serde_json::from_value(lengths[index]["lengths"].clone()).unwrap();
            let wanted = case.rule.length().unwrap() as usize;
            assert_eq!(verdicts[index].words.contains(": YES"), lengths.contains(&wanted));
            // A drawn path joins its cells, so such a picture has no marks to count.
            for (told, wanted) in
                [(&verdicts[index], wanted), (&longest[index], lengths.last().map_or(0, |most| most + 2))]
            {
                let has_path = told.cells.iter().any(|(_, text)| text.contains(['─', '│']));
                let plain = case.board.to_string().replace('\n', "");
                let places = (0..case.board.rows() as i64)
                    .flat_map(|row| (0..case.board.cols() as i64).map(move |col| (row, col)));
                let bare: Vec<_> = places.zip(plain.chars().map(String::from)).collect();
                let cells = if has_path { bare.clone() } else { told.cells.clone() };
                assert!(
                    cells.iter().map(|(_, text)| text == "X").eq(bare.iter().map(|(_, text)| text == "X"))
                );
                if wanted > 0 {
                    met.extend(Told { words: told.words.clone(), cells }.check(wanted, &lengths));
                }
            }
        }
    }
    assert_eq!(met.len(), 16, "{met:?}");
}

#[test]
fn explain_covers_patterns_revisits_bridges_and_limits() {
    for (flags, board, words) in [
        ("--length 100000000000000000000", "S.D", "the board has only 3"),
        ("--length 0", "S.D", "a path has at least 1 step"),
        ("--strides 1,2 --length 4", "S...D", "a multiple of 3, and 4 is not"),
        ("--strides 2", "S..D", "every path is odd, and no multiple of 2 is"),
        ("--strides 1,2", "S.X..\n..X.D", "none ends the pattern on D"),
        ("--revisit-start --length 3", "S.D", "1×3, may revisit the start, length 3: NO"),
        ("--strides 1,1,2", "S..XD\n...X.\n...X.", "a number for each, with / between"),
        ("--strides 1,2", "S..D", "has 3 steps: R RR."),
        ("--strides 1,2 --length 3", "S.....\n......\n......\n....D.", "takes 9 steps, which is more than 3"),
        (
            "--revisit-start --longest",
            ".....\n...X.\nSXDX.",
            "to 1,0 S now marks where that move ends, with at least 7 steps",
        ),
        (
            "--length 14",
            "XX....\n....X.\nS.X.X.\nXX.D..",
            "must take: between 1,2 and 1,1. The numbers add up to 5.",
        ),
    ] {
        let told = run(&format!("explain {flags}"), board).ok().replace('\n', " ");
        assert!(told.contains(words), "{flags}: {told}");
    }
    let undecided = run("explain suites/exact-tight.in --case 1 --longest --node-limit 1", "");
    assert!(undecided.code == 3 && undecided.out.contains("(node-limit)"), "{undecided:?}");
}

#[test]
fn an_explanation_as_svg_has_its_sentences_and_keeps_a_name_as_text() {
    let scratch = Scratch::new();
    scratch.write("case.jsonl", r#"{"board": ["S..", "..D"], "length": 4, "name": "<b>&"}"#);
    assert_eq!(scratch.run("explain case.jsonl --svg why.svg").ok(), "");
    let svg = scratch.read("why.svg");
    assert!(svg.contains("(&lt;b&gt;&amp;)") && svg.contains("S is dark, and D is light"), "{svg}");
}

/// Small seeded boards with many walls, each with a length near its number of open cells.
fn crowded_cases(count: usize) -> Vec<(Vec<String>, usize)> {
    let mut rng = fastrand::Rng::with_seed(14);
    let mut case = |_| {
        let (rows, cols, walls) = (rng.usize(2..=5), rng.usize(3..=5), rng.u8(10..40));
        let mut cells: Vec<char> =
            (0..rows * cols).map(|_| if rng.u8(..100) < walls { 'X' } else { '.' }).collect();
        (cells[0], cells[1]) = ('S', 'D');
        rng.shuffle(&mut cells);
        let open = cells.iter().filter(|&&cell| cell != 'X').count();
        (cells.chunks(cols).map(String::from_iter).collect(), open.saturating_sub(rng.usize(..5)))
    };
    (0..count).map(&mut case).collect()
}

#[test]
fn the_numbers_of_an_explanation_are_true_with_free_ends_and_for_loops() {
    let (cases, mut met) = (crowded_cases(150), BTreeSet::new());
    let input: String = cases
        .iter()
        .map(|(board, length)| format!("{}\n", json!({"board": board, "length": length})))
        .collect();
    for flags in ["--target any", "--start any", "--start any --target any", "--loop", "--loop --start any"] {
        let is_loop = flags.contains("loop");
        let spare_ends = if is_loop { 0 } else { flags.matches("any").count() };
        let lengths = records(&run(&format!("lengths --output jsonl {flags}"), &input).ok());
        let told = Told::all(&run(&format!("explain {flags}"), &input).ok());
        assert_eq!(told.len(), cases.len());
        for ((told, (board, wanted)), lengths) in told.iter().zip(&cases).zip(lengths) {
            let lengths: Vec<usize> = serde_json::from_value(lengths["lengths"].clone()).unwrap();
            let (open, cells) = (board.concat().replace('X', "").len(), wanted + usize::from(!is_loop));
            let is_bound = |most: usize| (lengths.last().copied().unwrap_or(0)..*wanted).contains(&most);
            // An end keeps its letter in place of a mark.
            let shows = |count: usize, mark: &str| {
                (0..=told.count("SD")).any(|ends| count == told.count(mark) + ends)
            };
            let mut check = |phrase, test: &dyn Fn(&[usize]) -> bool| {
                if let Some(numbers) = told.numbers(phrase) {
                    assert!(test(&numbers), "{flags} {board:?}, {phrase}: {}", told.words);
                    met.insert(phrase);
                }
            };
            assert_eq!(told.words.contains(": YES"), lengths.contains(wanted));
            let is_open = |row: usize, col: usize| board[row].as_bytes()[col] != b'X';
            check("drawn starts at", &|n| {
                is_open(n[0], n[1]) && is_open(n[2], n[3]) && lengths.contains(&n[4])
            });
            check("drawn starts and ends at", &|n| is_open(n[0], n[1]) && lengths.contains(&n[2]));
            check("uses all", &|n| n[0] == open && open == cells);
            check("and there are only", &|n| n[0] == open - told.count("/") && n[0] < cells);
            check("its length is even, and", &|n| n[0] == *wanted && wanted % 2 == 1);
            check("needs at least", &|n| n[0] == cells / 2 && n[1].min(n[2]) < n[0] && shows(n[1], "■"));
            check("cell needs", &|n| n[0] + n[1] == cells && n[2] + n[3] == open && shows(n[3], "□"));
            check("is starred. It has", &|n| shows(n[0], "★") && n[0] < n[1] && n[1] == cells);
            check("must be used, including the", &|n| open == cells && n[0] > spare_ends);
            check("dead ends starred", &|_| {
                let mut stars = told.cells.iter().filter(|(_, text)| text == "★");
                stars.all(|(place, _)| told.beside(*place).filter(|&text| text != "X").count() == 1)
            });
            check("keeps to one chain", &|n| shows(n[0], "★") && n[1] < n[0] && is_bound(n[1]));
            check("The best room", &|n| shows(n[0], "★") && is_bound(n[1]));
            check("has more than", &|n| n[0] + n[1] == n[2] && is_bound(n[2]));
            check("marks where it can", &|_| told.count("sd") > 0);
        }
    }
    assert_eq!(met.len(), 14, "{met:?}");
    // These have no numbers of their own, but each argument must still add up, which `explain` asserts.
    for flags in
        ["--strides 1,2", "--strides 2", "--revisit-start", "--revisit-start --length all", "--longest"]
    {
        for ends in ["--target any", "--start any", "--start any --target any"] {
            assert_eq!(Told::all(&run(&format!("explain {flags} {ends}"), &input).ok()).len(), cases.len());
        }
    }
}

#[test]
fn an_explanation_stars_no_more_pockets_than_it_needs() {
    for (flags, board, words, stars) in [
        ("--loop", "...\n...\n..X\nX..\n", "the 1 dead end starred", 1),
        (
            "--start any --target any",
            "XXX.XXX\nXXX.XXX\n......X\nXXX.XXX\nXX...XX\nXX...XX",
            "the 3 dead ends starred",
            3,
        ),
        ("--loop", "...XX..\n.......\n...XXXX\n...XXXX", "the 1 pocket starred", 3),
    ] {
        let told = Told::all(&run(&format!("explain --length all {flags}"), board).ok()).remove(0);
        assert!(told.words.contains(words) && told.count("★") == stars, "{}", told.words);
    }
}

#[test]
fn no_mark_covers_the_longest_loop() {
    let scratch = Scratch::new();
    scratch.write("board.txt", "...\n...\n..X\nX..\n");
    scratch.run("explain --loop --longest board.txt --svg why.svg").ok();
    let svg = scratch.read("why.svg");
    let boards = svg
        .split("class='board'")
        .skip(1)
        .map(|board| (board.contains("linejoin"), board.matches('★').count()));
    assert_eq!(boards.collect::<Vec<_>>(), [(true, 0), (false, 1)]);
}

#[test]
fn an_explanation_of_revisits_names_them_has_a_key_and_draws_the_bare_board_once() {
    let told = run("explain --start any --strides 1,1,2 --length 8 --revisit-start", "...\n.D.\nX..\n").ok();
    assert!(told.starts_with("case 1: 3×3, strides 1,1,2, any start, may revisit the start, length 8: NO\n"));
    assert!(told.replace('\n', " ").contains("a number for each, with / between"), "{told}");
    let told = run("explain --length all --revisit-start", ".SD..\n").ok();
    assert_eq!(told.matches(". S D . .").count(), 1, "{told}");
    assert!(told.contains("could lead on.\n\nfirst move left"), "{told}");
}

#[test]
fn an_explanation_says_what_a_limit_kept_from_it() {
    // The lengths are 2, and then none up to 234, so the nearest take over a hundred questions.
    let rows = |row| match row {
        0 => format!("S.D{}\n", ".".repeat(57)),
        1 => format!(".{}.\n", "X".repeat(58)),
        59 => ".".repeat(60) + "\n",
        _ => format!(".X{}\n", ".".repeat(58)),
    };
    let board: String = (0..60).map(rows).collect();
    let told = |limit: &str| run(&format!("explain --length 100 {limit}"), &board).ok().replace('\n', " ");
    assert!(told("").contains("The nearest longer length that exists is 234."));
    assert!(told("--node-limit 20000").contains("a limit was reached (node-limit) before an argument"));
}

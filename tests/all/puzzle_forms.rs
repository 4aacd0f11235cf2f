//! Clues as keys and flags, and puzzles as people keep them. Each form is held to the JSON that it means.

use crate::common::{Scratch, Trickle, records, run};
use exactpath::{Case, InputError, Numbers, ReadOptions, Reader};

fn read(numbers: Option<Numbers>, text: &str) -> Result<Vec<Case>, InputError> {
    let mut options = ReadOptions::default();
    options.numbers = numbers;
    let cases = Reader::new(text.as_bytes(), options.clone()).collect();
    assert_eq!(cases, Reader::new(Trickle(text.as_bytes()), options).collect(), "{text}");
    cases
}

#[track_caller]
fn all_mean(numbers: Option<Numbers>, texts: &[&str], json: &str) {
    let parts = |cases: Vec<Case>| Vec::from_iter(cases.into_iter().map(|case| (case.board, case.rule)));
    let meant = parts(read(None, json).unwrap());
    let read =
        texts.iter().map(|text| (text, read(numbers, text).map(parts).map_err(|error| error.to_string())));
    let wrong: Vec<_> = read.filter(|(_, read)| read.as_ref() != Ok(&meant)).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn keys_and_flags_give_the_same_clues() {
    let keys = r#"{"board": ["S..", "..D"], "fences": [[0, 0, "R"]], "one_way": [[1, 1, "U"]], "via": [[1, 0], [0, 1]], "in_order": true, "at": [[2, 1, 1]]}"#;
    let typed = r#"{"board": ["S..", "..D"], "Fences": [[[0, 1], [0, 0]]], "one-way": ["1,1:up"], "via": [["1", "0"], {"row": 0, "col": 1.0}], "inOrder": 1, "at": [2, [1, 1]]}"#;
    all_mean(None, &[typed], keys);
    let id = |flags: &str, suite: &str| {
        records(&run(&format!("count --output jsonl {flags}"), suite).ok())[0]["id"].to_string()
    };
    let flags = "--fence 0,1:l --one-way 1,1:U --via 0,1 --in-order --at 2:1,1";
    assert_eq!(id(flags, r#"{"board": ["S..", "..D"], "via": [[1, 0]]}"#), id("", keys));
    let sets = [
        "",
        "--fence 0,0:R",
        "--one-way 0,0:R",
        "--one-way 0,1:L",
        "--via 0,1",
        "--at 1:0,1",
        "--via 0,1 --via 1,1",
        "--via 0,1 --via 1,1 --in-order",
        "--via 1,1 --via 0,1 --in-order",
    ];
    // The second case of a judge's suite would take the fast path.
    let second = |flags| {
        records(&run(&format!("count --output jsonl {flags}"), "2 3 3\nS..\n..D\n".repeat(2)).ok())[1]["id"]
            .to_string()
    };
    assert_eq!(std::collections::HashSet::from(sets.map(second)).len(), sets.len());
}

#[test]
fn a_run_is_resumed_only_with_its_own_clues() {
    let scratch = Scratch::new();
    scratch.write("board", "S..\n..D\n");
    for _ in 0..2 {
        scratch.run("count board --out answers --resume --via 0,1").ok();
    }
    scratch.run("count board --out answers --resume --via 1,1").fails_saying("via 0,1, not 1,1");
}

#[test]
fn thin_walls() {
    let json = r#"{"board": ["S..", "..D"], "fences": [[0, 0, "R"], [0, 2, "D"]]}"#;
    let maze = "+--+--+--+\n|S |     |\n+  +  +--+\n|      D |\n+--+--+--+\n";
    let quoted = format!("{:?}", Vec::from_iter(maze.lines()));
    let texts = [
        maze,
        "+  +--+--+\n S |     |\n+  +  +--+\n|       D\n+--------+",
        "Level 1\n\n  o-o-o-o\n  |S|   |\n  o o o-o\n  |    G|\n  o-o-o-o\n\n",
        "┌───┬───────┐\n│ S │       │\n│   ╵   ╶───┤\n│         D │\n└───────────┘\n",
        &format!("+------+\n| Maze |\n+------+\n2 3\n{maze}"),
        &format!("maze = {quoted}"),
        &format!(r#"{{"board": {quoted}}}"#),
    ];
    all_mean(None, &texts, json);
    all_mean(None, &[&maze.repeat(2), &format!("2\n{maze}\n{maze}")], &json.repeat(2));
    all_mean(None, &[&format!("2 3 3\n{maze}").repeat(2)], &json.replace('}', r#", "length": 3}"#).repeat(2));
    all_mean(None, &["+-+-+\n|S|X|\n+-+-+\n| |D|\n+-+-+\n"], r#"{"board": ["SX", ".D"]}"#);
}

#[test]
fn arrows() {
    let json = r#"{"board": ["S..", "..D"], "one_way": [[0, 0, "R"], [0, 2, "L"]]}"#;
    all_mean(
        None,
        &[
            "Sv.\n..D\n",
            "S v .\n. . D\n",
            "S,v,.\n.,.,D\n",
            "level\n2 3\nSv.\n..D",
            r#"{"board": ["Sv.", "..D"]}"#,
        ],
        json,
    );
    assert_eq!(run("count --symbols wall=v", "Sv.\n..D\n").ok(), "1\n");
}

#[test]
fn numbers_in_order() {
    let json =
        r#"{"board": ["S..D", ".X..", "...."], "length": "all", "via": [[2, 1], [1, 2]], "in_order": true}"#;
    let texts = [
        "1..4\n.X3.\n.2..\n",
        "1004\n0#30\n0200\n",
        "3 4\n10 _ _ 40\n_ X 30 _\n_ 20 _ _\n",
        " 1 __ __ 14\n__ XX 13 __\n__ 12 __ __\n",
        "1,0,0,4,\n0,X,3,0,\n0,2,0,0,\n",
        "1.0;;;4.0\n;X;3.0;\n;2.0;;\n",
        "| 1 | | | 4 |\n|---|---|---|---|\n| | X | 3 | |\n| | 2 | | |\n",
        "[[1, None, None, 4], [None, 'X', 3, None], [None, 2, None, None]]",
        r#"{"board": [[1, 0, 0, 4], [0, "X", 3, null], [0, 2, 0, 0]]}"#,
        "S..D\n.X2.\n.1..\n",
    ];
    all_mean(Some(Numbers::Order), &texts, json);
}

#[test]
fn numbers_as_steps() {
    let steps = Some(Numbers::Steps);
    let json = r#"{"board": ["...", "...", "..."], "length": "all", "start": "any", "target": "any", "at": [[4, 1, 1]]}"#;
    all_mean(
        steps,
        &[",,\n,5,\n,,\n", "\t\t\n\t5\t\n\t\t\n", "3\n0 0 0\n0 5 0\n0 0 0\n", "- - -\n- 5 -\n- - -\n"],
        json,
    );
    for (table, says) in [("1,,\n\n,,3\n", "blank line 2 ends a board"), ("1,,\n,4,\n", "makes it 2×3")] {
        assert!(run("count --numbers steps", table).err.contains(says));
    }
    all_mean(steps, &["1..\n..6\n"], r#"{"board": ["S..", "..D"], "length": "all", "at": [[5, 1, 2]]}"#);
    all_mean(steps, &["2 3 3\n1..\n..4\n"], r#"{"board": ["S..", "..D"], "length": 3, "at": [[3, 1, 2]]}"#);
}

#[test]
fn a_board_of_numbers_is_written_as_it_is_read() {
    let table = [
        (Numbers::Order, "1 . X\n3 . 2\n"),
        (Numbers::Steps, " .  .  .  .\n .  2  .  .\n .  .  . 12\n"),
        (Numbers::Order, "+---+---+\n| 1 | 3 |\n+   +   +\n| .   2 |\n+---+---+\n"),
    ];
    for (numbers, text) in table {
        assert_eq!(numbers.board_of(&read(Some(numbers), text).unwrap()[0]).as_deref(), Some(text));
    }
    for keys in
        [r#""one_way": [[0, 0, "R"]]"#, r#""via": [[0, 1], [1, 1]]"#, r#""at": [[1, 0, 1], [1, 1, 0]]"#]
    {
        let case =
            &read(None, &format!(r#"{{"board": ["S..", "..D"], "length": "all", {keys}}}"#)).unwrap()[0];
        assert_eq!([Numbers::Order, Numbers::Steps].map(|numbers| numbers.board_of(case)), [None, None]);
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let table = [
        (
            "",
            r#"{"board": ["SXD"], "via": [[0, 1]]}"#,
            ":1:2: in this 1×3 board, the via clue at 0,1 is on a wall",
        ),
        ("", r#"{"board": ["S.D"], "fences": [[[0, 0], [0, 2]]]}"#, ":1:20: in `fences`"),
        ("", r#"{"board": ["S.D"], "fence": [[0, 0, "R"]]}"#, "write `fences`"),
        ("--at 1:5,5", "\nS.D", ":2:1: in this 1×3 board, the at clue at 5,5 is outside"),
        ("--fence 0,0", "", "one of UDLR"),
        ("--loop --one-way 0,0:R", "..\n..", "a loop has no direction"),
        ("--in-order", "S.D", "asks nothing"),
        ("--numbers steps", "1,,\n,1,\n,,3\n", ":2:2: a second 1"),
        ("--numbers order", "1 -1\n2 3\n", ":1:3: unknown symbol `-1`"),
        ("--numbers order", "1 . 10\n. 2\n", ":2:4: short row"),
        ("--numbers steps", "1,,\n\n,,\n,,\n", "blank line 2"),
        ("--numbers steps", "1,,\n,,6\n\n,,\n", "blank line 3"),
        ("", "> S.\n> .D\n", "quotation"),
        ("", "+--+--+\n|S  D |\n|     |\n+--+--+\n", ":3:1: expected a line of posts"),
        ("", "+--+--+\n|S  |D|\n+--+--+\n", ":2:5: this is out of line"),
        ("", "+--+--+\n|S  D |\n", ":2:1: this drawing is cut short"),
    ];
    for (flags, text, says) in table {
        run(&format!("solve {flags}"), text).fails_saying(says);
    }
}

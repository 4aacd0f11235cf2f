//! `show` and `explain` under clues, and pages to print.

use crate::common::{Scratch, run};

const SQUARE: &str = "S..\n...\n..D\n";

#[test]
fn the_terminal_shows_each_kind_of_clue() {
    let table = [
        (
            "--fence 0,0:R --one-way 1,1:L --one-way 1,2:D --via 2,0",
            SQUARE,
            "case 1: 3×3, 1 fence, 2 one-way sides, 1 waypoint\n\
             +---+---+---+\n| S | .   . |\n+   +   +   +\n| . < .   . |\n+   +   + v +\n| ◆   .   D |\n+---+---+---+\n\
             key: ◆ waypoint\n",
        ),
        (
            "--numbers order --path",
            "1 . 3\n2 . .\n. . 4\n",
            "case 1: 3×3, 2 waypoints in order, length 8: YES\n1 ┌─3\n2 │ │\n└─┘ 4\n",
        ),
        (
            "--numbers steps --path",
            "1 . . .\n8 . . .\n. . . 12\n",
            "case 1: 3×4, 2 numbered steps, length 11: YES\n 1  2  3  4\n 8  7  6  5\n 9 10 11 12\n",
        ),
        (
            "--via 1,0 --in-order --at 3:1,2",
            SQUARE,
            "case 1: 3×3, 1 waypoint in order, 1 numbered step\n\
             [1]{1}      .      .\n   [2]      .    {4}\n     .      .    [3]\n\
             key: [2] met in this order, {2} the path's 2nd cell\n",
        ),
        (
            "--distances --fence 0,0:R --one-way 1,0:R",
            "SD\n..\n",
            "case 1: 2×2, 1 fence, 1 one-way side\n+---+---+\n| 3 | 0 |\n+   +   +\n| 2 > 1 |\n+---+---+\n",
        ),
    ];
    for (flags, board, picture) in table {
        assert_eq!(run(&format!("show {flags}"), board).ok(), picture);
    }
}

#[test]
fn an_explanation_names_the_clue_that_cannot_be_met() {
    let (long, nook) = ("S....\n.....\n....D\n", "S..\n.X.\n..D\n.XX\n");
    let table = [
        (
            "--at 1:0,1 --at 1:1,0",
            SQUARE,
            "after 1 step, the path cannot be both on number 2 at 0,1 and on number 2 at 1,0",
        ),
        ("--at 2:1,1 --at 4:1,1", SQUARE, "they put the path on number 3+5 at 1,1 twice"),
        ("--at 0:1,1", SQUARE, "would have to start on number 1 at 1,1"),
        (
            "--at 6:1,1 --length 4",
            SQUARE,
            "It takes 6 steps to get to number 7 at 1,1, and the whole path has only 4",
        ),
        ("--at 4:2,2 --length 6", SQUARE, "on D after 4 steps. It ends there, so it cannot have 6"),
        (
            "--via 2,2 --via 1,1 --in-order",
            SQUARE,
            "ends as soon as it is on D, but the clues put number 3 at 1,1 after",
        ),
        (
            "--via 0,1 --via 1,0 --in-order --at 3:0,1 --at 1:1,0",
            SQUARE,
            "the order puts number 4 at 0,1 before number 2",
        ),
        (
            "--at 3:1,1",
            SQUARE,
            "exactly 3 steps. Each step changes the color, so the two must have different colors",
        ),
        ("--at 2:0,4", long, "the path has exactly 2 steps. But the shortest way (without"),
        ("--via 3,0", nook, "must step on the waypoint at 3,0, but that is a dead end"),
        (
            "--via 3,0 --loop --start any",
            "...\n.X.\n...\n.XX\n",
            "must step on the waypoint at 3,0, but that is one of them",
        ),
        ("--via 0,2 --fence 0,2:L --fence 0,2:D", SQUARE, "must get from S to the waypoint at 0,2"),
        ("--via 0,2 --one-way 0,1:R --one-way 1,2:U", SQUARE, "must get from the waypoint at 0,2 to D"),
        (
            "--fence 2,2:U --fence 2,2:L",
            SQUARE,
            "Walls and fences shut those cells in, and D is not among them",
        ),
        ("--via 0,2 --via 2,0 --length 4", SQUARE, "only a search of every way shows"),
        (
            "--via 0,2 --via 2,0 --length 4",
            SQUARE,
            "it is they that rule it out. No shorter path exists. The nearest longer length that exists is 8",
        ),
    ];
    for (flags, board, words) in table {
        let told = run(&format!("explain {flags}"), board).ok().replace('\n', " ");
        assert!(told.contains(words), "{flags}: {told}");
    }
}

/// `explain` asserts that each argument adds up, and that the prover agrees with the solver.
#[test]
fn every_kind_of_case_with_clues_is_explained() {
    for flags in ["", "--longest", "--length 8", "--length all"] {
        let told = run(&format!("explain suites/clues.jsonl {flags}"), "").ok();
        assert_eq!(told.lines().filter(|line| line.starts_with("case ")).count(), 300);
    }
}

#[test]
fn pages_say_what_to_do_and_the_key_has_the_solutions() {
    let scratch = Scratch::new();
    let puzzles = [
        r#"{"board": ["S..", "...", "..D"], "length": "all", "via": [[1, 0]], "in_order": true, "name": "<b>", "tags": {"difficulty": 3}}"#,
        r#"{"board": ["S..", "...", "..D"], "length": "all", "at": [[2, 0, 2]], "tags": {"difficulty": "<hard>"}}"#,
        r#"{"board": ["S.D"], "length": 3, "fences": [[0, 0, "R"]]}"#,
    ];
    scratch.write("puzzles.jsonl", puzzles.join("\n"));
    assert_eq!(scratch.run("show puzzles.jsonl --html sheet.html").ok(), "");
    scratch.run("show puzzles.jsonl --html key.html --path").ok();
    let [sheet, key] = ["sheet.html", "key.html"].map(|name| scratch.read(name));
    for words in [
        "<i>difficulty 3</i><b>Puzzle 1</b> &lt;b&gt;",
        "Draw a path from 1 to 3 that visits every open cell once. Meet the numbers in order.",
        "difficulty &lt;hard&gt;",
        "Fill in the numbers 1 to 9",
        "has exactly 3 steps and visits no cell twice. Cross no thick line.",
    ] {
        assert!(sheet.contains(words), "{words}: {sheet}");
    }
    let solved = |page: &str| ["class='path'", "class='filled-in'"].map(|class| page.matches(class).count());
    assert_eq!([solved(&sheet), solved(&key)], [[0, 0], [2, 6]]);
    assert!(key.contains("<b>Answer 3</b><p>There is no solution."));
    scratch.run("show puzzles.jsonl --html sheet.pdf").fails_saying("pdf");
}

#[test]
fn many_boards_in_one_picture_stand_in_rows() {
    let svg = run("show suites/exact8.in --case 1-20 --svg /dev/stdout", "").ok();
    let size = |name| svg.split_once(name).unwrap().1.split('\'').next().unwrap().parse::<u32>().unwrap();
    let (width, height) = (size(" width='"), size(" height='"));
    assert!(
        svg.matches("class='board'").count() == 20 && width < 2 * height && height < 2 * width,
        "{width}×{height}"
    );
}

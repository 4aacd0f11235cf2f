//! Boards as people keep them: in spreadsheets, in programs, with spaces for floor, and in scenarios.

use crate::common::{Scratch, Trickle, run};
use exactpath::{Board, Cell, InputError, ReadOptions, Reader, Setting};

const BOARD: &str = "S... .X.. ...D";
const DIGITS: &str = "start=1,target=2,open=0,wall=-1";

/// The boards as text, and the notices.
#[track_caller]
fn read(symbols: &str, text: &str) -> Result<(Vec<String>, String), InputError> {
    let mut options = ReadOptions::default();
    options.symbols = (!symbols.is_empty()).then(|| symbols.parse().unwrap());
    let mut reader = Reader::new(text.as_bytes(), options.clone());
    let cases: Result<Vec<_>, _> = reader.by_ref().collect();
    assert_eq!(cases, Reader::new(Trickle(text.as_bytes()), options).collect(), "{text}");
    let boards = cases?.iter().map(|case| case.board.to_string().replace('\n', " ")).collect();
    Ok((boards, reader.take_remarks().iter().map(|remark| format!("{remark}\n")).collect()))
}

#[track_caller]
fn all_read_as(symbols: &str, texts: &[&str], boards: &[&str]) {
    let wrong = texts.iter().map(|text| (text, read(symbols, text).map_err(|error| error.to_string())));
    let wrong: Vec<_> =
        wrong.filter(|(_, read)| !read.as_ref().is_ok_and(|(read, _)| read == boards)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn tables() {
    let texts = [
        "S;.;.;.\n.;X;.;.\n.;.;.;D\n",
        "\"S\",\".\",\".\",\".\"\r\n\".\",\"X\",\".\",\".\"\r\n\".\",\".\",\".\",\"D\"\r\n",
        "'S', '.', '.', '.',\n'.', 'X', '.', '.',\n'.', '.', '.', 'D'\n",
        "\"S\" \".\" \".\" \".\"\n\".\" \"X\" \".\" \".\"\n\".\" \".\" \".\" \"D\"\n",
        "sep=;\nMaze;;;\n;;;\nS;.;.;.\n.;X;.;.\n.;.;.;D\n;;;\n",
        ",,,,,\n,S,.,.,.,\n,.,X,.,.,\n,.,.,.,D,\n",
        "3,4,,\nS,.,.,.\n.,X,.,.\n.,.,.,D\n",
        "3,4,5,\nS,.,.,.\n.,X,.,.\n.,.,.,D\n0,0,0,\n",
        "V1,V2,V3,V4\nS,.,.,.\n.,X,.,.\n.,.,.,D\n",
        "| S | . | . | . |\n|---|:-:|---|---|\n| . | X | . | . |\n| . | . | . | D |\n",
        "S | . | . | .\n. | X | . | .\n. | . | . | D\n",
        "|S...|\n|.X..|\n|...D|\n",
        "\"S...\",\n\".X..\",\n\"...D\"\n",
        "S...,.X..,...D\n",
        "S,,,\n,X,,\n,,,D\n",
        "S\t\t\t\n\tX\t\t\n\t\t\tD\n",
    ];
    all_read_as("", &texts, &[BOARD]);
    all_read_as("", &["S\t\t#\n#\t\tD\n"], &["S.X X.D"]);
    all_read_as("", &["\tS\t#\n#\tD\t\n"], &[".SX XD."]);
    all_read_as("wall=|;", &["S...\n.|..\n...D\n", "S,.,.,.\n.,;,.,.\n.,.,.,D\n"], &[BOARD]);
}

#[test]
fn lists_of_symbols() {
    let texts = [
        "['S...', '.X..', '...D']",
        "[\n  \"S...\",\n  \".#..\",\n  \"...D\"\n]\n",
        "[“S…”, “.X..”, “…D”]",
        "[[\"S\",\".\",\".\",\".\"],[\".\",\"X\",\".\",\".\"],[\".\",\".\",\".\",\"D\"]]",
        "[['S' '.' '.' '.']\n ['.' '#' '.' '.']\n ['.' '.' '.' 'D']]",
        "[['S',' ',' ',' '],[' ','#',' ',' '],[' ',' ',' ','D']]",
        "[S, ., ., .]\n[., #, ., .]\n[., ., ., D]\n",
        "[S...]\n[.#..]\n[...D]\n",
        "[[\"S...\"],[\".X..\"],[\"...D\"]]",
        "maze = [  # the small one\n    list(\"S...\"),  # top\n    list(\".#..\"),\n    list(\"...D\"),\n]\nstart = (0, 0)\n",
        "maze = (\n  'S...',\n  '.X..',\n  '...D',\n)\n",
        "maze = \"\"\"\nS...\n.X..\n...D\n\"\"\"\n",
        "#include <stdio.h>\nconst char *maze[3] =\n{\n  \"S...\", /* first\n row */\n  \".X..\", // second\n  \"...\\u0044\\n\"\n};\n",
        "char[][] maze = { \"S...\".toCharArray(), \".X..\".toCharArray(), \"...D\".toCharArray() };",
        "3 4 5\n[\"S...\", \".X..\", \"...D\"]\n0 0 0\n",
        "[Sample] (easy)\n[1]\n3 4\nS...\n.X..\n...D\n",
    ];
    all_read_as("", &texts, &[BOARD]);
    let suites = [
        "[[\"S.\", \".D\"], [\"SD\", \"..\"]]",
        "[\"S.\", \".D\"]\n[\"SD\", \"..\"]\n",
        "a = ['S.', '.D']\nb = ['SD', '..']\n",
    ];
    all_read_as("", &suites, &["S. .D", "SD .."]);
}

#[test]
fn numbers() {
    let texts = [
        "1 0 0 0\n0 -1 0 0\n0 0 0 2\n",
        " 1  0  0  0\n 0 −1  0  0\n 0  0  0  2\n",
        "1000\n0-100\n0002\n",
        "1.0,0E+00,0.0,0.0\n0.0,-1.0,0.0,0.0\n0.0,0.0,0.0,2.0\n",
        "1.000e+00 0.000e+00 0.000e+00 0.000e+00\n0.000e+00 -1.000e+00 0.000e+00 0.000e+00\n0 0 0 2\n",
        "Example 1:\n\nInput: grid = [[1,0,0,0],[0,-1,0,0],[0,0,0,2]], k = 1\nOutput: 7\nExplanation: We have these paths:\n1. (0,0),(0,1),(0,2)\n",
        "import numpy as np\ngrid = np.array([[1, 0, 0, 0],\n  [0, -1, 0, 0],\n  [0, 0, 0, 2]], dtype=int)\n",
        "array([[ 1.,  0.,  0.,\n   0.],\n [ 0., -1.,  0.,\n   0.],\n [ 0.,  0.,  0.,\n   2.]])\n",
        "[[ 1  0  0  0]\n [ 0 -1  0  0]\n [ 0  0  0  2]]\n",
        "[[np.int64(1), np.int64(0), 0, 0], [0, -1, 0, 0], [0, 0, 0, 2]]",
        "((1, 0, 0, 0), (0, -1, 0, 0), (0, 0, 0, 2))",
        "int maze[3][4] = {{1,0,0,0},{0,-1,0,0},{0,0,0,2}};",
        "int maze[] = {\n1,0,0,0,\n0,-1,0,0,\n0,0,0,2\n};",
        "int[][] maze = new int[][]{new int[]{1,0,0,0}, {0,-1,0,0}, {0,0,0,2}};",
        "grid := [][]int{{1,0,0,0}, {0,-1,0,0}, {0,0,0,2}}",
        "let grid = vec![vec![1,0,0,0], vec![0,-1,0,0], vec![0,0,0,2]];",
        "A = [1 0 0 0; 0 -1 0 0; 0 0 0 2];",
        "{1,0,0,0},{0,-1,0,0},{0,0,0,2}",
        "[\n[\n1,\n0,\n0,\n0\n],\n[\n0,\n-1,\n0,\n0\n],\n[\n0,\n0,\n0,\n2\n]\n]",
        "{\"board\": [[1,0,0,0],[0,-1,0,0],[0,0,0,2]]}",
        "3 4 1000 0-100 0002",
        "3 4 5 1 0 0 0 0 -1 0 0 0 0 0 2",
        "3 4\n{1,0,0,0},\n{0,-1,0,0},\n{0,0,0,2}\n",
        "1\n3 4 5\n\n1 0 0 0\n0 -1 0 0\n0 0 0 2\n0 0 0\n",
    ];
    all_read_as(DIGITS, &texts, &[BOARD]);
    all_read_as("open=0,wall=1", &["[['S', False], [True, 'D']]", "S,FALSE\nTRUE,D\n"], &["S. XD"]);
    all_read_as("open=0,wall=255", &["S 0\n255 D\n", "S,0\n255,D\n"], &["S. XD"]);
}

#[test]
fn a_line_of_digits_is_a_header_only_where_it_cannot_be_a_row() {
    let symbols = "start=1,target=2,open=0,wall=3";
    all_read_as(symbols, &["2 3\n1 0 0\n0 3 2\n2 3\n100\n032\n"], &["S.. .XD", "S.. .XD"]);
    all_read_as(symbols, &["3 2\n0 0\n0 0\n1 0\n"], &["XD .. .. S."]);
    let only_as_a_header =
        ["2 2\n1 0\n0 2\n", "1\n2 2\n1 0\n0 2\n", "2 2\n\n1 0\n0 2\n", "2 2 10 02\n", "2\n1 0\n0 2\n"];
    all_read_as(symbols, &only_as_a_header, &["S. .D"]);
    all_read_as(symbols, &["2 3 3\n1 0 0\n0 0 2\n2 3 3\n1 0 0\n0 0 2\n0 0 0\n"], &["S.. ..D"; 2]);
}

#[test]
fn a_lone_number_is_a_case_count_or_the_side_of_a_square() {
    all_read_as("", &["2\nS.\n.D\n", "1\n2\nS.\n.D\n", "2\nS.\n.D\n0\n"], &["S. .D"]);
    let suites = [
        "2\nS.\n.D\n\nS..\n...\n..D\n",
        "2\nS.\n.D\n3\nS..\n...\n..D\n",
        "2\nS.\n.D\n\n3\nS..\n...\n..D\n",
        "2\n2\nS.\n.D\n3\nS..\n...\n..D\n",
    ];
    all_read_as("", &suites, &["S. .D", "S.. ... ..D"]);
    let suites = ["2\n10\n02\n3\n100\n000\n002\n0\n", "2\n2\n1 0\n0 2\n3\n1 0 0\n0 0 0\n0 0 2\n"];
    all_read_as(DIGITS, &suites, &["S. .D", "S.. ... ..D"]);
    assert!(read("", "3\nS..\n..D\n").unwrap_err().message().contains("case count"));
}

#[test]
fn json_keys_and_values_as_tables_write_them() {
    let case = |keys: &str| {
        let line = format!(r#"{{"board": ["...", "..."], {keys}}}"#);
        Reader::new(line.as_bytes(), ReadOptions::default()).next().unwrap().unwrap()
    };
    let clean = case(r#""start": [0, 0], "target": [1, 2], "strides": [1, 2], "length": 3"#);
    for keys in [
        r#""START": ["0", "0"], "Target": ["-1", "2"], "strides": ["1", "2"], "length": "3", "loop": "False""#,
        r#""start": "(0, 0)", "target": {"row": 1.0, "col": 2}, "strides": "1,2", "length ": 3.0, "loop": null"#,
    ] {
        assert_eq!(case(keys), clean);
    }
}

#[test]
fn an_unknown_key_gets_one_notice_a_run() {
    let file = "tests/data/forms/default-key-other.jsonl";
    assert_eq!(run(&format!("count {file} {file}"), "").err.matches("`author`").count(), 1);
    let record =
        run("lengths --output jsonl", "S.D").ok().replacen('{', r#"{"board":["S.D"],"answer":"YES","#, 1);
    let ran = run("count", record);
    assert_eq!((&ran.out[..], &ran.err[..]), ("1\n", ""));
}

#[test]
fn lengths_in_cells() {
    let scratch = Scratch::new();
    scratch.write("suite", "2 3 4\nS..\n..D\n2 3 6\nS..\n..D\n2 3 3\nS..\n..D\n");
    let cells = |command: &str| scratch.run(&format!("{command} --unit cells")).ok();
    assert_eq!(cells("count suite"), "3\n1\n0\n");
    assert_eq!(cells("count suite --length 6"), "1\n".repeat(3));
    assert_eq!(cells("lengths suite"), "4 6\n".repeat(3));
    assert_eq!(cells("lengths suite --loop"), "4 6\n".repeat(3));
    assert_eq!(cells("count suite --loop"), "1\n1\n0\n");
    assert_eq!(crate::common::records(&cells("longest suite --output jsonl"))[0]["longest"], 5);
    assert!(cells("show --path suite").contains("length 6 cells"));
    for form in ["--path", "--output jsonl"] {
        scratch.write("answers", cells(&format!("longest suite {form} --proof proofs --force")));
        for proofs in ["", "--proof proofs"] {
            assert!(cells(&format!("verify --question longest suite answers {proofs}")).contains("3 right"));
        }
    }
    scratch.write("answers", "5\n6\n6\n");
    let ran = scratch.run("verify --question longest suite answers --unit cells");
    assert!(ran.out.contains("the answer is 5, but the longest path has length 6"), "{ran:?}");
}

#[test]
fn a_value_that_has_lost_its_unit_is_refused() {
    for flag in ["solve --memory-limit", "solve --memo-size", "compare --memo-size"] {
        run(&format!("{flag} 512"), "").fails_saying("512MiB");
    }
    for flag in ["--walls 1.0", "--walls 0-1.0", "--sweep walls=0.5,1.0"] {
        run(&format!("generate {flag}"), "").fails_saying("1% or 100%");
    }
    assert_eq!(run("generate --walls 0.1-0.3", "").ok(), run("generate --walls 10-30", "").ok());
}

#[test]
fn spaces() {
    let texts = [
        "## ##\n#S  #\n#  E#\n",
        "    ## ##  \n    #S  #\n    #  E# \n",
        "3 5\n## ##\n#S  #\n#  E#\n",
        "[\"## ##\", \"#S  #\", \"#  E#\"]",
        "{\"board\": [\"## ##\", \"#S  #\", \"#  E#\"]}",
    ];
    all_read_as("", &texts, &["XX.XX XS..X X..DX"]);
    assert_eq!(read("", texts[0]).unwrap().1, "");
    all_read_as("", &["[\"S# \", \" E \", \"   \"]"], &["SX. .D. ..."]);
    all_read_as(
        "open=space",
        &["   \nS# \n   \n  E\n", "   \nS#\n   \n  E \n", ",,\nS,#,\n,,\n,,E\n"],
        &["... SX. ... ..D"],
    );
    all_read_as("wall=*,open=space", &["S *\n* E\n"], &["S.X X.D"]);
    all_read_as("wall=space", &["S. \n .E\n"], &["S.X X.D"]);
    assert_eq!(
        "open=.space,wall=-1#".parse::<exactpath::Alphabet>().unwrap().to_string(),
        "wall=-1#,open=.space"
    );
}

#[test]
fn json_objects() {
    let texts = [
        r#"[{"board": ["S.", ".D"]}, {"board": ["SD"], "name": "}{"}]"#,
        "[{\n\"board\": [\"S.\", \".D\"], \"other\": {}\n}, {\n\"board\":\n[\"SD\"]\n}]\n",
        "{\n  \"board\": [\"S.\", \".D\"]\n}\n{\n  \"board\": [[\"S\", \"D\"]]\n}\n",
        "# Week 3\n======\n\n[\n{\"board\": [\"S.\", \".D\"]},\n{\"board\": [\"SD\"]},\n]\n",
        "[{'board': ['S.', '.D']}, {'board': ['SD']}]",
    ];
    all_read_as("", &texts, &["S. .D", "SD"]);
}

#[test]
fn a_reading_that_may_be_meant_otherwise_gets_a_notice() {
    let table = [
        ("", "S,,.\n.,,D\n", "empty cells are left out"),
        ("", "S# \n # \n E \n", "at its edge"),
        ("", "#####\n#S .#\n#..E#\n", "beside its symbol"),
        ("", "# # #\nS   #\n# # E\n", "every second column"),
        ("open=space", "S#\n  E\n", "filled up"),
        ("", "['S.', '.D'], ['SD'] and so on\n", "ignored"),
        ("", "Week 3\n{\"board\": [\"SD\"]}\n", "title"),
        ("", r#"{"board": ["SD"], "walls": [[0, 0, "R"]]}"#, "`walls` is ignored"),
        ("", "[]\n", "no case"),
        ("", "0 0 0\n", "no case"),
        ("", "version 1\n", "no case"),
    ];
    for (symbols, text, says) in table {
        let (_, notices) = read(symbols, text).unwrap();
        assert!(notices.contains(says), "{text:?}: {notices}");
    }
}

#[test]
fn what_is_not_read_is_named() {
    let table = [
        ("", "S,.,.\n.,?,D\n", (2, 3), "unknown symbol `?`"),
        ("", "S'.\n.'D\n", (1, 2), "unknown symbol"),
        ("", ".,.,note\nS,D\n", (1, 5), "unknown symbol `note`"),
        ("", "S,.,note\n.,D,more\n", (2, 5), "unknown symbol `more`"),
        ("", "S,,#\n,,\n#,,D\n", (1, 1), "blank line 2"),
        ("", "S,.,.\n\n.,.,D\n", (1, 1), "blank line 2"),
        ("", "S,.,D\n,,\n.,.,.\n", (3, 1), "blank line 2"),
        ("", "3,3\nS,.,.\n,,\n.,.,D\n", (1, 1), "blank line 3"),
        ("", "S  E\n", (1, 1), "open=space"),
        ("", "4 2\nS...\n...D\n", (2, 3), "swapped"),
        ("open=space", "4 2\nS  #\n#  D\n", (2, 4), "swapped"),
        ("", "{\"board\": [\"SD\"], \"taget\": [0, 1]}", (1, 19), "write `target`"),
        ("", "{\"board\": [\"SD\"], \"lengths\": 1}", (1, 19), "write `length`"),
        ("", "{\"boards\": [\"SD\"]}", (1, 2), "write `board`"),
        ("", "{\"board\": [\"SD\"], \"loop\": true, \"Loop\": false}", (1, 33), "twice"),
        ("", "a,b,.\nS,.,D\n", (1, 1), "unknown symbol `a`"),
        ("", "S,,.\n.,X,D\n", (2, 5), "open=space"),
        ("", "S,,.\n.,D,\n", (1, 3), "empty cell"),
        ("", "S . .\n.   .\n. X D\n", (2, 6), "short row"),
        ("", "*****\n*S E*\n*****\n", (2, 6), "short row"),
        ("", "2 3 3\nS.  \n.XD \n", (2, 3), "short row"),
        ("", "[\"S.\", \"*D\"]", (1, 3), "wall=*"),
        ("", "{\"board\": [\"S.\", \"*D\"]}", (1, 2), "wall=*"),
        ("", "[[\"S.\",\n \".D\"]\n", (1, 1), "not closed"),
        ("", "[\"S.\", \".D]\n", (1, 8), "not closed"),
        ("", "[{\"board\": [\"SD\"]},\n", (1, 1), "not closed"),
        ("", "{\"board\": [\"SD\"]\n{\"board\": [\"SD\"]}\n", (1, 1), "not closed"),
        ("", "[\n{\n\"board\": [\n\"S.\",\n\"?D\"\n]}]", (5, 2), "unknown symbol `?`"),
        ("", "1 2 1\nSD\n@@\n1 2 1\nSD\n", (3, 1), "surplus row"),
        ("", "[[1,0,0],[0,0,2]]", (1, 3), "if digits are"),
        ("", "⬜️⬛️\n⬜️⬜️\n", (1, 1), "unknown symbol `⬜`"),
        ("", "AOO\nOWB\n", (2, 1), "name its symbols"),
        ("", " _ _ _\n|S  | |\n|_|_ E|\n", (1, 2), "between cells"),
        ("", "walls = [(0, 1), (2, 3)]\n", (1, 11), "coordinates"),
        ("", "x,y\n1,2\n3,4\n", (3, 1), "coordinates"),
        ("", "0 1\n2 3\n", (1, 1), "coordinates"),
        ("", ",0,1,2,3\n0,S,.,.,D\n", (1, 2), "numbers of the columns"),
        ("", "GIF89a\u{1}\0\u{1}\0\n", (1, 1), "image"),
        ("", "0\tmaps/a.map\t2\t1\t0\t0\t1\t0\t1\n", (1, 3), "ReadOptions::folder"),
        (DIGITS, "NaN,0,0\n1,0,2\n", (1, 1), "unknown symbol `NaN`"),
        (DIGITS, "[[1,0],[10,2]]", (1, 9), "unknown symbol `10`"),
        (DIGITS, "1 0\n-2 2\n", (2, 1), "unknown symbol `-2`"),
        (DIGITS, "[[1,0,[0,2]]", (1, 3), "bracket missing"),
        (DIGITS, "3 4\n100\n002\n", (2, 4), "swapped"),
        (DIGITS, "5 4\n100\n002\n", (1, 1), "does not fit"),
        (DIGITS, "2 2\n0 0\n0 2\n", (1, 3), "second target"),
        (DIGITS, "1 3\n102\n000\n", (3, 1), "surplus row"),
    ];
    let told = table.map(|(symbols, text, place, says)| {
        let error = read(symbols, text).err();
        let is_right = error.as_ref().is_some_and(|error| {
            (error.line(), error.column()) == place
                && error.message().contains(says)
                && !error.message().contains("--s")
        });
        (!is_right).then(|| format!("{text:?}: {:?}", error.map(|error| error.to_string())))
    });
    assert!(told.iter().all(Option::is_none), "{:#?}", told.iter().flatten().collect::<Vec<_>>());
}

#[test]
fn a_remedy_is_a_field_in_the_library_and_a_flag_on_the_command_line() {
    let error = read("", "S..\n").unwrap_err();
    assert!(
        error.remark().settings().eq([Setting::Target])
            && error.message().ends_with("`ReadOptions::target_at`")
    );
    run("count", "S..\n").fails_saying("--target ROW,COL");
}

#[test]
fn a_scenario_finds_its_maps() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("set/maps")).unwrap();
    scratch.write("set/maps/a b.map", "By hand\ntype octile\nheight 2\nwidth 3\nmap\n...\n..@\n");
    scratch.write("set/c.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    scratch.write("set/bad.map", "type octile\nheight 1\nwidth 2\nmap\n.?\n");
    let scenario = "version 1.0\n0\tmaps\\a b.map\t3\t2\t2\t0\t0\t1\t2.41\n1 gone/c.map 2 1 0 0 1 0 1\n";
    let mut options = ReadOptions::default();
    options.folder = Some(scratch.path("set"));
    let boards: Vec<Board> =
        Reader::new(scenario.as_bytes(), options).map(|case| case.unwrap().board).collect();
    assert_eq!(boards, ["..S D.X".parse().unwrap(), "SD".parse().unwrap()]);
    assert_eq!(boards[0].start(), Cell::new(0, 2));
    scratch.write("set/all.scen", scenario);
    assert_eq!(scratch.run("count set/all.scen").ok(), "2\n1\n");
    let odd =
        ["0 0 0 0", "0 0 2 1", "2 1 0 0", "1 1 2 1"].map(|ends| format!("0 maps/a b.map 3 2 {ends} 0\n"));
    scratch.write("set/odd.scen", format!("version 1\n{}", odd.concat()));
    let ran = scratch.run("longest set/odd.scen");
    assert!(ran.err.contains("line 2 starts at its goal") && ran.err.contains("line 3 has an end on a wall"));
    assert_eq!(ran.ok(), "none\n".repeat(4));
    let faults = [
        ("0 d.map 2 1 0 0 1 0 1", "cannot find the map at set/d.map"),
        ("0 c.map 1 2 0 0 1 0 1", "the map is 2 wide and 1 high"),
        ("0 c.map 2 1 0 0 0 1 1", "1,0 is outside"),
        ("0 c.map 2 1 0 0 1", "expected a bucket"),
        ("0 bad.map 2 1 0 0 1 0 1", "bad.map:5:2: unknown symbol"),
    ];
    for (line, says) in faults {
        scratch.write("set/one.scen", format!("version 1\n{line}\n"));
        scratch.run("count set/one.scen").fails_saying("one.scen:2:").fails_saying(says);
    }
}

#[test]
fn count_heeds_the_length_of_a_case() {
    let suite = r#"{"board": ["S..", "..D"], "length": 3} {"board": ["S..", "..D"], "length": "all"} {"board": ["S..", "..D"]}"#;
    for (flags, counts) in [("", "3\n1\n4\n"), ("--length own", "3\n1\n4\n"), ("--length any", "4\n4\n4\n")] {
        assert_eq!(run(&format!("count {flags}"), suite).ok(), counts);
        assert_eq!(
            run(&format!("paths {flags}"), suite).ok().lines().count(),
            counts.lines().flat_map(str::parse::<usize>).sum::<usize>()
        );
    }
}

#[test]
fn a_count_is_resumed_only_under_its_own_meaning() {
    let scratch = Scratch::new();
    for (length, resumes_with, refuses) in [("3", "--length any", ""), ("\"all\"", "", "--length any")] {
        scratch.write("suite", format!(r#"{{"board": ["S..", "..D"], "length": {length}}}"#));
        scratch.run(&format!("count suite --out {} --resume {resumes_with}", length.len())).ok();
        // As 0.1 wrote it for a plain `count`.
        let meta: serde_json::Value = scratch.read(&format!("{}.meta", length.len())).parse().unwrap();
        assert!(meta["options"]["length"].is_null());
        scratch.run(&format!("count suite --out {} --resume {refuses}", length.len())).fails_saying("length");
    }
}

#[test]
fn results_are_decoded_as_suites_are() {
    let suite = "tests/data/inputs/length-sample.txt";
    let records = run(&format!("solve --output jsonl {suite}"), "").ok();
    let utf16: Vec<u8> = records.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        records.replace('\n', "\r"),
        records.replace('\n', "\u{2028}"),
        format!("\u{FEFF}```\n{records}```\n"),
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(run("stats", &saved).ok(), run("stats", &records).ok());
        assert!(run(&format!("verify {suite} -"), &saved).ok().contains("2 right"));
    }
    let from_frame = records.replace(r#""length":5"#, r#""length":5.0"#);
    let array = format!("{:#}", serde_json::json!(crate::common::records(&from_frame)));
    assert!(run(&format!("verify {suite} -"), array).ok().contains("2 right"));
    let scratch = Scratch::new();
    scratch.write("suite", "2 2 3\nS.\n.D\n");
    scratch.run("solve suite --out answers --proof proofs").ok();
    let proofs = scratch.read("proofs");
    let utf16 = format!("\u{FEFF}{}", proofs.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [proofs.replace('\n', "\r").into_bytes(), utf16] {
        scratch.write("proofs", saved);
        assert!(scratch.run("verify suite answers --proof proofs").ok().contains("1 right"));
    }
}

#[test]
fn the_maps_of_a_scenario_are_inputs_too() {
    let scratch = Scratch::new();
    let map = "type octile\nheight 2\nwidth 2\nmap\n..\n..\n";
    scratch.write("a.map", map);
    scratch.write("a.scen", "version 1\n0 a.map 2 2 0 0 1 1 1.41\n");
    scratch.run("count a.scen --out a.map").fails_saying("also an input");
    scratch.shell("cat a.scen | exactpath count --stats a.map").fails_saying("also an input");
    assert_eq!(scratch.read("a.map"), map);
    for _ in 0..2 {
        scratch.run("count a.scen --out counts --resume").ok();
    }
    scratch.write("a.map", map.replacen("..", ".@", 1));
    scratch.run("count a.scen --out counts --resume").fails_saying("suite");
}

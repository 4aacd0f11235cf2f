//! Boards as people keep them: in spreadsheets, in programs, with spaces for floor, and in scenarios.

mod common;

use common::{Scratch, Trickle, run};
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
    Ok((boards, reader.take_notices().join("\n")))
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
        ("", "S  E\n", "open=space"),
        ("", "S,,.\n.,,D\n", "empty cells are left out"),
        ("", "S# \n # \n E \n", "at its edge"),
        ("", "#####\n#S .#\n#..E#\n", "beside its symbol"),
        ("", "# # #\nS   #\n# # E\n", "every second column"),
        ("open=space", "S#\n  E\n", "filled up"),
        ("", "['S.', '.D'], ['SD'] and so on\n", "ignored"),
        ("", "Week 3\n{\"board\": [\"SD\"]}\n", "title"),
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
        ("", "┌──┬──┐\n│S   E│\n└──┴──┘\n", (1, 1), "between cells"),
        ("", "walls = [(0, 1), (2, 3)]\n", (1, 11), "coordinates"),
        ("", "x,y\n1,2\n3,4\n", (3, 1), "coordinates"),
        ("", "0 1\n2 3\n", (1, 1), "coordinates"),
        ("", ",0,1,2,3\n0,S,.,.,D\n", (1, 2), "numbers of the columns"),
        ("", "GIF89a\u{1}\0\u{1}\0\n", (1, 1), "image"),
        ("", "0\tmaps/a.map\t2\t1\t0\t0\t1\t0\t1\n", (1, 3), "ReadOptions::folder"),
        (DIGITS, "[[1,0],[10,2]]", (1, 9), "unknown symbol `10`"),
        (DIGITS, "1 0\n-2 2\n", (2, 1), "unknown symbol `-2`"),
        (DIGITS, "[[1,0,[0,2]]", (1, 3), "bracket missing"),
        (DIGITS, "3 4\n100\n002\n", (1, 1), "does not fit"),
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
        error.remark().settings().eq([Setting::Target]) && error.message().ends_with("`ReadOptions::target`")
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
fn count_says_once_that_it_ignores_lengths() {
    let twice = "tests/data/forms/own-length.jsonl tests/data/inputs/length-sample.txt";
    assert_eq!(run(&format!("count {twice}"), "").err.matches("--length own").count(), 1);
    assert!(run("count --format length", "1\n1 2 1\nSD\n").err.contains("--length own"));
    for quiet in ["count --length own", "count --length 5", "longest"] {
        assert_eq!(run(&format!("{quiet} {twice}"), "").err, "");
    }
    assert_eq!(run("count --length own", "2 3 3\nS..\n..D\n2 3 5\nS..\n..D\n").ok(), "3\n1\n");
    assert_eq!(run("count --length own", "S..\n..D\n").ok(), "4\n");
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

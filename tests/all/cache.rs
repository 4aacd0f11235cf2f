//! The cache: what it answers, and that no fault of it changes an answer.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::common::{Scratch, records};
use exactpath::{Board, Cache, Cell, ReadOptions, Reader, Reason, Rule, Solver};
use serde_json::{Value, json};

const DATABASE: &str = "c/exactpath.sqlite3";

/// Every length of every board of `suite`, with the board turned or mirrored, as JSON Lines.
fn other_questions(suite: &str) -> String {
    let mut questions = String::new();
    for case in Reader::new(suite.as_bytes(), ReadOptions::default()).map(Result::unwrap) {
        let board = &case.board;
        for length in 0..=board.rows() * board.cols() + 1 {
            let flip = |place: usize, side: usize, bit: usize| {
                if (length / 2) & bit == 0 { place } else { side - 1 - place }
            };
            let mirror =
                |Cell { row, col }| Cell::new(flip(row, board.rows(), 1), flip(col, board.cols(), 2));
            let turn = |Cell { row, col }| {
                if (length / 2) & 4 == 0 { Cell::new(row, col) } else { Cell::new(col, row) }
            };
            let size = turn(Cell::new(board.rows(), board.cols()));
            let image = Board::new(
                size.row,
                size.col,
                turn(mirror(board.start())),
                turn(mirror(board.target())),
                |cell| board.is_open(mirror(turn(cell))),
            );
            questions += &format!(
                "{}\n",
                json!({"board": image.unwrap(), "strides": case.rule.strides(), "length": length})
            );
        }
    }
    questions
}

fn is_cached(record: &Value) -> bool {
    record["stats"]["cached"] == true
}

/// A cache in `c` that a run of `suite` has filled, and the answers of that run.
fn filled() -> (Scratch, String) {
    let scratch = Scratch::new();
    scratch.run("generate --count 40 --size 14x14 --lengths 20-100% --out suite").ok();
    let answers = scratch.run("solve suite --cache c").ok();
    assert_eq!(answers, scratch.run("solve suite").ok());
    (scratch, answers)
}

#[test]
fn after_precompute_any_length_in_any_orientation_needs_no_search() {
    let scratch = Scratch::new();
    let suite = scratch.run("generate --count 6 --size 9x8-10 --format jsonl").ok()
        + &scratch.run("generate --count 4 --size 9x8 --walls 25-35 --strides 1,2 --format jsonl").ok();
    scratch.write("suite", &suite);
    scratch.write("questions", other_questions(&suite));
    for flag in ["", "--revisit-start"] {
        assert!(scratch.run(&format!("precompute suite --cache c {flag}")).ok().contains("10 stored whole"));
        scratch
            .run(&format!(
                "solve questions --cache c --output jsonl --out answers --stats stats --node-limit 0 {flag}"
            ))
            .ok();
        scratch.run(&format!("verify questions answers {flag}")).ok();
        let stats: Value = serde_json::from_str(&scratch.read("stats")).unwrap();
        assert_eq!(
            stats["cache"],
            json!({"hits": records(&scratch.read("answers")).iter().filter(|record| is_cached(record)).count(), "misses": 0, "hit_rate": 1.0})
        );
        for command in ["longest", "lengths"] {
            assert_eq!(
                scratch.run(&format!("{command} suite --cache c --node-limit 0 {flag}")).ok(),
                scratch.run(&format!("{command} suite {flag}")).ok()
            );
        }
    }
    assert!(scratch.run("precompute suite --cache c").ok().contains("10 already there"));
}

#[test]
fn each_question_stores_its_answer_and_never_an_unknown_one() {
    let scratch = Scratch::new();
    scratch.run("generate --count 4 --size 10x10 --walls 5-10 --lengths hard --out suite").ok();
    for command in ["solve", "longest", "count --length 30", "count --length 31", "count", "lengths"] {
        scratch.run(&format!("{command} suite --cache limited --config textbook --node-limit 2000"));
        assert_eq!(
            scratch.run(&format!("{command} suite --cache limited")).ok(),
            scratch.run(&format!("{command} suite")).ok()
        );
    }
    let counts = scratch.run("count suite").ok();
    assert_eq!(scratch.run("count suite --cache limited --node-limit 0").ok(), counts);
    assert_eq!(scratch.run("count suite --cache limited --node-limit 0 --strides 1,1").code, 3);
}

#[test]
fn the_frozen_database_of_format_1_opens_whole() {
    let scratch = Scratch::new();
    let frozen = crate::common::root().join("cache/v1");
    fs::create_dir(scratch.path("c")).unwrap();
    fs::copy(frozen.join("exactpath.sqlite3"), scratch.path(DATABASE)).unwrap();
    fs::copy(frozen.join("boards.jsonl"), scratch.path("suite")).unwrap();
    scratch.write("questions", other_questions(&scratch.read("suite")));
    assert_eq!(scratch.run("cache check --cache c").ok(), "sound: 8 boards\n");
    for command in [
        "solve questions",
        "solve questions --revisit-start",
        "lengths suite",
        "longest suite",
        "count suite",
    ] {
        assert_eq!(
            scratch.run(&format!("{command} --cache c --node-limit 0")).ok(),
            scratch.run(command).ok(),
            "{command}"
        );
    }
}

#[test]
fn flipped_bits_and_cut_files_never_change_an_answer() {
    let (scratch, answers) = filled();
    let sound = fs::read(scratch.path(DATABASE)).unwrap();
    let used: Vec<usize> = (0..sound.len()).filter(|&index| sound[index] != 0).collect();
    let (mut rng, mut warned) = (fastrand::Rng::with_seed(5), 0);
    for round in 0..60 {
        let mut bytes = sound.clone();
        match round % 6 {
            0 => bytes.truncate(rng.usize(1..sound.len())),
            _ => (0..1 + round % 4).for_each(|_| bytes[used[rng.usize(..used.len())]] ^= 1 << rng.u8(..8)),
        }
        fs::remove_dir_all(scratch.path("c")).and_then(|()| fs::create_dir(scratch.path("c"))).unwrap();
        scratch.write(DATABASE, bytes);
        let checked = scratch.run("cache check --cache c").code;
        let ran = scratch.run("solve suite --cache c");
        let warnings = ran.err.matches("warning").count();
        assert!(warnings <= 1 && (warnings == 0 || checked != 0), "round {round}: {ran:?}");
        assert_eq!(ran.ok(), answers, "round {round}");
        warned += warnings;
    }
    assert!(warned > 20);
}

#[test]
fn a_locked_unwritable_or_full_cache_gives_one_warning() {
    let (scratch, answers) = filled();
    let assert_goes_on = |ran: crate::common::Ran| {
        assert!(ran.err.matches("warning").count() == 1 && ran.code == 0 && ran.out == answers, "{ran:?}")
    };
    assert_goes_on(scratch.run("solve suite --cache suite/inside"));

    assert_goes_on(scratch.shell("trap '' XFSZ; ulimit -f 40; exactpath solve suite --cache full"));

    let holder = rusqlite::Connection::open(scratch.path(DATABASE)).unwrap();
    holder.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; DELETE FROM boards;").unwrap();
    assert_goes_on(scratch.run("solve suite --cache c"));
}

#[test]
fn a_cache_from_a_newer_version_is_left_untouched() {
    let (scratch, answers) = filled();
    rusqlite::Connection::open(scratch.path(DATABASE))
        .unwrap()
        .execute_batch("PRAGMA user_version = 2")
        .unwrap();
    let before = fs::read(scratch.path(DATABASE)).unwrap();
    let ran = scratch.run("solve suite --cache c");
    assert!(ran.err.contains("newer") && ran.out == answers);
    for action in ["clear", "trim 0", "check", "merge c"] {
        scratch.run(&format!("cache {action} --cache c")).fails_saying("newer");
    }
    assert!(before == fs::read(scratch.path(DATABASE)).unwrap());
}

#[test]
fn two_writers_share_a_cache_and_the_tools_look_after_it() {
    let scratch = Scratch::new();
    scratch.run("generate --count 300 --size 6x7 --distinct --out suite").ok();
    let writers = ["1/2", "2/2", "1/3"].map(|shard| {
        scratch.command(&format!("precompute suite --cache c --shard {shard}")).spawn().unwrap()
    });
    for output in writers.map(|writer| writer.wait_with_output().unwrap()) {
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
    assert!(scratch.run("cache info --cache c").ok().contains("boards: 300\nprecomputed: 300"));

    scratch.run("precompute suite --cache other --strides 1,2").ok();
    scratch.run("cache merge other c --cache c").ok();
    assert_eq!(scratch.run("cache check --cache c").ok(), "sound: 600 boards\n");
    scratch.run("cache trim 40KiB --cache c").ok();
    assert!((24 << 10..=40 << 10).contains(&fs::metadata(scratch.path(DATABASE)).unwrap().len()));
    scratch.run("cache check --cache c").ok();

    scratch.write("c/notes.txt", "mine");
    assert_eq!(
        crate::common::finish(scratch.command("cache clear").env("EXACTPATH_CACHE", "c"), "").ok(),
        "cleared\n"
    );
    assert_eq!(
        fs::read_dir(scratch.path("c")).unwrap().map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>(),
        ["notes.txt"]
    );
}

fn files_of(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn set_mode(scratch: &Scratch, name: &str, mode: u32) {
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

/// A filled cache in `c`, with a binary that any user can reach.
fn filled_in_public() -> (Scratch, String) {
    let (scratch, answers) = filled();
    // A file that this process had open for writing could not be run while another test forks.
    scratch.shell("cp $(command -v exactpath) exactpath; chmod -R a+rX . c; chmod 777 .").ok();
    (scratch, answers)
}

/// Root may write anything, so under root this runs as a user with no privileges.
fn run_unprivileged(scratch: &Scratch, args: &str) -> crate::common::Ran {
    const NOBODY: u32 = 65534;
    let mut command = Command::new(scratch.path("exactpath"));
    command.args(args.split(' ')).current_dir(scratch.path("."));
    if fs::metadata(scratch.path("suite")).unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    crate::common::finish(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), "")
}

#[test]
fn a_visitor_who_cannot_write_reads_all_and_leaves_nothing_behind() {
    let (scratch, answers) = filled_in_public();
    let sound = scratch.run("cache check --cache c").ok();
    for (round, (folder_mode, file_mode)) in
        [(0o777, 0o444), (0o555, 0o444), (0o555, 0o666)].into_iter().enumerate()
    {
        set_mode(&scratch, "c", folder_mode);
        set_mode(&scratch, DATABASE, file_mode);
        assert_eq!(run_unprivileged(&scratch, "cache check --cache c").ok(), sound);
        assert!(run_unprivileged(&scratch, "cache info --cache c").ok().contains("damaged: 0"));
        run_unprivileged(&scratch, &format!("cache merge c --cache own?{round}%20#")).ok();
        assert_eq!(scratch.run(&format!("cache check --cache own?{round}%20#")).ok(), sound);
        let ran = run_unprivileged(&scratch, "solve suite --cache c");
        assert!(ran.err.contains("warning") && ran.out == answers, "{ran:?}");
        assert_eq!(run_unprivileged(&scratch, "cache trim 0 --cache c").code, 2);
        assert_eq!(files_of(&scratch, "c"), ["exactpath.sqlite3"]);
    }
    set_mode(&scratch, "c", 0o755);
}

#[test]
fn a_visitor_sees_what_is_still_in_the_log() {
    let (scratch, _) = filled_in_public();
    let owner = rusqlite::Connection::open(scratch.path(DATABASE)).unwrap();
    owner.execute_batch("DELETE FROM boards WHERE rowid > 3").unwrap();
    scratch.shell("cp -r c killed; cp -r c copied; rm copied/*-shm; chmod -R a=rX c killed copied").ok();
    for (folder, files) in [("c", 3), ("killed", 3), ("copied", 2)] {
        set_mode(&scratch, folder, 0o777);
        assert_eq!(
            run_unprivileged(&scratch, &format!("cache check --cache {folder}")).ok(),
            "sound: 3 boards\n"
        );
        assert_eq!(files_of(&scratch, folder).len(), files);
    }
}

#[test]
fn the_log_that_another_programs_visit_left_is_removed() {
    let (scratch, answers) = filled_in_public();
    scratch.shell(&format!("chmod a+w c c/*; touch {DATABASE}-{{wal,shm}}; chmod 444 {DATABASE}-*")).ok();
    let ran = run_unprivileged(&scratch, "solve suite --cache c --node-limit 0");
    assert_eq!((ran.err, ran.out), (String::new(), answers));
    assert_eq!(files_of(&scratch, "c"), ["exactpath.sqlite3"]);
}

#[test]
fn trim_needs_no_free_room_and_never_guesses_a_unit() {
    let scratch = Scratch::new();
    scratch.run("generate --count 1500 --size 6x7 --distinct --out suite").ok();
    scratch.run("precompute suite --cache c").ok();
    scratch.run("cache trim 100 --cache c").fails_saying("100MiB");
    assert!(scratch.run("cache trim 100MB --cache c").ok().starts_with("dropped 0 boards"));

    // With no room anywhere for what is kept, nothing is changed.
    let before = scratch.run("cache info --cache c").ok();
    scratch
        .shell("trap '' XFSZ; ulimit -f 40; exactpath cache trim 64KiB --cache c")
        .fails_saying("left as it was");
    assert_eq!(scratch.run("cache info --cache c").ok(), before);

    // A reader keeps the file from shrinking, and the size that is told is the true one.
    scratch.shell("cp -r c shared").ok();
    let reader = rusqlite::Connection::open(scratch.path("shared/exactpath.sqlite3")).unwrap();
    reader.execute_batch("BEGIN; CREATE TEMP TABLE seen AS SELECT count(*) FROM boards").unwrap();
    let ran = scratch.run("cache trim 64KiB --cache shared");
    let size = ran.out.rsplit("now ").next().unwrap();
    assert!(
        ran.err.contains("another process") && scratch.run("cache info --cache shared").ok().contains(size)
    );

    // No file may grow past 64 KiB, so the log cannot hold what is kept.
    let trim = "exactpath cache trim 64KiB --cache";
    let report = scratch.shell(&format!("cp -r c roomy; {trim} roomy")).ok();
    assert_eq!(scratch.shell(&format!("trap '' XFSZ; ulimit -f 64; {trim} c")).ok(), report);
    assert!((48 << 10..=64 << 10).contains(&fs::metadata(scratch.path(DATABASE)).unwrap().len()));
    assert_eq!(scratch.run("cache info --cache c").ok(), scratch.run("cache info --cache roomy").ok());
    scratch.run("cache check --cache c").ok();

    // A disk that a run has really filled, where the system lets a process have one of its own.
    let on_small_disk = |script: &str| {
        scratch.shell(&format!(
            "mkdir -p disk; unshare -rm bash -ec 'mount -t tmpfs -o size=1m none disk; {script}'"
        ))
    };
    if on_small_disk("true").code == 0 {
        let script = "cp -r roomy disk/c; exactpath precompute suite --cache disk/c || cat /dev/zero >disk/rest || true
                      exactpath cache check --cache disk/c; exactpath cache trim 40KiB --cache disk/c
                      exactpath cache check --cache disk/c; ls disk/c";
        let ran = on_small_disk(script);
        assert!(ran.err.contains("No space") && ran.out.ends_with("boards\nexactpath.sqlite3\n"), "{ran:?}");
    }
}

#[test]
fn the_library_shares_a_cache_with_the_command_line() {
    let scratch = Scratch::new();
    let board = Board::new(10, 9, Cell::new(0, 0), Cell::new(4, 5), |cell| cell != Cell::new(2, 2)).unwrap();
    scratch.write("board", board.to_string());
    scratch.run("precompute board --cache c").ok();
    let (cache, solver, rule) =
        (Cache::open(scratch.path("c")).unwrap(), &mut Solver::default(), &Rule::exact(41));
    let (outcome, longest) = (cache.solve(solver, &board, rule), cache.longest(solver, &board, rule));
    let lengths = cache.lengths(solver, &board, rule);
    assert_eq!([outcome.reason, longest.reason, lengths.reason], [Reason::Cache; 3]);
    assert_eq!(exactpath::check_path(&board, rule, &outcome.path.unwrap()), Ok(()));
    assert_eq!(longest.bound, solver.longest(&board, rule).bound);
    assert_eq!(lengths.lengths, solver.lengths(&board, rule).lengths);
    let count = cache.count(solver, &board, rule).count.unwrap();
    assert_eq!(scratch.run("count board --length 41 --cache c --node-limit 0").ok(), format!("{count}\n"));

    rusqlite::Connection::open(scratch.path(DATABASE))
        .unwrap()
        .execute_batch("UPDATE boards SET checksum = 0")
        .unwrap();
    assert_eq!(cache.count(solver, &board, rule).count, Some(count));
    assert!(cache.fault().unwrap().to_string().contains("damaged"));
    assert!(Cache::open(scratch.path("board")).is_err());
}

#[test]
fn free_ends_and_loops_are_kept_apart_and_recalled_in_any_orientation() {
    let scratch = Scratch::new();
    scratch.write("board", "S...X\n.X...\n...D.\n.....\n");
    scratch.write("turned", "...S\n..X.\n....\n.D..\n...X\n");
    let questions = [
        "--strides 1",
        "--target any",
        "--start any",
        "--start any --target any",
        "--loop",
        "--loop --start any",
    ];
    for question in questions {
        assert!(
            scratch.run(&format!("precompute board --cache c {question}")).ok().contains("1 stored whole")
        );
    }
    scratch.run("cache check --cache c").ok();
    for question in questions {
        let asked = (0..=18).map(|length| format!("solve --length {length}"));
        for command in asked.chain(["solve --length all", "longest", "lengths"].map(String::from)) {
            let solved = scratch.run(&format!("{command} turned {question}")).ok();
            let recalled = scratch.run(&format!("{command} turned {question} --cache c --node-limit 0")).ok();
            assert_eq!(recalled, solved, "{command} {question}");
        }
        scratch
            .run(&format!("solve turned {question} --length 12 --path --cache c --node-limit 0 --out answer"))
            .ok();
        scratch.run(&format!("verify turned answer {question} --length 12")).ok();
    }
}

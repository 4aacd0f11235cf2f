//! What a signal does to a run: it is saved, and then the process ends by that signal.

#![cfg(target_os = "linux")]

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::time::Duration;

use crate::common::{BINARY, Scratch, endless_case, wait_until};
use serde_json::{Value, json};

const SIGNALS: [(&str, i32); 3] = [("HUP", 1), ("INT", 2), ("TERM", 15)];

/// Starts the binary with every signal at its default but the `ignored`, whatever this test has.
fn start(scratch: &Scratch, ignored: &[&str], args: &str) -> Child {
    let mut command = Command::new("env");
    command.arg("--default-signal").args(ignored.iter().map(|name| format!("--ignore-signal={name}")));
    command.arg(BINARY).args(args.split_whitespace()).env_remove("EXACTPATH_CACHE");
    command.current_dir(scratch.path("")).spawn().unwrap()
}

fn send(name: &str, child: &Child) {
    assert!(Command::new("kill").args(["-s", name, &child.id().to_string()]).status().unwrap().success());
}

/// Starts a run, and waits until it is stuck at its second case, with two finished behind that.
fn stuck_run(scratch: &Scratch, ignored: &[&str], flag: &str) -> Child {
    scratch.write("suite", format!("1 2 1\nSD\n{}1 2 1\nSD\n1 2 2\nSD\n", endless_case()));
    let child = start(scratch, ignored, &format!("solve suite --config none --jobs 2 --out r {flag}"));
    wait_until(|| std::fs::read(scratch.path("r")).is_ok_and(|bytes| bytes == b"YES\n"));
    std::thread::sleep(Duration::from_millis(500));
    child
}

#[test]
fn a_signal_saves_the_results_that_wait_behind_a_slow_case() {
    for ((name, number), flag) in SIGNALS.into_iter().zip(["--resume", "", "--resume"]) {
        let scratch = Scratch::new();
        let mut child = stuck_run(&scratch, &[], flag);
        send(name, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        let mut meta: Value = serde_json::from_str(&scratch.read("r.meta")).unwrap();
        assert_eq!(
            (scratch.read("r"), &meta["ahead"]),
            ("YES\n".into(), &json!({"3": "YES\n", "4": "NO\n"}))
        );

        // As if the slow case had been answered. The mark shows that case 3 is not solved again.
        (meta["ahead"]["2"], meta["ahead"]["3"]) = (json!("NO\n"), json!("YES R\n"));
        scratch.write("r.meta", meta.to_string());
        scratch.run("solve suite --config none --out r --resume").ok();
        assert_eq!(scratch.read("r"), "YES\nNO\nYES R\nNO\n");
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let scratch = Scratch::new();
    let mut child = stuck_run(&scratch, &["INT", "HUP"], "");
    send("INT", &child);
    send("HUP", &child);
    std::thread::sleep(Duration::from_millis(1200));
    assert_eq!(child.try_wait().unwrap(), None);
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
fn a_signal_to_stress_leaves_no_child() {
    for (name, number) in SIGNALS {
        let scratch = Scratch::new();
        scratch.write("hang.sh", "sleep 600 &\necho $$ $! > pids\nmv pids children\nwait\n");
        let mut stress = start(&scratch, &[], "stress --timeout 600s -- sh hang.sh");
        wait_until(|| scratch.path("children").exists());
        send(name, &stress);
        assert_eq!(stress.wait().unwrap().signal(), Some(number));
        for child in scratch.read("children").split_whitespace() {
            wait_until(|| {
                let state = Command::new("ps").args(["-o", "stat=", "-p", child]).output().unwrap().stdout;
                state.is_empty() || state.starts_with(b"Z")
            });
        }
    }
}

#[test]
fn a_signal_is_acted_on_while_input_is_awaited() {
    let scratch = Scratch::new();
    // Opened for writing too, the pipe never ends.
    let script = "mkfifo pipe; exactpath solve --out r --stats stats <>pipe & \
        until test -e r; do sleep 0.01; done; kill $!; wait $!";
    assert_eq!(scratch.shell(script).code, 143);
    assert!(scratch.read("stats").contains("\"cases\": 0"));
}

//! `trace` and `explain`.

mod common;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};

use common::{Scratch, command, endless_case, records, run};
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
}

//! The manual is true: every command in a `console` block runs, and prints what the page shows.

use std::fs;

use crate::common::{Scratch, root, run};

/// Whether `actual` is `expected`, where a line of `...` stands for any lines.
fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&"...", rest)) => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        Some((line, rest)) => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

#[test]
fn every_command_in_the_docs_prints_what_they_show() {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages.filter(|page| page.extension().unwrap() == "md").chain([root().join("README.md")]) {
        let scratch = Scratch::new();
        for folder in ["examples", "tests"] {
            std::os::unix::fs::symlink(root().join(folder), scratch.path(folder)).unwrap();
        }
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            for session in block.split("\n$ ").skip(1) {
                let lines: Vec<&str> = session.lines().collect();
                let out = scratch.shell(&format!("set -o pipefail; {}", lines[0])).ok();
                assert!(
                    matches(&lines[1..], &out.lines().collect::<Vec<_>>()),
                    "{}: {}\n{out}",
                    page.display(),
                    lines[0]
                );
                commands += 1;
            }
        }
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            assert!(page.parent().unwrap().join(link).exists(), "{}: {link}", page.display());
        }
    }
    assert!(commands > 30);
}

#[test]
fn every_help_has_an_example_and_is_in_the_manual_page_and_the_completions() {
    let (manual, completions) = (run("man", "").ok(), run("completions fish", "").ok());
    let mut commands = vec![String::new()];
    while let Some(command) = commands.pop() {
        let help = run(&format!("{command} --help"), "").ok();
        assert!(
            help.split_once("\nExample")
                .is_some_and(|(_, example)| example.contains(&format!("exactpath{command} "))),
            "{help}"
        );
        assert!(
            command.is_empty() || manual.contains(&format!("EXACTPATH{}", command.to_uppercase())),
            "{command}"
        );
        for flag in help
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix("--")?.split([' ', '=', ']']).next())
        {
            assert!(completions.contains(&format!("-l {flag}")), "{command} --{flag}");
        }
        let names = help
            .split("\n\n")
            .filter(|paragraph| paragraph.starts_with("Commands"))
            .flat_map(|list| list.lines().skip(1))
            .filter(|line| !line.starts_with("   "))
            .filter_map(|line| line.split_whitespace().next());
        commands.extend(names.filter(|&name| name != "help").map(|name| format!("{command} {name}")));
    }
    assert!(manual.contains("EXACTPATH CACHE TRIM"));
    let help = run("--help", "").ok();
    assert!(help.contains("Commands for studies:\n  compare ") && manual.contains("Commands for studies:"));
    assert!(help.contains("Commands for setting up:\n  completions "), "a command has no group: {help}");
}

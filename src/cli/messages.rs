//! Errors, warnings and notices on standard error. A closed standard error is not an error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::batch::Failure;
use crate::format::{Remark, Setting};

pub fn error(failure: &Failure) {
    let Failure::Input(_, error) = failure else { return say(Level::ERROR, &failure.to_string()) };
    let (text, fault) = error.excerpt();
    let at = text.char_indices().nth(fault).map_or(text.len(), |(at, _)| at);
    let title = title(failure);
    let label = format!("line {}, column {}", error.line(), error.column());
    let marker = AnnotationKind::Primary.span(at..at).label(&label);
    show(
        Level::ERROR
            .primary_title(&title)
            .element(Snippet::source(text).line_start(error.line()).annotation(marker)),
    );
}

/// A failure in one line.
pub fn title(failure: &Failure) -> String {
    let Failure::Input(name, error) = failure else { return failure.to_string() };
    format!("{name}:{}:{}: {}", error.line(), error.column(), error.remark().worded(as_flag))
}

pub fn warning(message: &str) {
    say(Level::WARNING, message);
}

pub fn notice(message: &str) {
    say(Level::NOTE, message);
}

/// A reader's notice on the input with this name.
pub fn remark(name: &str, remark: &Remark) {
    notice(&format!("{name}: {}", remark.worded(as_flag)));
}

fn as_flag(setting: Setting) -> String {
    match setting {
        Setting::Format(format) => format!("--format {format}"),
        Setting::Pattern(strides) => {
            format!("--strides {}", strides.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
        }
        Setting::Length => "--length T or --length all".into(),
        Setting::Start => "--start ROW,COL, or --start any to leave it free".into(),
        Setting::Target => "--target ROW,COL, or --target any to leave it free".into(),
        Setting::Symbols(example) if example.contains(['*', '|']) => format!("--symbols '{example}'"),
        Setting::Symbols(example) => format!("--symbols {example}"),
        Setting::Numbers => "--numbers order or --numbers steps".into(),
        Setting::Folder => "a scenario file in or above the map's folder".into(),
    }
}

fn say(level: Level, message: &str) {
    show(Group::with_title(level.primary_title(message)));
}

fn show(group: Group) {
    _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}

//! Errors, warnings and notices on standard error. A closed standard error is not an error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::batch::Failure;

pub fn error(failure: &Failure) {
    let Failure::Input(name, error) = failure else { return say(Level::ERROR, &failure.to_string()) };
    let (text, fault) = error.excerpt();
    let at = text.char_indices().nth(fault).map_or(text.len(), |(at, _)| at);
    let title = format!("{name}:{}:{}: {}", error.line(), error.column(), error.message());
    let label = format!("line {}, column {}", error.line(), error.column());
    let marker = AnnotationKind::Primary.span(at..at).label(&label);
    show(
        Level::ERROR
            .primary_title(&title)
            .element(Snippet::source(text).line_start(error.line()).annotation(marker)),
    );
}

pub fn warning(message: &str) {
    say(Level::WARNING, message);
}

pub fn notice(message: &str) {
    say(Level::NOTE, message);
}

fn say(level: Level, message: &str) {
    show(Group::with_title(level.primary_title(message)));
}

fn show(group: Group) {
    _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}

//! The layout of an error: its title, the lines that it is about, and notes.

use annotate_snippets::renderer::{AnsiColor, Effects};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use irref_ir::{Flags, Place};
use std::ops::Range;

/// A place on a longer line is named and not shown, since laying the line out would take seconds.
const LONGEST_LINE: usize = 1 << 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Plain,
    /// With ANSI colours.
    Coloured,
}

impl Style {
    pub fn paint(self, colour: AnsiColor, text: &str) -> String {
        let style = colour.on_default().effects(Effects::BOLD);
        if self == Style::Plain { text.into() } else { format!("{style}{text}{style:#}") }
    }
}

/// The text with each control character, other than a line break, as its escape in IR.
pub fn printable(text: &str) -> String {
    text.chars().fold(String::new(), |mut text, next| {
        if next.is_control() && next != '\n' {
            text += &format!("\\{:02X}", u32::from(next));
        } else {
            text.push(next);
        }
        text
    })
}

/// A label on the word at a place.
pub(crate) struct Mark<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub place: Place,
    pub label: &'a str,
}

pub(crate) struct Diagnostic<'a> {
    pub title: String,
    /// The first is the main one.
    pub marks: Vec<Mark<'a>>,
    pub notes: Vec<(&'a str, String)>,
}

impl Diagnostic<'_> {
    pub fn render(&self, style: Style) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(printable(&self.title)));
        let mut kinds =
            std::iter::once(AnnotationKind::Primary).chain(std::iter::repeat(AnnotationKind::Context));
        for marks in self.marks.chunk_by(|a, b| a.path == b.path && std::ptr::eq(a.text, b.text)) {
            let text = marks[0].text.trim_start_matches('\u{feff}');
            // Only the marked lines are handed over, since the renderer measures all that it is given.
            let first = marks.iter().map(|mark| mark.place.line).min().unwrap_or(1);
            let spans: Vec<_> = marks.iter().map(|mark| span(text, mark.place)).collect();
            let start = span(text, Place { line: first, column: 1 }).start;
            let last = spans.iter().map(|span| span.end).max().unwrap_or(start);
            let end = text[last..].find(['\r', '\n']).map_or(text.len(), |length| last + length);
            if text[start..end].lines().any(|line| line.len() > LONGEST_LINE) {
                let origin = |Mark { path, place, .. }: &Mark| {
                    Origin::path(printable(path)).line(place.line as usize).char_column(place.column as usize)
                };
                group = group.elements(marks.iter().map(origin));
                continue;
            }
            let annotations = marks.iter().zip(spans).zip(&mut kinds).map(|((mark, span), kind)| {
                kind.span(span.start - start..span.end - start)
                    .label(Some(printable(mark.label)).filter(|it| !it.is_empty()))
            });
            let snippet =
                Snippet::source(&text[start..end]).line_start(first as usize).path(printable(marks[0].path));
            group = group.element(snippet.annotations(annotations.collect::<Vec<_>>()));
        }
        let width = self.notes.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (name, text) in &self.notes {
            let indent = format!("\n{:width$}  ", "");
            let text = format!(
                "{name}:{:pad$} {}",
                "",
                printable(text).replace('\n', &indent),
                pad = width - name.len()
            );
            group = group.element(Level::NOTE.no_name().message(text));
        }
        let renderer = if style == Style::Plain { Renderer::plain() } else { Renderer::styled() };
        renderer.render(&[group]) + "\n"
    }
}

/// The bytes of the word at `place`, and of the flags after it.
fn span(text: &str, place: Place) -> Range<usize> {
    let line: usize =
        text.split_inclusive('\n').take(place.line.saturating_sub(1) as usize).map(str::len).sum();
    let column = text[line..].char_indices().nth(place.column.saturating_sub(1) as usize);
    let start = column.map_or(text.len(), |(offset, _)| line + offset);
    let word_end = |from: usize| {
        let length = text[from..].find(|next: char| next.is_whitespace() || ",()[]{}<>".contains(next));
        length.map_or(text.len(), |length| from + length)
    };
    let mut end = word_end(start);
    while text[end..].starts_with(' ') {
        let word = &text[end + 1..word_end(end + 1)];
        if word != "fast" && word != "call" && Flags::KEYWORDS.iter().all(|(_, flag)| *flag != word) {
            break;
        }
        end += 1 + word.len();
    }
    start..end
}

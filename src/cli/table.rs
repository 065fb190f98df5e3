//! Tables, for a terminal or in Markdown.

use irref_report::printable;

/// Rows of equal length, the first of which is the heading.
pub struct Table(pub Vec<Vec<String>>);

impl Table {
    /// `paint` is given each cell before it is padded, and may only add what takes no room.
    pub fn terminal(&self, paint: impl Fn(&str) -> String) -> String {
        let cells: Vec<Vec<_>> =
            self.0.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
        let widest = |column: usize| cells.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..cells[0].len()).map(widest).collect();
        let mut text = String::new();
        for row in &cells {
            let padded = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| paint(cell) + &" ".repeat(width - cell.chars().count()));
            text += padded.collect::<Vec<_>>().join("  ").trim_end();
            text.push('\n');
        }
        text
    }

    /// The cells must be Markdown already: see [`escaped`].
    pub fn markdown(&self) -> String {
        let rule = vec!["---".to_string(); self.0[0].len()];
        let rows = self.0[..1].iter().chain([&rule]).chain(&self.0[1..]);
        rows.map(|row| format!("| {} |\n", row.join(" | "))).collect()
    }
}

/// Markdown that shows as `text`, on one line.
pub fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]()<>|&!#~$".contains(character) {
            markdown.push('\\');
        }
        markdown.push(if character == '\n' { ' ' } else { character });
    }
    markdown
}

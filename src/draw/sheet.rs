//! Figures as one SVG document: each under its words, in rows that make a page-like whole.

use super::figure::{Figure, markup_text, wrapped};
use super::svg;

const MARGIN: usize = 12;
const GAP: usize = 24;
const LINE_HEIGHT: usize = 19;
const LETTER_WIDTH: usize = 8;
/// A caption is broken to the width of its board, but to no fewer letters.
const SHORTEST_LINE: usize = 32;
/// Rows of figures may always be this wide.
const LEAST_ROOM: usize = 1000;

struct Panel {
    words: String,
    board: String,
    width: usize,
    /// Of the words, and of the board.
    heights: [usize; 2],
}

#[derive(Default)]
pub struct Sheet(Vec<Panel>);

impl Sheet {
    pub fn add(&mut self, figure: &Figure) {
        let scale = if figure.is_words_only { 0 } else { svg::scale(figure) };
        let (width, height) = (figure.board.cols() * scale, figure.board.rows() * scale);
        let mut lines = figure.lines();
        if !figure.is_words_only && !lines.is_empty() {
            lines.extend(svg::key(figure));
        }
        let longest = |lines: &[String]| lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        let caption =
            wrapped(&figure.caption, ", ", longest(&lines).max(width / LETTER_WIDTH).max(SHORTEST_LINE));
        let bold = if lines.is_empty() { 0 } else { caption.len() };
        lines.splice(..0, caption);
        let words = lines.iter().enumerate().map(|(index, line)| {
            let (y, weight) =
                (14 + index * LINE_HEIGHT, if index < bold { " font-weight='bold'" } else { "" });
            format!("<text y='{y}' font-size='14'{weight}>{}</text>\n", markup_text(line))
        });
        self.0.push(Panel {
            words: words.collect(),
            board: if figure.is_words_only { String::new() } else { svg::board(figure, scale) },
            width: width.max(longest(&lines) * LETTER_WIDTH),
            heights: [lines.len() * LINE_HEIGHT + 6, height],
        });
    }

    pub fn finish(self) -> String {
        let mut widths: Vec<_> = self.0.iter().map(|panel| panel.width).collect();
        widths.sort_unstable();
        // Most figures get a slot of one width, so that they stand in columns.
        let slot = widths.get(widths.len() * 9 / 10).map_or(1, |width| width + GAP);
        let taken = |panel: &Panel| (panel.width + GAP).next_multiple_of(slot);
        let area: usize =
            self.0.iter().map(|panel| taken(panel) * (panel.heights[0] + panel.heights[1] + GAP)).sum();
        let room = (area * 3 / 2).isqrt().max(LEAST_ROOM);
        let (mut body, mut size, mut rest) = (String::new(), [2 * MARGIN; 2], &self.0[..]);
        let mut top = MARGIN;
        while !rest.is_empty() {
            let rights = rest.iter().scan(0, |right, panel| {
                *right += taken(panel);
                Some(*right)
            });
            let row;
            (row, rest) = rest.split_at(rights.take_while(|&right| right <= room).count().max(1));
            let [above, below] =
                [0, 1].map(|part| row.iter().map(|panel| panel.heights[part]).max().unwrap_or(0));
            let mut left = MARGIN;
            for panel @ Panel { words, board, width, heights } in row {
                let (y, words_height) = (top + above - heights[0], heights[0]);
                body += &format!(
                    "<g transform='translate({left} {y})'>\n{words}<g transform='translate(0 {words_height})'>{board}</g></g>\n"
                );
                size = [size[0].max(left + width + MARGIN), top + above + below + MARGIN];
                left += taken(panel);
            }
            top += above + below + GAP;
        }
        svg::document(size, &body)
    }
}

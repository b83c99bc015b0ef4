//! The memory map as a picture: a bar to scale for each section, with its rows listed beneath.

use std::fmt::Write;

use tapesmith_machine::show_range;
use tapesmith_program::RegionKind;

use super::map::{Map, Section, Usage};

const MARGIN: u32 = 24;
/// 64 KB across 1,024 pixels.
const BYTES_A_PIXEL: f64 = 64.0;
const BAR_HEIGHT: u32 = 44;
const LINE: u32 = 18;
const CONTENDED: &str = "#d1495b";

pub(super) fn draw(map: &Map) -> String {
    let mut body = String::new();
    let mut y = MARGIN + LINE;
    text(
        &mut body,
        MARGIN,
        y,
        r#" font-size="17" font-weight="bold""#,
        &map.title,
    );
    for section in &map.sections {
        y = draw_section(&mut body, section, y + 2 * LINE);
    }
    let width = 1024 + 2 * MARGIN;
    let height = y + MARGIN;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-family=\"monospace\" font-size=\"13\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n{body}</svg>\n"
    )
}

/// Draws from `top` down, and gives the y of its last line.
fn draw_section(svg: &mut String, section: &Section, top: u32) -> u32 {
    let x = |address: u32| f64::from(MARGIN) + f64::from(address) / BYTES_A_PIXEL;
    text(svg, MARGIN, top, r#" font-weight="bold""#, &section.title);
    let bar = top + 8;
    let under = top + 8 + BAR_HEIGHT;
    let mut y = under + 2 * LINE;
    for row in &section.rows {
        let left = x(row.range.start);
        let width = (x(row.range.end) - x(row.range.start)).max(1.0);
        let fill = colour(row.usage);
        let tip = escape(&format!(
            "{} {} {}",
            show_range(&row.range),
            row.usage.name(),
            row.name
        ));
        _ = writeln!(
            svg,
            r#"<rect x="{left:.1}" y="{bar}" width="{width:.1}" height="{BAR_HEIGHT}" fill="{fill}" stroke="white" stroke-width="0.4"><title>{tip}</title></rect>"#
        );
        let label = if row.name.is_empty() {
            row.usage.name()
        } else {
            &row.name
        };
        if width > 8.0 * (label.len() + 1) as f64 {
            text(svg, left as u32 + 4, bar + 27, "", label);
        }
        if row.is_contended {
            _ = writeln!(
                svg,
                r#"<rect x="{left:.1}" y="{under}" width="{width:.1}" height="4" fill="{CONTENDED}"/>"#
            );
        }
        y += LINE;
        _ = writeln!(
            svg,
            r#"<rect x="{MARGIN}" y="{}" width="12" height="12" fill="{fill}"/>"#,
            y - 11
        );
        text(svg, MARGIN + 20, y, "", &show_range(&row.range));
        text(
            svg,
            MARGIN + 170,
            y,
            r#" text-anchor="end""#,
            &row.range.len().to_string(),
        );
        text(svg, MARGIN + 190, y, "", row.usage.name());
        text(svg, MARGIN + 280, y, "", &row.name);
        text(
            svg,
            MARGIN + 560,
            y,
            &format!(
                r#" fill="{}""#,
                if row.is_contended { CONTENDED } else { "gray" }
            ),
            &row.notes(),
        );
    }
    for address in (section.rows.first().map_or(0, |row| row.range.start)..0x10000).step_by(0x2000)
    {
        text(
            svg,
            x(address) as u32,
            under + LINE,
            r#" fill="gray""#,
            &format!("${address:04X}"),
        );
    }
    y
}

fn text(svg: &mut String, x: u32, y: u32, attributes: &str, words: &str) {
    if !words.is_empty() {
        _ = writeln!(
            svg,
            r#"<text x="{x}" y="{y}"{attributes}>{}</text>"#,
            escape(words)
        );
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(char::is_control, " ")
}

fn colour(usage: Usage) -> &'static str {
    match usage {
        Usage::Region(RegionKind::Program) => "#6fa8dc",
        Usage::Region(RegionKind::Variables) => "#b4d2ee",
        Usage::Region(RegionKind::Runtime) => "#7fc97f",
        Usage::Region(RegionKind::Data | RegionKind::File) => "#f6c453",
        Usage::Region(RegionKind::Buffer) => "#c5a3e0",
        Usage::Region(RegionKind::Stack) => "#f08a7e",
        Usage::Region(RegionKind::Loader) => "#f7cdb5",
        Usage::Region(_) => "#b59f84",
        Usage::Machine => "#c4c4c4",
        Usage::Free => "#f1f1f1",
    }
}

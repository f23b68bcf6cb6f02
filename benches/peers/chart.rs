//! The ray race as a bar chart, in SVG.

#[derive(Default)]
pub(crate) struct Bars {
    pub(crate) contenders: Vec<&'static str>,
    /// A model, and each contender's nanoseconds a ray.
    pub(crate) groups: Vec<(String, Vec<f64>)>,
}

const COLORS: [&str; 7] =
    ["#e8590c", "#1971c2", "#74b3e8", "#b6d7f5", "#495057", "#868e96", "#c3c9cf"];
const WIDTH: f64 = 760.0;
const LEFT: f64 = 130.0;
const TOP: f64 = 82.0;
const BAR: f64 = 11.0;

pub(crate) fn draw(Bars { contenders, groups }: &Bars) -> String {
    let step = BAR * (contenders.len() + 1) as f64;
    let height = TOP + step * groups.len() as f64;
    let longest = groups.iter().flat_map(|(_, times)| times).copied().fold(0.0, f64::max);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif">"#
        ),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
        text(LEFT, 22.0, 15, "start", "Nanoseconds for the closest hit (shorter is better)"),
    ];
    for (nth, (name, color)) in contenders.iter().zip(COLORS).enumerate() {
        let (x, y) = (LEFT + 140.0 * (nth % 4) as f64, 36.0 + 18.0 * (nth / 4) as f64);
        parts.extend([bar(x, y, BAR, color), text(x + 16.0, y + 9.0, 12, "start", name)]);
    }
    for (row, (model, times)) in groups.iter().enumerate() {
        let top = TOP + step * row as f64;
        parts.push(text(LEFT - 8.0, top + 0.5 * step - 2.0, 12, "end", model));
        for (nth, (time, color)) in times.iter().zip(COLORS).enumerate() {
            let (y, length) = (top + BAR * nth as f64, time / longest * (WIDTH - LEFT - 40.0));
            parts.push(bar(LEFT, y, length, color));
            parts.push(text(LEFT + length + 4.0, y + 8.5, 10, "start", &format!("{time:.0}")));
        }
    }
    parts.join("\n") + "\n</svg>\n"
}

fn bar(x: f64, y: f64, length: f64, color: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{length:.1}" height="{}" fill="{color}"/>"#, BAR - 1.0)
}

fn text(x: f64, y: f64, size: u32, anchor: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(
        r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" text-anchor="{anchor}">{words}</text>"#
    )
}

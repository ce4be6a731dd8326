//! Numbers with a decimal point or a decimal comma, and perhaps with their thousands set apart.

const MARKS: [char; 2] = ['.', ','];

/// How one file writes its numbers.
#[derive(Clone, Copy)]
pub struct Notation {
    /// Its decimal mark, if it shows which that is.
    decimal: Option<char>,
}

impl Notation {
    pub const EITHER: [Self; 2] = [Self { decimal: Some('.') }, Self { decimal: Some(',') }];

    /// Goes by those of `cells` that can be read in one way only.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, delimiter: u8) -> Self {
        let mut shown: Vec<_> = cells.filter_map(|cell| decimal_mark(&digits(cell))).collect();
        shown.dedup();
        let decimal = match shown[..] {
            [] => (delimiter == b',').then_some('.'),
            [only] => Some(only),
            _ => None,
        };
        Self { decimal }
    }

    /// An error completes a sentence about the cell.
    pub fn read(self, cell: &str) -> Result<f64, String> {
        const NO_NUMBER: &str = "which is no number. Write one such as 1.75";
        let (cell, scale) = cell.strip_suffix('%').map_or((cell, 1.0), |rest| (rest, 100.0));
        let text = digits(cell);
        let decimal = decimal_mark(&text).or(self.decimal);
        if decimal.is_none() && text.contains(MARKS) && is_grouped(&text) {
            let (whole, fraction) = (text.replace(MARKS, ""), text.clone() + "0");
            return Err(format!("which can be read in two ways. Write {whole} or {fraction}"));
        }
        let (whole, fraction) = decimal.and_then(|mark| text.rsplit_once(mark)).unwrap_or((&text, ""));
        let is_sound = !whole.contains(MARKS) || is_grouped(whole);
        let point = if fraction.is_empty() { "" } else { "." };
        let number = format!("{}{point}{fraction}", whole.replace(MARKS, "")).parse::<f64>().ok();
        number.filter(|&it| is_sound && (it as f32).is_finite()).map(|it| it / scale).ok_or(NO_NUMBER.into())
    }
}

/// Without a per cent sign, and without the spaces or apostrophes that set thousands apart.
fn digits(cell: &str) -> String {
    let text = cell.trim_end_matches('%').trim().replace('−', "-");
    let is_gap = |letter: char| letter.is_whitespace() || "'’".contains(letter);
    if is_grouped(
        text.replace(is_gap, "_").split(MARKS).next().unwrap_or_default().replace('_', ".").as_str(),
    ) {
        text.replace(is_gap, "")
    } else {
        text
    }
}

/// The mark that can only be a decimal one in `text`, or that must be since the other sets its thousands apart.
fn decimal_mark(text: &str) -> Option<char> {
    let last = text.chars().rfind(|letter| MARKS.contains(letter))?;
    let other = MARKS.into_iter().find(|&mark| mark != last)?;
    match text.matches(last).count() {
        1 if text.contains(other) || !is_grouped(text) => Some(last),
        1 => None,
        _ => Some(other),
    }
}

/// Whether `text` could be a whole number with marks between its thousands.
fn is_grouped(text: &str) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(MARKS);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0') && is_digits(first))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

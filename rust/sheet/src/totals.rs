//! Tells rows of totals from the others, by their words and by their numbers.

use crate::Value;
use crate::extras::Verdict;
use crate::layout::Layout;
use crate::numbers::Notation;
use crate::records::Record;

/// What spreadsheets and people call a row that sums up others.
const WORDS: &str = "total totals totales totale totali totais totaux totaal totalt subtotal subtotals \
    subtotales subtotale subtotaal grandtotal eindtotaal sum suma soma somma somme summe summa gesamt \
    insgesamt gesamtsumme gesamtergebnis zwischensumme ergebnis result resultado résultat risultato \
    razem celkem toplam итого итог всего 合计 总计 合計 総計 합계 \
    average promedio moyenne mittelwert durchschnitt";
/// By what part a total may be off, since a spreadsheet saves numbers as rounded as it shows them.
const ROUNDING: f32 = 0.015;
const EXACT: f32 = 1e-5;

/// What a row shows of being a total, or a term of one.
pub struct Figures {
    /// For each column the row's number, if it has one there.
    numbers: Vec<Option<f32>>,
    /// Whether it has a value that cannot be added up, such as a tag or a colour. An exported row always has.
    has_traits: bool,
}

impl Figures {
    pub fn of(layout: &Layout, record: &Record, notation: Notation) -> Self {
        let (mut numbers, mut has_traits) = (vec![None; layout.columns.len()], false);
        for (index, text) in layout.details(&record.cells) {
            match crate::cell::read(&layout.columns[index], text, notation) {
                Ok(Value::Number(number)) => numbers[index] = Some(number),
                Ok(Value::Whole(number)) if layout.is_numeric(index) => numbers[index] = Some(number as f32),
                Ok(Value::Color(_)) => has_traits = true,
                // A total may count the cells of any column, or have a dash there.
                Ok(_) => has_traits |= text.contains(char::is_alphabetic),
                Err(_) => {}
            }
        }
        Self { numbers, has_traits }
    }

    /// Each count, from two on, of the last of `rows` whose sums its numbers are.
    fn terms(&self, rows: &[Self], tolerance: f32) -> Vec<usize> {
        let mut sums = vec![0.0; self.numbers.len()];
        let adds_up = |&(row, _): &(&Self, usize)| {
            sums.iter_mut().zip(&row.numbers).for_each(|(sum, term)| *sum += term.unwrap_or(0.0));
            let is_near = |total: f32, sum: f32| (total - sum).abs() <= tolerance * total.abs();
            self.numbers.iter().zip(&sums).all(|(total, &sum)| total.is_none_or(|it| is_near(it, sum)))
        };
        let counts = rows.iter().rev().zip(1..).filter(adds_up).map(|(_, count)| count);
        counts.filter(|&count| count > 1 && self.count() > 0).collect()
    }

    /// Of its numbers that are not zero.
    fn count(&self) -> usize {
        self.numbers.iter().flatten().filter(|&&number| number != 0.0).count()
    }

    /// Whether it is the sum of all `rows` by more than chance: shares of 1, 2 and 3 are common.
    fn stands_out_as_sum(&self, rows: &[Self]) -> bool {
        const MANY_ROWS: usize = 4;
        let is_whole = self.numbers.contains(&Some(100.0)) || self.numbers.contains(&Some(1.0));
        let is_unlike = rows.iter().all(|row| row.has_traits);
        (self.count() > 1 || rows.len() >= MANY_ROWS || is_whole || is_unlike)
            && self.terms(rows, EXACT).contains(&rows.len())
    }
}

/// A row is left out only if both its name and its numbers are those of a total. One of the two is a doubt.
pub fn judge(name: &str, figures: &Figures, above: &[Figures], is_last: bool) -> Verdict {
    let lowercase = name.to_lowercase();
    let mut words = lowercase.split(|letter: char| !letter.is_alphabetic());
    let is_called_so = words.any(|word| WORDS.split(' ').any(|it| it == word));
    if figures.has_traits && !name.is_empty() {
        Verdict::Row
    } else if (is_called_so || name.is_empty()) && !figures.terms(above, ROUNDING).is_empty() {
        Verdict::LeftOut("holds totals")
    } else if is_called_so || is_last && figures.stands_out_as_sum(above) {
        Verdict::Unclear("a row of totals")
    } else {
        Verdict::Row
    }
}

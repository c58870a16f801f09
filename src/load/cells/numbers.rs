//! Numbers as people and vendors write them.

use crate::{load::options::Mark, market::Packed};
use rust_decimal::Decimal;

const MISSING: [&str; 13] = ["", ".", "-", "--", "—", "null", "nan", "na", "n/a", "nd", "none", "#n/a", "#n/a n/a"];

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// What a spreadsheet shows for a formula that failed.
pub fn is_error_value(cell: &str) -> bool {
    let is_in_capitals = cell.chars().all(|c| !c.is_lowercase() && !c.is_whitespace());
    cell.starts_with('#') && cell.ends_with(['!', '?']) && is_in_capitals
        || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

pub fn is_number(cell: &str) -> bool {
    let cell = cell.trim_end_matches('%');
    Mark::Point.parse(cell).or_else(|| Mark::Comma.parse(cell)).or_else(|| thirty_seconds(cell)).is_some()
}

/// A cell of four to eight characters. Each byte holds one XOR `0`, which for a digit is its value; the last is highest.
#[derive(Clone, Copy)]
pub struct ShortCell(u64);

impl ShortCell {
    pub const UNREADABLE: Self = Self(u64::MAX);

    #[inline]
    pub fn new(cell: &[u8]) -> Self {
        let (4..=8, Some(head), Some(tail)) = (cell.len(), cell.first_chunk(), cell.last_chunk()) else {
            return Self::UNREADABLE;
        };
        let values = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes) ^ 0x3030_3030);
        Self(values(head) << (64 - 8 * cell.len()) | values(tail) << 32)
    }
}

impl Mark {
    #[inline]
    fn chars(self) -> (char, char) {
        match self {
            Self::Point | Self::ThirtySeconds => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }

    pub fn parse(self, cell: &str) -> Option<Decimal> {
        if self == Self::ThirtySeconds {
            return thirty_seconds(cell).or_else(|| Self::Point.parse(cell).filter(|_| !cell.contains('\'')));
        }
        let direct = || if self == Self::Point && !cell.contains('_') { cell.parse().ok() } else { None };
        self.parse_usual(cell.as_bytes()).get().or_else(direct).or_else(|| decimal(&self.plain(cell)?))
    }

    /// Only digits and perhaps the mark, and too few to pass any limit. Nearly every price is so, and any other is none.
    #[inline]
    pub fn parse_usual(self, cell: &[u8]) -> Packed {
        let (mut digits, mut rest) = (0_i64, cell);
        let mut read = |rest: &mut &[u8]| {
            while let [digit @ b'0'..=b'9', after @ ..] = *rest {
                (digits, *rest) = (digits.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), after);
            }
        };
        read(&mut rest);
        let whole = cell.len() - rest.len();
        rest = rest.strip_prefix(&[self.chars().0 as u8]).unwrap_or(rest);
        let places = rest.len();
        read(&mut rest);
        let fits = whole + places <= 17 || whole + places == 18 && cell[0] == b'0';
        if rest.is_empty() && (1..=15).contains(&whole) && fits {
            Packed::of_digits(digits, places as u32)
        } else {
            Packed::NONE
        }
    }

    /// The same for a short cell. It has no branch, so that a loop over many uses vector instructions.
    #[inline]
    pub fn parse_short(self, ShortCell(word): ShortCell) -> Packed {
        const EACH: u64 = 0x0101_0101_0101_0101;
        // A one in each byte that is over 9.
        let others = (word.wrapping_add(0x76 * EACH) | word) >> 7 & EACH;
        let (mark, has_mark) = ((others << 8).wrapping_sub(others), others != 0);
        let faults = others & others.wrapping_sub(1) | (word ^ (EACH * (self.chars().0 as u64 ^ 0x30))) & mark;
        let whole = if has_mark { others - 1 } else { 0 };
        // The whole part moves up into the mark's place.
        let fraction = !(whole | mark);
        let digits = (word & whole) << 8 | word & fraction;
        let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        // The bytes of the fraction are counted by halves. Without a mark there are eight, which counts as none.
        let mut places = fraction & EACH;
        places += places >> 32;
        places += places >> 16;
        places += places >> 8;
        let (number, places) = ((fours & 0xffff) * 10_000 + (fours >> 32), (places % 8) as u32);
        if faults == 0 { Packed::of_digits(number as i64, places) } else { Packed::NONE }
    }

    pub fn parse_float(self, cell: &str) -> Option<f64> {
        if let Some(percent) = cell.strip_suffix('%') {
            return (self.parse(percent)? * Decimal::new(1, 2)).to_string().parse().ok();
        }
        let direct = if self == Self::Point { cell.parse().ok() } else { None };
        direct.or_else(|| self.plain(cell)?.parse().ok()).filter(|number: &f64| number.is_finite())
    }

    /// The cell without currency signs and thousands separators, if those stand where they may.
    fn plain(self, cell: &str) -> Option<String> {
        let (mark, thousands) = self.chars();
        let bare = |text| str::trim_matches(text, |c: char| c.is_whitespace() || "$€£¥₹".contains(c));
        let cell = bare(cell);
        let negative = cell.strip_prefix(['-', '−']).or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
        let digits = bare(negative.or(cell.strip_prefix('+')).unwrap_or(cell));
        let (whole, fraction) = digits.split_once(mark).map_or((digits, None), |(whole, rest)| (whole, Some(rest)));
        let groups: Vec<_> = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
        if let [first, middle @ .., last] = groups.as_slice() {
            // Indian numbers group by twos above the first thousand.
            let regular =
                (1..=3).contains(&first.len()) && last.len() == 3 && middle.iter().all(|g| matches!(g.len(), 2 | 3));
            if !regular || first.starts_with('0') {
                return None;
            }
        }
        let plain = groups.concat() + &fraction.map_or_else(String::new, |fraction| format!(".{fraction}"));
        let numeric = plain.starts_with(|c: char| c.is_ascii_digit() || c == '.') && plain.parse::<f64>().is_ok();
        numeric.then(|| if negative.is_some() { format!("-{plain}") } else { plain })
    }
}

fn decimal(plain: &str) -> Option<Decimal> {
    if plain.contains(['e', 'E']) { Decimal::from_scientific(plain).ok() } else { plain.parse().ok() }
}

/// `110'17`, `110'177` or `110'17+`. A third digit is the first of the fraction of a thirty-second, in eighths.
pub fn thirty_seconds(cell: &str) -> Option<Decimal> {
    let (whole, rest) = cell.split_once('\'').filter(|(whole, _)| (1..=3).contains(&whole.len()))?;
    let (count, last) =
        rest.split_at_checked(2).filter(|(count, _)| count.bytes().all(|byte| byte.is_ascii_digit()))?;
    let eighths = match last {
        "" => 0,
        "+" => 4,
        digit => ["0", "1", "2", "3", "5", "6", "7", "8"].iter().position(|known| *known == digit)? as u32,
    };
    let count = count.parse::<u32>().ok().filter(|count| *count < 32)?;
    Some(Decimal::from(whole.parse::<u32>().ok()?) + Decimal::from(8 * count + eighths) / Decimal::from(256))
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded(2_000))]

        #[test]
        fn usual_numbers_read_as_decimal_reads_them(cell in "[0-9]{1,17}(\\.[0-9]{0,9})?") {
            let expected = cell.parse::<Decimal>().unwrap().to_string();
            assert_eq!(Mark::Point.parse(&cell).unwrap().to_string(), expected);
            assert_eq!(Mark::Comma.parse(&cell.replace('.', ",")).unwrap().to_string(), expected);
        }

        #[test]
        fn only_digits_and_one_mark_are_usual(cell in "([0-9]{1,4}|[.,/:é -]){1,5}") {
            let short = Mark::Point.parse_short(ShortCell::new(cell.as_bytes()));
            assert!(short.is_none() || short.get() == cell.parse().ok());
            let plain = cell.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            if let Some(number) = Mark::Point.parse_usual(cell.as_bytes()).get() {
                assert!(plain);
                assert_eq!(number.to_string(), cell.parse::<Decimal>().unwrap().to_string());
            }
        }
    }

    #[test]
    fn spellings() {
        let cases = [
            (Mark::Point, "$1,234.50", Some("1234.50")),
            (Mark::Point, "-$3.5", Some("-3.5")),
            (Mark::Point, "(3.5)", Some("-3.5")),
            (Mark::Point, "1,23,456.7", Some("123456.7")),
            (Mark::Point, "1.5E-3", Some("0.0015")),
            (Mark::Comma, "12.855,99", Some("12855.99")),
            (Mark::Comma, "1\u{a0}234,5 €", Some("1234.5")),
            (Mark::Point, "12,5", None),
            (Mark::Point, "0,125", None),
            (Mark::Comma, "12.50", None),
            (Mark::Point, "1_000", None),
            (Mark::Point, "inf", None),
            (Mark::Point, "--3", None),
        ];
        for (mark, cell, expected) in cases {
            assert_eq!(mark.parse(cell), expected.map(|text| text.parse().unwrap()), "{cell}");
        }
    }
}

//! The format strings of `printf`. C17, 7.21.6.1.

use fish_printf::{Arg, printf_c_locale};

/// The widest field and the greatest precision.
const WIDEST: usize = 1 << 16;

/// The arguments of a `printf`, one by one.
pub trait Printable {
    fn integer(&mut self) -> Option<u64>;
    fn double(&mut self) -> Option<f64>;
    /// The string that the next argument points at, up to its NUL or to `limit` bytes.
    fn string(&mut self, limit: usize) -> Option<Vec<u8>>;
}

pub(super) enum Piece {
    Byte(u8),
    Conversion(Conversion),
}

pub(super) struct Conversion {
    flags: String,
    pub width: usize,
    pub precision: Option<usize>,
    /// The width of an integer argument.
    pub bits: u32,
    pub letter: u8,
}

/// Splits the next piece off a format. `star` gives the argument that a `*` stands for. `None` at the end, or
/// at a conversion that is not modelled.
pub(super) fn next_piece(format: &mut &[u8], mut star: impl FnMut() -> Option<i32>) -> Option<Piece> {
    let mut rest = *format;
    let first = *rest.split_off_first()?;
    if first != b'%' || rest.first() == Some(&b'%') {
        *format = &rest[usize::from(first == b'%')..];
        return Some(Piece::Byte(first));
    }
    let take = |rest: &mut &[u8], set: &[u8]| {
        let taken = rest.split_off(..rest.iter().take_while(|byte| set.contains(byte)).count());
        String::from_utf8_lossy(taken.unwrap_or_default()).into_owned()
    };
    let mut number = |rest: &mut &[u8]| match &*take(rest, b"*0123456789") {
        "" => Some(0),
        "*" => star(),
        digits => digits.parse().ok(),
    };
    let mut flags = take(&mut rest, b"-+ #0");
    let width = number(&mut rest)?;
    flags.extend((width < 0).then_some('-'));
    let precision =
        if take(&mut rest, b".").is_empty() { None } else { usize::try_from(number(&mut rest)?).ok() };
    let bits = match &*take(&mut rest, b"hljzt") {
        "hh" => 8,
        "h" => 16,
        "" => 32,
        _ => 64,
    };
    let (letter, width) = (*rest.split_off_first()?, width.unsigned_abs() as usize);
    let is_modelled = b"diuoxXeEfFgGaA".contains(&letter) || b"cs".contains(&letter) && bits == 32;
    (is_modelled && width.max(precision.unwrap_or(0)) <= WIDEST).then_some(())?;
    *format = rest;
    Some(Piece::Conversion(Conversion { flags, width, precision, bits, letter }))
}

impl Conversion {
    pub fn is_float(&self) -> bool {
        b"eEfFgGaA".contains(&self.letter)
    }

    /// Whether it has no flag, width or precision.
    pub fn is_bare(&self) -> bool {
        self.flags.is_empty() && self.width == 0 && self.precision.is_none()
    }

    pub fn spelling(&self) -> String {
        let width = if self.width > 0 { self.width.to_string() } else { String::new() };
        let precision = self.precision.map(|it| format!(".{it}")).unwrap_or_default();
        format!("%{}{width}{precision}{}", self.flags, char::from(self.letter))
    }

    /// An integer, a character, or the encoding of a `double`.
    pub fn number(&self, value: u64) -> Option<Vec<u8>> {
        let above = 64 - self.bits;
        let argument = match self.letter {
            b'c' => return Some(self.padded(vec![value as u8])),
            b'd' | b'i' => Arg::SInt((value << above) as i64 >> above, 64),
            _ if self.is_float() => Arg::Float(f64::from_bits(value)),
            _ => Arg::UInt(value << above >> above),
        };
        let mut text = String::new();
        printf_c_locale(&mut text, &*self.spelling(), &mut [argument]).ok()?;
        Some(text.into_bytes())
    }

    pub fn padded(&self, text: Vec<u8>) -> Vec<u8> {
        let spaces = vec![b' '; self.width.saturating_sub(text.len())];
        if self.flags.contains('-') { [text, spaces].concat() } else { [spaces, text].concat() }
    }
}

/// What `printf` prints. `None` if an argument is missing or a conversion is not modelled.
pub fn printf(mut format: &[u8], arguments: &mut dyn Printable) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    while !format.is_empty() {
        match next_piece(&mut format, || Some(arguments.integer()? as i32))? {
            Piece::Byte(byte) => output.push(byte),
            Piece::Conversion(it) if it.letter == b's' => {
                output.extend(it.padded(arguments.string(it.precision.unwrap_or(usize::MAX))?))
            }
            Piece::Conversion(it) if it.is_float() => {
                output.extend(it.number(arguments.double()?.to_bits())?)
            }
            Piece::Conversion(it) => output.extend(it.number(arguments.integer()?)?),
        }
    }
    Some(output)
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Printable for std::vec::IntoIter<u64> {
        fn integer(&mut self) -> Option<u64> {
            self.next()
        }

        fn double(&mut self) -> Option<f64> {
            self.next().map(f64::from_bits)
        }

        fn string(&mut self, limit: usize) -> Option<Vec<u8>> {
            self.next().map(|_| b"text"[..limit.min(4)].to_vec())
        }
    }

    fn printed(format: &str, arguments: &[u64]) -> Option<String> {
        printf(format.as_bytes(), &mut Vec::from(arguments).into_iter())
            .map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn conversions_follow_c() {
        assert_eq!(printed("%d %u %hhx %ld%%", &[u64::MAX; 4]).unwrap(), "-1 4294967295 ff -1%");
        assert_eq!(printed("[%5d|%-5d|%05d|%*d]", &[42, 42, 42, 3, 7]).unwrap(), "[   42|42   |00042|  7]");
        assert_eq!(
            printed("%c %6.2s %.3f %g", &[65, 0, 2.0005f64.to_bits(), 1e-5f64.to_bits()]).unwrap(),
            "A     te 2.001 1e-05"
        );
    }

    #[test]
    fn what_is_not_modelled_is_refused() {
        assert_eq!(printed("%n", &[0]), None);
        assert_eq!(printed("%d", &[]), None);
        assert_eq!(printed("100%", &[]), None);
    }
}

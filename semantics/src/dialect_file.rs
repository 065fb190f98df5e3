//! A dialect as RON: a preset to extend, and the rules that differ from it.

use crate::{Dialect, RULES};
use ron::value::RawValue;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use std::fmt;

/// The key that names a preset.
const EXTENDS: &str = "extends";

/// The longest dialect file, in bytes. One that sets every rule takes about 500.
const MAX_LENGTH: usize = 64 << 10;

/// How deep brackets may nest before a value is refused unread. A dialect has no nested value.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct DialectFileError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Dialect {
    /// Reads a dialect file. Without `extends`, the preset is `llvm`.
    ///
    /// ```
    /// use irref_semantics::{Dialect, Setting};
    /// let dialect = Dialect::from_ron(r#"(extends: "java", signed_overflow: trap)"#)?;
    /// assert_eq!((dialect.signed_overflow, dialect.oversized_shift), (Setting::Trap, Setting::Mask));
    /// # Ok::<(), irref_semantics::DialectFileError>(())
    /// ```
    pub fn from_ron(text: &str) -> Result<Dialect, DialectFileError> {
        if text.len() > MAX_LENGTH {
            let message = format!("a dialect file may hold at most {MAX_LENGTH} bytes");
            return Err(DialectFileError { line: 1, column: 1, message });
        }
        let reader = ron::Options::default().with_recursion_limit(MAX_DEPTH);
        reader.from_str(text.trim_start_matches('\u{feff}')).map_err(|error| DialectFileError {
            line: error.span.start.line,
            column: error.span.start.col,
            message: error.code.to_string(),
        })
    }

    /// A dialect file that states every rule.
    pub fn to_ron(&self) -> String {
        ron::ser::to_string_pretty(self, Default::default()).expect("RON holds any struct") + "\n"
    }
}

/// Reads RON alone. Unlike a derived reader, it refuses a setting that belongs to another rule.
impl<'de> Deserialize<'de> for Dialect {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Dialect, D::Error> {
        reader.deserialize_struct("Dialect", &[], Entries)
    }
}

#[derive(serde::Deserialize)]
#[serde(field_identifier)]
enum Key {
    Named(String),
}

struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Dialect;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a dialect such as `({EXTENDS}: \"java\", {}: trap)`", RULES[0].name)
    }

    /// Each entry is checked as it is read, so that an error has its place.
    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Dialect, M::Error> {
        let (mut dialect, mut seen) = (Dialect::LLVM, Vec::<(String, String)>::new());
        while let Some(Key::Named(key)) = map.next_key()? {
            if seen.iter().any(|(earlier, _)| *earlier == key) {
                return Err(M::Error::custom(format!("`{key}` is given twice")));
            }
            if key != EXTENDS {
                dialect.get(&key).map_err(M::Error::custom)?;
            }
            // A word may stand with or without quotes.
            let raw = map.next_value::<Box<RawValue>>()?;
            let value = raw.into_rust().unwrap_or_else(|_| raw.trim().get_ron().to_owned());
            if key == EXTENDS {
                dialect = Dialect::preset(&value).map_err(M::Error::custom)?;
            }
            seen.push((key, value));
            for (rule, value) in seen.iter().filter(|(key, _)| key != EXTENDS) {
                dialect.set(rule, value).map_err(M::Error::custom)?;
            }
        }
        Ok(dialect)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Dialect, PRESETS, Setting};

    #[test]
    fn a_file_extends_a_preset_however_it_is_written() {
        let expected = Dialect { signed_overflow: Setting::Trap, ..Dialect::preset("java").unwrap() };
        for text in [
            r#"(extends: "java", signed_overflow: trap)"#,
            r#"Dialect(signed_overflow: "trap", extends: java,)"#,
            "\u{feff}// checked\r\n(\r\n\textends: \"java\",\r\n\tsigned_overflow: trap // always\r\n)\r\n// end",
        ] {
            assert_eq!(Dialect::from_ron(text), Ok(expected), "{text}");
        }
        assert_eq!(Dialect::from_ron("()"), Ok(Dialect::LLVM));
    }

    #[test]
    fn every_preset_reads_back() {
        for preset in PRESETS.iter().map(|name| Dialect::preset(name).unwrap()) {
            assert_eq!(Dialect::from_ron(&preset.to_ron()), Ok(preset));
        }
    }

    #[test]
    fn a_mistake_gets_its_line_and_the_right_words() {
        for (entry, expected) in [
            ("signed_overflw: trap", "the rules are signed_overflow, division_by_zero"),
            ("signed_overflow: mask", "its values are poison, ub, wrap, zero, trap"),
            ("signed_overflow: 3", "cannot be `3`"),
            ("extends: \"jvm\"", "the dialects are llvm, c, java"),
            ("tbaa: on", "`tbaa` is given twice"),
        ] {
            let error = Dialect::from_ron(&format!("(\n  tbaa: off,\n  {entry},\n)")).unwrap_err();
            assert!(error.line == 3 && error.message.contains(expected), "{error}");
        }
    }

    #[test]
    fn a_file_past_the_limits_is_refused() {
        for text in
            ["(tbaa: ".repeat(9000), format!("(tbaa: {}", "[".repeat(60_000)), " ".repeat(70_000) + "()"]
        {
            assert!(Dialect::from_ron(&text).is_err());
        }
    }
}

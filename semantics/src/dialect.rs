//! The switchable rules, and the presets that name a setting for each.

use serde::{Deserialize, Serialize};

/// What a rule may be set to. [`RULES`] lists the settings that each rule takes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Poison,
    Ub,
    Wrap,
    Zero,
    Trap,
    Mask,
    LowByte,
    Nondeterministic,
    Allowed,
    Undef,
    Kept,
    Lost,
    Exposed,
    Integers,
    None,
    On,
    Off,
    Saturate,
    Minimum,
}

/// A question that a dialect answers.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub name: &'static str,
    pub about: &'static str,
    /// The first is LLVM's.
    pub settings: &'static [Setting],
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DialectError {
    #[error("there is no dialect `{0}`; the dialects are {names}", names = PRESETS.join(", "))]
    Preset(String),
    #[error("there is no rule `{0}`; the rules are {names}", names = listed(RULES.iter().map(|rule| rule.name)))]
    Rule(String),
    #[error("`{rule}` cannot be `{value}`; its values are {}", listed(settings.iter()))]
    Setting { rule: &'static str, value: String, settings: &'static [Setting] },
}

fn listed(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

macro_rules! rules {
    ($($name:ident: $default:ident $($other:ident)*, $about:literal;)*) => {
        /// A setting for every rule. The default is LLVM's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        pub struct Dialect {
            $(#[doc = $about] pub $name: Setting,)*
        }

        pub const RULES: &[Rule] = &[$(Rule {
            name: stringify!($name),
            about: $about,
            settings: &[Setting::$default, $(Setting::$other),*],
        }),*];

        impl Dialect {
            pub const LLVM: Dialect = Dialect { $($name: Setting::$default),* };

            /// In the order of [`RULES`].
            fn fields(&mut self) -> [&mut Setting; RULES.len()] {
                [$(&mut self.$name),*]
            }
        }
    };
}

rules! {
    signed_overflow: Poison Ub Wrap Zero Trap, "an `nsw` add, sub or mul that overflows";
    division_by_zero: Ub Poison Zero Trap, "a division or remainder by zero";
    division_overflow: Ub Poison Wrap Trap, "a signed division or remainder of the minimum by -1";
    oversized_shift: Poison Ub Mask LowByte, "a shift by the width of its type or more";
    branch_on_poison: Ub Nondeterministic, "a branch or switch on poison or undef";
    store_poison: Allowed Ub, "a store of poison";
    uninitialized_load: Undef Poison Ub, "a load of memory that was never written";
    null_access: Ub Trap, "a load or store at the null pointer";
    output_before_ub: Kept Lost, "what was printed before undefined behaviour";
    provenance: Exposed Integers None, "which allocations a pointer made from an integer may access";
    tbaa: On Off, "type-based aliasing rules";
    noalias: On Off, "`noalias` arguments and scopes";
    float_to_int_overflow: Poison Ub Saturate Minimum Trap, "an `fptosi` or `fptoui` whose result does not fit";
    misaligned_access: Ub Allowed Trap, "a load or store at an address that lacks its stated alignment";
    out_of_bounds_access: Ub Trap, "a load or store outside its allocation";
}

pub const PRESETS: &[&str] = &["llvm", "c", "java", "x86-64", "aarch64", "armv7-a", "armv7-r"];

impl Default for Dialect {
    fn default() -> Dialect {
        Dialect::LLVM
    }
}

impl Dialect {
    /// The preset of this name, one of [`PRESETS`].
    pub fn preset(name: &str) -> Result<Dialect, DialectError> {
        use Setting::*;
        let arithmetic = |overflow, by_zero, min_by_minus_one, shift, float_to_int| Dialect {
            signed_overflow: overflow,
            division_by_zero: by_zero,
            division_overflow: min_by_minus_one,
            oversized_shift: shift,
            float_to_int_overflow: float_to_int,
            ..Dialect::LLVM
        };
        Ok(match name {
            "llvm" => Dialect::LLVM,
            "c" => {
                Dialect { output_before_ub: Lost, uninitialized_load: Ub, ..arithmetic(Ub, Ub, Ub, Ub, Ub) }
            }
            "java" => Dialect {
                null_access: Trap,
                tbaa: Off,
                noalias: Off,
                ..arithmetic(Wrap, Trap, Wrap, Mask, Saturate)
            },
            "x86-64" => arithmetic(Wrap, Trap, Trap, Mask, Minimum),
            "aarch64" => arithmetic(Wrap, Zero, Wrap, Mask, Saturate),
            "armv7-a" => arithmetic(Wrap, Zero, Wrap, LowByte, Saturate),
            "armv7-r" => arithmetic(Wrap, Trap, Wrap, LowByte, Saturate),
            _ => return Err(DialectError::Preset(name.into())),
        })
    }

    pub fn get(&self, rule: &str) -> Result<Setting, DialectError> {
        let mut copy = *self;
        Ok(*copy.fields()[position(rule)?])
    }

    pub fn set(&mut self, rule: &str, value: &str) -> Result<(), DialectError> {
        let position = position(rule)?;
        let Rule { name, settings, .. } = RULES[position];
        let setting = value.parse().ok().filter(|setting| settings.contains(setting));
        *self.fields()[position] =
            setting.ok_or_else(|| DialectError::Setting { rule: name, value: value.into(), settings })?;
        Ok(())
    }
}

fn position(rule: &str) -> Result<usize, DialectError> {
    RULES.iter().position(|known| known.name == rule).ok_or_else(|| DialectError::Rule(rule.into()))
}

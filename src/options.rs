//! Settings and arguments. Each is declared once, with its default, its bounds and its description. That one
//! declaration checks what is given, and `js/generated` takes the hosts' schemas and the flags from it.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::failure::{Code, Failure, Result};

pub const DAY_MS: u64 = 86_400_000;
pub const UNLIMITED: u64 = 1_000_000_000;

/// Keys that are not declared are ignored.
pub type Given = Map<String, Value>;

/// The way in by which a call came. A few defaults follow from it, and whether a result must fit a model's context.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Door {
    Dsh,
    Mcp,
    CommandLine,
    Library,
}

impl Door {
    pub fn serves_model(self) -> bool {
        matches!(self, Self::Dsh | Self::Mcp)
    }
}

/// What a value must be, beyond its type.
#[derive(Clone, Copy, Default)]
pub enum Rule {
    #[default]
    Any,
    Within(u64, u64),
    /// For a model's arguments: dsh's schemas have no bounds, so a number outside them is brought within.
    Clamped(u64, u64),
    /// Gives what is wrong with a text.
    Checked(fn(&str) -> Option<String>),
    Secret,
    Required,
    /// Not offered to a model, and ignored if one gives it.
    NotForModels,
}

pub struct Declared {
    /// In snake case.
    pub field: &'static str,
    pub about: &'static str,
    pub rule: Rule,
}

impl Declared {
    pub fn name(&self) -> String {
        let mut words = self.field.trim_start_matches("r#").split('_');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
    }
}

/// A value, or a group of them that are given side by side.
pub trait Declarable {
    fn take(&mut self, given: &Given, declared: &Declared) -> Result<()>;
    #[cfg(test)]
    fn describe(&self, declared: &Declared, table: &mut Given);
}

pub trait Scalar: Sized + serde::Serialize {
    /// The error completes a sentence that starts with the name, and never repeats the value, which may be a secret.
    fn read(value: &Value, rule: Rule) -> Result<Self, String>;
    /// Its JSON Schema.
    #[cfg(test)]
    fn shape() -> Value;
}

impl<T: Scalar> Declarable for T {
    fn take(&mut self, given: &Given, declared: &Declared) -> Result<()> {
        let name = declared.name();
        if let Some(value) = given.get(&name).filter(|value| !value.is_null()) {
            *self = T::read(value, declared.rule)
                .map_err(|problem| Failure::new(Code::BadArgument, format!("{name} {problem}.")))?;
        }
        Ok(())
    }

    #[cfg(test)]
    fn describe(&self, declared: &Declared, table: &mut Given) {
        let mut row = T::shape();
        (row["about"], row["default"]) = (declared.about.trim().into(), serde_json::json!(self));
        match declared.rule {
            Rule::Within(min, max) | Rule::Clamped(min, max) => (row["min"], row["max"]) = (min.into(), max.into()),
            Rule::Secret => row["secret"] = true.into(),
            Rule::Required => row["required"] = true.into(),
            Rule::NotForModels => row["notForModels"] = true.into(),
            Rule::Any | Rule::Checked(_) => {}
        }
        table.insert(declared.name(), row);
    }
}

impl Scalar for bool {
    fn read(value: &Value, _: Rule) -> Result<Self, String> {
        value.as_bool().ok_or_else(|| "must be true or false".to_owned())
    }

    #[cfg(test)]
    fn shape() -> Value {
        serde_json::json!({ "type": "boolean" })
    }
}

impl Scalar for String {
    fn read(value: &Value, rule: Rule) -> Result<Self, String> {
        let text = value.as_str().ok_or("must be text")?;
        match rule {
            Rule::Checked(check) if let Some(problem) = check(text) => Err(problem),
            _ => Ok(text.to_owned()),
        }
    }

    #[cfg(test)]
    fn shape() -> Value {
        serde_json::json!({ "type": "string" })
    }
}

impl Scalar for u64 {
    fn read(value: &Value, rule: Rule) -> Result<Self, String> {
        let (min, max) =
            if let Rule::Within(min, max) | Rule::Clamped(min, max) = rule { (min, max) } else { (0, UNLIMITED) };
        let number = match rule {
            Rule::Clamped(..) => value.as_f64().map(|number| (number as u64).clamp(min, max)),
            _ => value.as_u64().filter(|number| (min..=max).contains(number)),
        };
        number.ok_or_else(|| match max {
            UNLIMITED => format!("must be a whole number, {min} or more"),
            _ => format!("must be a whole number from {min} to {max}"),
        })
    }

    #[cfg(test)]
    fn shape() -> Value {
        serde_json::json!({ "type": "number", "min": 0, "max": UNLIMITED })
    }
}

impl Scalar for usize {
    fn read(value: &Value, rule: Rule) -> Result<Self, String> {
        u64::read(value, rule).map(|number| number as Self)
    }

    #[cfg(test)]
    fn shape() -> Value {
        u64::shape()
    }
}

impl<T: Scalar> Scalar for Vec<T> {
    fn read(value: &Value, rule: Rule) -> Result<Self, String> {
        let items = value.as_array().ok_or("must be a list")?;
        items.iter().map(|item| T::read(item, rule).map_err(|problem| format!("has an item that {problem}"))).collect()
    }

    #[cfg(test)]
    fn shape() -> Value {
        serde_json::json!({ "type": "array", "items": T::shape() })
    }
}

/// Models and forms give a blank text for one that they mean to leave out.
impl<T: Scalar> Scalar for Option<T> {
    fn read(value: &Value, rule: Rule) -> Result<Self, String> {
        if value.as_str().is_some_and(|text| text.trim().is_empty()) {
            Ok(None)
        } else {
            T::read(value, rule).map(Some)
        }
    }

    #[cfg(test)]
    fn shape() -> Value {
        T::shape()
    }
}

/// Declares an enum that is given by one of these names. The first is its default.
#[macro_export]
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $first:ident = $first_text:literal $(, $variant:ident = $text:literal)* $(,)? }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        pub enum $name {
            #[default]
            #[serde(rename = $first_text)]
            $first,
            $(#[serde(rename = $text)] $variant),*
        }

        impl $name {
            pub const ALL: &[Self] = &[Self::$first $(, Self::$variant)*];
        }

        impl $crate::options::Scalar for $name {
            fn read(value: &serde_json::Value, _: $crate::options::Rule) -> ::std::result::Result<Self, String> {
                serde::Deserialize::deserialize(value).map_err(|_| concat!("must be one of ", $first_text $(, ", ", $text)*).to_owned())
            }

            #[cfg(test)]
            fn shape() -> serde_json::Value {
                serde_json::json!({ "type": "string", "enum": Self::ALL })
            }
        }
    };
}

/// Declares a struct whose fields are each `name: Type = default, rule;`. The default and the rule may be left out.
/// A field's doc comment is its description for users.
#[macro_export]
macro_rules! options {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[doc = $about:literal])* $field:ident: $type:ty $(= $default:expr)? $(, $rule:expr)?;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone)]
        pub struct $name {
            $($(#[doc = $about])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::options!(@or_default $($default)?),)* }
            }
        }

        impl $crate::options::Declarable for $name {
            fn take(&mut self, given: &$crate::options::Given, _: &$crate::options::Declared) -> $crate::failure::Result<()> {
                $($crate::options::Declarable::take(&mut self.$field, given, &$crate::options!(@declared $field [$($about)*] $($rule)?))?;)*
                Ok(())
            }

            #[cfg(test)]
            fn describe(&self, _: &$crate::options::Declared, table: &mut $crate::options::Given) {
                $($crate::options::Declarable::describe(&self.$field, &$crate::options!(@declared $field [$($about)*] $($rule)?), table);)*
            }
        }
    };
    (@declared $field:ident [$($about:literal)*] $($rule:expr)?) => {
        $crate::options::Declared { field: stringify!($field), about: concat!($($about),*), rule: $crate::options!(@or_default $($rule)?) }
    };
    (@or_default) => { Default::default() };
    (@or_default $value:expr) => { $value };
}

pub const WHOLE: Declared = Declared { field: "", about: "", rule: Rule::Any };

/// `defaults` with all that is given in their place. The failure names the field.
pub fn read_over<T: Declarable>(mut defaults: T, given: &Given) -> Result<T> {
    defaults.take(given, &WHOLE).map(|()| defaults)
}

pub fn read<T: Declarable + Default>(given: &Given) -> Result<T> {
    read_over(T::default(), given)
}

pub fn one_line(text: &str) -> Option<String> {
    text.trim().contains(char::is_control).then(|| "must be one line".to_owned())
}

pub fn names_folder(text: &str) -> Option<String> {
    text.trim().is_empty().then(|| "must name a folder; \".\" is the current one".to_owned())
}

options! {
    /// What a host allows one call.
    #[derive(Copy)]
    pub struct CallLimits {
        /// Largest result that a model is shown, in bytes
        max_result_bytes: usize = 48_000, Rule::Within(1000, UNLIMITED);
        /// Time after which a call returns what it has; 0 is no limit
        max_call_ms: u64, Rule::Within(0, DAY_MS);
    }
}

impl CallLimits {
    pub fn at(door: Door) -> Self {
        match door {
            // MCP clients give up after 60 seconds, progress or not.
            Door::Mcp => Self { max_call_ms: 50_000, ..Self::default() },
            Door::CommandLine => Self { max_result_bytes: UNLIMITED as usize, ..Self::default() },
            Door::Dsh | Door::Library => Self::default(),
        }
    }
}

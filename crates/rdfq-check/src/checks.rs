//! A crate's list of checks.

use rdfq_core::Error;

/// Declares `Check` from lines of `Variant = "name", Severity, "summary";`.
#[doc(hidden)]
#[macro_export]
macro_rules! checks {
    ($($variant:ident = $name:literal, $severity:ident, $summary:literal;)*) => {
        /// A kind of fault. It prints as its name, which is the `kind` of its findings, and parses
        /// from it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Check {
            $(#[doc = $summary] $variant,)*
        }

        impl Check {
            /// Every check.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, such as `ill-typed`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// How much its faults matter.
            pub fn severity(self) -> $crate::Severity {
                match self { $(Self::$variant => $crate::Severity::$severity,)* }
            }

            /// What it finds, in one line.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }

            pub(crate) fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|check| check.name() == name)
            }
        }

        impl std::fmt::Display for Check {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for Check {
            type Err = $crate::Error;

            fn from_str(name: &str) -> Result<Self, $crate::Error> {
                Self::named(name).ok_or_else(|| $crate::internal::no_such_check(name, &[$($name),*]))
            }
        }
    };
}

/// The error for a name that is none of `names`.
pub fn no_such_check(name: &str, names: &[&str]) -> Error {
    let near = names.iter().min_by_key(|it| strsim::osa_distance(it, &name.to_lowercase()));
    Error::invalid_option(
        "check",
        format!("there is no {name}; the nearest is {}", near.unwrap_or(&name)),
    )
}

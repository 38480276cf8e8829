//! Options that people choose by name. Every interface takes the names from here.

/// Declares an enum whose variants each have a name, and perhaps an alias after a `|`.
///
/// The enum prints as the name and parses from either. The command line shows each variant's doc comment as its help.
macro_rules! named_enum {
    (
        $(#[doc = $about:literal])*
        pub enum $type:ident {
            $(#[doc = $help:literal] $(#[$default:ident])? $variant:ident = $name:literal $(| $alias:literal)?,)*
        }
    ) => {
        $(#[doc = $about])*
        ///
        /// It prints as the name that the command line and Python use, and parses from that.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = $help] $(#[$default])? $variant,)*
        }

        impl $type {
            /// Each variant's name with its alias, and what it means, for an interface that offers a menu.
            pub const CHOICES: &[(&[&str], &str)] = &[$((&[$name $(, $alias)?], $help.trim_ascii())),*];
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(match self { $(Self::$variant => $name,)* })
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                match word {
                    $($name $(| $alias)? => Ok(Self::$variant),)*
                    _ => {
                        let message = format!("expected one of {}, and not {word:?}", [$($name),*].join(", "));
                        Err($crate::Error::new($crate::ErrorKind::Malformed, message))
                    }
                }
            }
        }

        #[cfg(feature = "cli")]
        impl clap::ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(match self {
                    $(Self::$variant => clap::builder::PossibleValue::new($name).help($help.trim())$(.alias($alias))?,)*
                })
            }
        }
    };
}

pub(crate) use named_enum;

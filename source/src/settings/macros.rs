//! Declaring settings.

/// Declares a struct of settings and its [`Schema`](crate::Schema). Each row is a key:
///
/// - Its doc comment is its help, in `--help`, in the reference and in editors.
/// - Its type is a [`Setting`](crate::Setting), and `= literal` is its default. An `Option`, a
///   list, a `bool` and a table need no default; any other key without one is required.
/// - `field as "key"` gives the field another name than the key.
/// - `#[only(Spectrum)]` refuses it on other machines.
///
/// The structs after `includes` add their keys to the same table. The struct also gets the field
/// `origin`.
#[macro_export]
macro_rules! settings {
    (@name $key:ident) => { stringify!($key) };
    (@name $key:ident $spelling:literal) => { $spelling };
    (@option) => { None };
    (@option $value:expr) => { Some($value) };
    ($(
        #[doc = $title:literal]
        $visibility:vis struct $name:ident $(includes($($part:ident: $part_type:ty),* $(,)?))? {$(
            $(#[doc = $help:literal])+
            $(#[only($family:ident)])?
            $key:ident $(as $spelling:literal)?: $type:ty $(= $default:literal)?,
        )*}
    )+) => {$(
        #[doc = $title]
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        #[allow(rustdoc::broken_intra_doc_links, rustdoc::invalid_html_tags, reason = "the help is written for a manifest")]
        $visibility struct $name {
            $($(
                #[doc = concat!("The keys of [`", stringify!($part_type), "`].")]
                pub $part: $part_type,
            )*)?
            $($(#[doc = $help])+ pub $key: $type,)*
            /// Where these were written.
            pub origin: $crate::Origin,
        }

        impl $crate::Settings for $name {
            const SCHEMA: &'static $crate::Schema = &$crate::Schema {
                title: $title.trim_ascii(),
                parts: &[$($(<$part_type as $crate::Settings>::SCHEMA),*)?],
                keys: &[$($crate::Key {
                    name: $crate::settings!(@name $key $($spelling)?),
                    help: concat!($($help),+).trim_ascii(),
                    form: <$type as $crate::Setting>::FORM,
                    default: $crate::settings!(@option $(concat!($default))?),
                    is_required: !<$type as $crate::Setting>::IS_OPTIONAL && concat!($($default)?).is_empty(),
                    only: $crate::settings!(@option $($crate::Family::$family)?),
                }),*],
            };

            fn read_keys(table: &$crate::Table, reading: &$crate::Reading) -> Self {
                $name {
                    $($($part: $crate::Settings::read_keys(table, reading),)*)?
                    $($key: reading.key(table, $crate::settings!(@name $key $($spelling)?), $crate::settings!(@option $(concat!($default))?)),)*
                    origin: table.origin(),
                }
            }

            fn origin_mut(&mut self) -> &mut $crate::Origin {
                &mut self.origin
            }
        }

        impl Default for $name {
            fn default() -> Self {
                $crate::Reading::absent_table(&$crate::Table::default(), "")
            }
        }

        impl $crate::Setting for $name {
            const FORM: $crate::Form = $crate::Form::Table(<Self as $crate::Settings>::SCHEMA);
            const IS_OPTIONAL: bool = true;

            fn from_field(field: &$crate::Field) -> $crate::Result<Self> {
                field.settings()
            }

            fn absent(table: &$crate::Table, key: &str) -> Self {
                $crate::Reading::absent_table(table, key)
            }
        }
    )+};
}

/// Declares an enum that a key chooses from by name. Each variant's doc comment is its help, and
/// the first is the `Default`.
#[macro_export]
macro_rules! choices {
    ($(
        $(#[doc = $about:literal])+
        $visibility:vis enum $name:ident {$(
            $(#[doc = $help:literal])+
            $variant:ident = $text:literal,
        )+}
    )+) => {$(
        $(#[doc = $about])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        $visibility enum $name {
            $($(#[doc = $help])+ $variant,)+
        }

        impl $name {
            /// Every choice.
            pub const ALL: &[$name] = &[$($name::$variant),+];

            /// The name and help of each.
            pub fn choices() -> Vec<$crate::Choice> {
                vec![$($crate::Choice { name: $text, help: concat!($($help),+).trim_ascii() }),+]
            }

            /// As the user writes it.
            pub fn name(self) -> &'static str {
                match self {
                    $($name::$variant => $text,)+
                }
            }
        }

        impl Default for $name {
            fn default() -> $name {
                $name::ALL[0]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl $crate::Setting for $name {
            const FORM: $crate::Form = $crate::Form::Choice($name::choices);

            fn from_field(field: &$crate::Field) -> $crate::Result<$name> {
                field.choice($name::ALL, $name::name)
            }
        }
    )+};
}

//! The flags that are also keys of a manifest. They are made from the keys' own tables, so the two
//! cannot differ.

use std::marker::PhantomData;

use clap::{Arg, ArgAction, ArgMatches, Command};
use tapesmith_source::{Form, Key, Schema, Table, Value, listed};

/// Which keys a command takes as flags.
pub trait FlagSet {
    /// The tables that they come from.
    const SCHEMAS: &[&Schema];
    /// The keys that the command gets in some other way.
    const OMITTED: &[&str];
}

/// The flags that were given, as a table to read settings from.
pub struct Flags<S> {
    pub table: Table,
    set: PhantomData<S>,
}

/// Each key once, with the heading of its section.
fn keys<S: FlagSet>() -> Vec<(&'static str, &'static Key)> {
    let mut keys: Vec<(&str, &Key)> = Vec::new();
    for section in S::SCHEMAS.iter().flat_map(|schema| schema.sections()) {
        for key in section.keys {
            if !S::OMITTED.contains(&key.name)
                && keys.iter().all(|(_, known)| known.name != key.name)
            {
                keys.push((section.title, key));
            }
        }
    }
    keys
}

fn flag(key: &'static Key) -> Arg {
    let mut help = key
        .only
        .map(|family| format!("{family}: "))
        .unwrap_or_default()
        + key.help;
    if let Form::Choice(choices) = key.form {
        help += &format!(
            " It is {}.",
            listed(choices().iter().map(|choice| choice.name))
        );
    }
    let arg = Arg::new(key.name).long(key.name.replace('_', "-"));
    let arg = match key.form {
        Form::Switch => arg.action(ArgAction::SetTrue),
        Form::List(item) => {
            help += " It may be repeated.";
            arg.action(ArgAction::Append).value_name(value_name(*item))
        }
        form => arg.value_name(value_name(form)),
    };
    if let Some(default) = key.default {
        help += &format!(" [default: {default}]");
    }
    arg.help(help)
}

fn value_name(form: Form) -> &'static str {
    match form {
        Form::Truth => "BOOL",
        Form::Number { .. } => "N",
        Form::Text(pattern) | Form::Words(pattern) => pattern,
        Form::Path => "PATH",
        Form::Either(forms) => value_name(forms[0]),
        _ => "NAME",
    }
}

impl<S: FlagSet> clap::Args for Flags<S> {
    fn augment_args(command: Command) -> Command {
        command.args(
            keys::<S>()
                .into_iter()
                .map(|(heading, key)| flag(key).help_heading(heading)),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S: FlagSet> clap::FromArgMatches for Flags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut table = Table::flags();
        for (_, key) in keys::<S>() {
            let value = match key.form {
                Form::Switch => matches.get_flag(key.name).then_some(Value::Bool(true)),
                Form::List(_) => matches
                    .get_many(key.name)
                    .map(|items| Value::List(items.cloned().map(Value::Text).collect())),
                _ => matches.get_one(key.name).cloned().map(Value::Text),
            };
            if let Some(value) = value {
                table = table.with_value(key.name, value);
            }
        }
        Ok(Flags {
            table,
            set: PhantomData,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

//! Settings from a manifest or from flags, read through one interface.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use toml::de::{DeTable, DeValue};

use crate::{Diagnostic, Error, File, Files, Place, Result, Setting, Value, listed, locate, nearest};

/// Limits on a TOML file, far above any real manifest: its bytes, and the keys of one table.
const MAX_SIZE: usize = 1 << 20;
const MAX_KEYS: usize = 4096;
/// How many unknown keys one error lists.
const MAX_REPORTED: usize = 20;

/// Keys and their values, in the order written. Each stage reads the keys that it knows; the table
/// remembers which were asked for, so [`Table::finish`] can report the rest. Clones share that memory.
#[derive(Clone, Debug, Default)]
pub struct Table {
    entries: Arc<Vec<Entry>>,
    asked: Arc<Mutex<BTreeSet<String>>>,
    place: Option<Place>,
    folder: PathBuf,
    is_flags: bool,
}

#[derive(Clone, Debug)]
struct Entry {
    key: String,
    value: Value,
    key_place: Option<Place>,
    value_place: Option<Place>,
}

impl Table {
    /// Parses TOML. Paths in it are relative to the file.
    pub fn parse(file: &Arc<File>) -> Result<Table> {
        file.check_is_text()?;
        if file.bytes().len() > MAX_SIZE {
            let message = format!("{} is over the limit of 1 MiB for a manifest", file.path().display());
            return Err(Diagnostic::error(message).help("keep data in files of its own").into());
        }
        let text = str::from_utf8(file.bytes()).map_err(|error| {
            let at = error.valid_up_to();
            Diagnostic::error("this is not UTF-8").at(file.place(at..at + 1)).help("save the file as UTF-8")
        })?;
        let document = DeTable::parse(text).map_err(|error| {
            let place = file.place(error.span().unwrap_or_default());
            let line = &file.bytes()[file.line_range(place.range.start)];
            let diagnostic = Diagnostic::error(error.message()).at(place);
            match line {
                _ if line.contains(&b'\\') => {
                    diagnostic.help("write paths with `/`, which works on Windows too")
                }
                _ if line.contains(&b'$') => {
                    diagnostic.help("write an address as 0x8000, or in quotes as \"$8000\"")
                }
                _ => diagnostic,
            }
        })?;
        Table::from_toml(file, document.get_ref(), file.place(0..0))
    }

    fn from_toml(file: &Arc<File>, table: &DeTable<'_>, place: Place) -> Result<Table> {
        if table.len() > MAX_KEYS {
            let message = format!("this table has {} keys, and the limit is {MAX_KEYS}", table.len());
            return Err(Diagnostic::error(message).at(place).into());
        }
        let mut entries = Vec::new();
        for (key, value) in table {
            let (key_place, value_place) = (file.place(key.span()), file.place(value.span()));
            let value = Table::value_from_toml(file, value.get_ref(), &value_place)?;
            let (key, key_place, value_place) =
                (key.get_ref().to_string(), Some(key_place), Some(value_place));
            entries.push(Entry { key, value, key_place, value_place });
        }
        entries.sort_by_key(|entry| entry.key_place.as_ref().map(|place| place.range.start));
        let folder = file.path().parent().unwrap_or(Path::new("")).to_owned();
        Ok(Table { entries: Arc::new(entries), place: Some(place), folder, ..Table::default() })
    }

    fn value_from_toml(file: &Arc<File>, value: &DeValue<'_>, place: &Place) -> Result<Value> {
        Ok(match value {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => Value::Integer(
                i64::from_str_radix(number.as_str(), number.radix())
                    .map_err(|_| Diagnostic::error("this number is too large").at(place.clone()))?,
            ),
            DeValue::Float(number) => Value::Text(number.as_str().to_owned()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Boolean(truth) => Value::Bool(*truth),
            DeValue::Array(items) => Value::List(
                items
                    .iter()
                    .map(|item| Table::value_from_toml(file, item.get_ref(), &file.place(item.span())))
                    .collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => Value::Table(Table::from_toml(file, table, place.clone())?),
        })
    }

    /// An empty table for command-line flags: messages spell its keys as `--key`.
    pub fn flags() -> Table {
        Table { is_flags: true, ..Table::default() }
    }

    /// A copy with `key` set to some text, or unchanged if `value` is `None`.
    pub fn with<T: ToString>(self, key: &str, value: Option<T>) -> Table {
        match value {
            Some(value) => self.with_value(key, Value::Text(value.to_string())),
            None => self,
        }
    }

    /// A copy with `key` set.
    pub fn with_value(mut self, key: &str, value: Value) -> Table {
        let (key_place, value_place) = (self.place_of(key), self.place_of(key));
        let entries = Arc::make_mut(&mut self.entries);
        entries.retain(|entry| entry.key != key);
        entries.push(Entry { key: key.to_owned(), value, key_place, value_place });
        self
    }

    /// A copy whose paths are relative to `folder`.
    pub fn in_folder(self, folder: impl Into<PathBuf>) -> Table {
        Table { folder: folder.into(), ..self }
    }

    /// The folder that its paths are relative to.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The value of `key`, if it is given.
    pub fn get<T: Setting>(&self, key: &str) -> Result<Option<T>> {
        let value = self.ask(key).map(T::from_value).transpose();
        value.map_err(|wanted| self.error(key, format!("`{}` must be {wanted}", self.name(key))).into())
    }

    /// The value of `key`, which must be given.
    pub fn require<T: Setting>(&self, key: &str) -> Result<T> {
        self.get(key)?.ok_or_else(|| self.error(key, format!("`{}` is missing", self.name(key))).into())
    }

    /// The one of `choices` that `key` names, in any letter case.
    pub fn choice<T: Clone>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(given) = self.get::<String>(key)? else { return Ok(None) };
        match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(given.trim())) {
            Some((_, choice)) => Ok(Some(choice.clone())),
            None => {
                Err(self.not_one_of(key, &given, &choices.iter().map(|(name, _)| *name).collect::<Vec<_>>()))
            }
        }
    }

    fn not_one_of(&self, key: &str, given: &str, names: &[&str]) -> Error {
        let message = format!("`{}` must be {}, not `{given}`", self.name(key), listed(names));
        self.error(key, message).suggest(given, names.iter().copied()).into()
    }

    /// The path that `key` names, if it is given.
    pub fn path(&self, key: &str) -> Result<Option<PathBuf>> {
        self.get::<String>(key)?.map(|name| self.resolve(key, &name)).transpose()
    }

    /// The paths that `key` names: none, one, or a list.
    pub fn paths(&self, key: &str) -> Result<Vec<PathBuf>> {
        self.get::<Vec<String>>(key)?.iter().flatten().map(|name| self.resolve(key, name)).collect()
    }

    /// Reads the file that `key`, which must be given, names.
    pub fn file(&self, key: &str, files: &Files) -> Result<Arc<File>> {
        let path = self.resolve(key, &self.require::<String>(key)?)?;
        files.read(path).map_err(|error| error.or_at(self.place_of(key)))
    }

    fn resolve(&self, key: &str, name: &str) -> Result<PathBuf> {
        if name.contains(char::is_control) {
            let error = self.error(key, "this path holds a control character");
            return Err(error
                .note("in quotes, `\\b` and `\\t` are escapes")
                .help("write paths with `/`")
                .into());
        }
        Ok(locate(&self.folder, name))
    }

    /// The table under `key`, or an empty one.
    pub fn table(&self, key: &str) -> Result<Table> {
        let empty = || Table { folder: self.folder.clone(), is_flags: self.is_flags, ..Table::default() };
        Ok(self.get(key)?.unwrap_or_else(empty))
    }

    /// The named tables under `key`, such as each `[sprites.NAME]`.
    pub fn tables(&self, key: &str) -> Result<Vec<(String, Table)>> {
        let outer = self.table(key)?;
        let named = outer.keys().map(|name| match outer.ask(name) {
            Some(Value::Table(table)) => Ok((name.to_owned(), table.clone())),
            _ => Err(outer
                .error(name, format!("`{name}` belongs in a table with a name"))
                .help(format!("start each entry with a heading such as [{key}.NAME]"))
                .into()),
        });
        named.collect()
    }

    /// The keys that are given, in the order written. This does not count as asking for them.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.key.as_str())
    }

    /// Whether `key` is given. This does not count as asking for it.
    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    /// Where the table starts.
    pub fn place(&self) -> Option<Place> {
        self.place.clone()
    }

    /// Where the value of `key` is, or else the table.
    pub fn place_of(&self, key: &str) -> Option<Place> {
        self.entry(key).and_then(|entry| entry.value_place.clone()).or_else(|| self.place())
    }

    /// An error at the value of `key`, or else at the table.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place_of(key))
    }

    /// `key` as this table's user writes it: `sprite_lines` or `--sprite-lines`.
    pub fn name(&self, key: &str) -> String {
        if self.is_flags { format!("--{}", key.replace('_', "-")) } else { key.to_owned() }
    }

    /// A setting as this table's user would write it: `ink = "light"` or `--ink light`.
    pub fn spell(&self, key: &str, value: &str) -> String {
        let bare = value == "true" || value == "false" || value.parse::<i64>().is_ok();
        match (self.is_flags, bare) {
            (true, _) if value == "true" => self.name(key),
            (true, _) if value.contains(['#', ' ', '$']) => format!("{} '{value}'", self.name(key)),
            (true, _) => format!("{} {value}", self.name(key)),
            (false, true) => format!("{key} = {value}"),
            (false, false) => format!("{key} = {value:?}"),
        }
    }

    /// Leaves `key` and all under it to another reader: [`Table::finish`] will not look at it.
    pub fn without(mut self, key: &str) -> Table {
        self.ask(key);
        Arc::make_mut(&mut self.entries).retain(|entry| entry.key != key);
        self
    }

    /// Refuses each key, here and in the tables inside, that nothing asked for.
    pub fn finish(&self) -> Result<()> {
        let unknown = |(table, entry, near): (&Table, &Entry, Option<String>)| {
            let message = match table.is_flags {
                true => format!("`{}` does not apply here", table.name(&entry.key)),
                false => format!("unknown key `{}`", entry.key),
            };
            let help = match near {
                Some(near) => format!("did you mean `{}`?", table.name(&near)),
                None => format!(
                    "what applies here is {}",
                    listed(table.asked().iter().map(|key| table.name(key)))
                ),
            };
            Diagnostic::error(message).at(entry.key_place.clone()).help(help)
        };
        let errors: Vec<_> = self.unasked().into_iter().take(MAX_REPORTED).map(unknown).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
    }

    /// Adds to `error` its likely cause: a key that is one slip away from one that was asked for in vain.
    /// Reading stops at its first error, before [`Table::finish`] can tell for sure.
    pub fn explain(&self, mut error: Error) -> Error {
        for (table, entry, near) in self.unasked().into_iter().take(MAX_REPORTED) {
            let range = |place: &Option<Place>| place.as_ref().map(|place| place.range.clone());
            let is_reported =
                error.diagnostics.iter().any(|old| range(&old.place) == range(&entry.key_place));
            let is_slip = |near: &String| strsim::osa_distance(&entry.key.to_lowercase(), near) <= 1;
            if let Some(near) =
                near.filter(|near| is_slip(near) && (!is_reported || entry.key_place.is_none()))
            {
                let warning = Diagnostic::warning(format!("`{}` may be misspelt", table.name(&entry.key)));
                let help = format!("did you mean `{}`?", table.name(&near));
                error.diagnostics.push(warning.at(entry.key_place.clone()).help(help));
            }
        }
        error
    }

    /// Each entry that nothing asked for, with its table and the nearest key that is wanted there.
    fn unasked(&self) -> Vec<(&Table, &Entry, Option<String>)> {
        let asked = self.asked().clone();
        let wanted: Vec<_> = asked.iter().map(String::as_str).filter(|key| !self.has(key)).collect();
        let mut unasked = Vec::new();
        for entry in self.entries.iter() {
            let values = match &entry.value {
                _ if !asked.contains(&entry.key) => {
                    unasked.push((
                        self,
                        entry,
                        nearest(&entry.key, wanted.iter().copied()).map(String::from),
                    ));
                    continue;
                }
                Value::List(items) => &items[..],
                one => std::slice::from_ref(one),
            };
            for value in values {
                if let Value::Table(table) = value {
                    unasked.extend(table.unasked());
                }
            }
        }
        unasked
    }

    fn ask(&self, key: &str) -> Option<&Value> {
        self.asked().insert(key.to_owned());
        self.entry(key).map(|entry| &entry.value)
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    fn asked(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

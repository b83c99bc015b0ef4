//! The keys of a `[[test]]`, or of one of its `then` tables.

use std::path::PathBuf;

use tapesmith_emulator::{Bench, Keys};
use tapesmith_source::{Result, Table, Value};

use super::condition::Condition;
use super::{KeyScript, MAX_FRAMES};

/// What ends a step's run early.
pub enum Until {
    Label(String),
    Memory(Vec<Condition>),
}

/// A limit on the cycles of a routine's longest call, or with no routine, of a frame's work.
pub struct Budget {
    pub routine: Option<String>,
    pub cycles: u64,
    pub table: Table,
    pub key: String,
}

pub struct Step {
    pub table: Table,
    pub contention: Option<bool>,
    pub set: Vec<Condition>,
    pub hold: Keys,
    pub keys: KeyScript,
    pub frames: Option<u64>,
    pub until: Option<Until>,
    pub always: Vec<Condition>,
    pub call: Option<String>,
    pub registers: Vec<Condition>,
    pub cycles: Option<u64>,
    /// On memory and on registers, at the end.
    pub expected: Vec<Condition>,
    pub budgets: Vec<Budget>,
    pub screen: Option<PathBuf>,
    pub show: Vec<String>,
}

impl Step {
    pub fn read(table: &Table, bench: &Bench) -> Result<Step> {
        Step::read_keys(table, bench).map_err(|error| table.explain(error))
    }

    fn read_keys(table: &Table, bench: &Bench) -> Result<Step> {
        let target = bench.target();
        let memory = |key: &str| Condition::on_memory(&table.table(key)?, bench);
        let registers = |key: &str| Condition::on_registers(&table.table(key)?, bench);
        let label = |key: &str, name: String| {
            bench.address(&name).map(|_| name).map_err(|error| error.or_at(table.place_of(key)))
        };
        let hold = table.get::<Vec<String>>("hold")?.filter(|names| !names.is_empty());
        let hold = hold.map(|names| Keys::parse(target, &names.join("+"))).transpose();
        let step = Step {
            table: table.clone(),
            contention: table.get("contention")?,
            set: memory("set")?,
            hold: hold.map_err(|error| error.or_at(table.place_of("hold")))?.unwrap_or_default(),
            keys: KeyScript::read(table, "keys", target)?,
            frames: table.get("frames")?,
            until: match table.get("until")? {
                Some(Value::Table(_)) => Some(Until::Memory(memory("until")?)),
                Some(_) => Some(Until::Label(label("until", table.require("until")?)?)),
                None => None,
            },
            always: memory("always")?,
            call: table.get("call")?.map(|name| label("call", name)).transpose()?,
            registers: registers("registers")?,
            cycles: table.get("cycles")?,
            expected: memory("memory")?.into_iter().chain(registers("returns")?).collect(),
            budgets: budgets("", &table.table("budget")?, bench)?,
            screen: table.path("screen")?,
            show: table
                .get::<Vec<String>>("show")?
                .unwrap_or_default()
                .into_iter()
                .map(|name| label("show", name))
                .collect::<Result<_>>()?,
        };
        step.set.iter().chain(&step.registers).try_for_each(|value| value.exact().map(drop))?;
        step.check_sense()?;
        Ok(step)
    }

    /// Refuses keys that would do nothing, so that no test passes without testing.
    fn check_sense(&self) -> Result<()> {
        let table = &self.table;
        let runs = self.frames.is_some() || self.until.is_some() || self.keys.frames() > 0;
        let error = match self.frames {
            Some(frames) if frames > MAX_FRAMES => {
                table.error("frames", format!("{frames} frames is over the limit of {MAX_FRAMES}"))
            }
            Some(frames) if frames < self.keys.frames() && self.until.is_none() => {
                let message =
                    format!("the keys last {} frames, and the run only {frames}", self.keys.frames());
                table
                    .error("frames", message)
                    .help("leave `frames` out, and the run lasts as long as the keys")
            }
            _ if self.call.is_none() && table.has("cycles") => table
                .error("cycles", "`cycles` is the budget of a `call`, and there is none")
                .help("for a frame or a routine in a run, write `budget = { frame = N, routine_name = N }`"),
            _ if self.call.is_none() && table.has("registers") => table
                .error("registers", "`registers` are given to a `call`, and there is none")
                .help("to check registers, write `returns`"),
            _ if !runs && table.has("always") => table
                .error("always", "`always` is checked in each frame, and none is run")
                .help("add `frames` or `until`"),
            _ if !runs && self.call.is_none() && table.has("hold") => table
                .error("hold", "`hold` lasts for one run, and there is none")
                .help("add `frames` or `until`"),
            _ if self.screen.as_ref().is_some_and(|path| {
                !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
            }) =>
            {
                table.error("screen", "a reference picture must be a .png file")
            }
            _ => return Ok(()),
        };
        Err(error.into())
    }
}

fn budgets(prefix: &str, table: &Table, bench: &Bench) -> Result<Vec<Budget>> {
    let mut all = Vec::new();
    for key in table.keys() {
        let name = format!("{prefix}{key}");
        if let Value::Table(inner) = table.require(key)? {
            all.extend(budgets(&format!("{name}."), &inner, bench)?);
            continue;
        }
        let routine = Some(name).filter(|name| name != "frame");
        if let Some(routine) = &routine {
            bench.address(routine).map_err(|error| error.or_at(table.place_of(key)))?;
        }
        all.push(Budget { routine, cycles: table.require(key)?, table: table.clone(), key: key.into() });
    }
    Ok(all)
}

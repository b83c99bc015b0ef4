//! A Lua state that reaches nothing but the assembler, with limits on its time and memory.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Error, Function, HookTriggers, Lua, LuaOptions, Result, StdLib, Table, Value, VmState};

use super::api::CALLS;

/// The instructions that the scripts of one pass may run.
pub(super) const MAX_INSTRUCTIONS: u64 = 200_000_000;
pub(super) const MAX_MEMORY: usize = 256 << 20;
/// How many instructions run between two looks at the limit.
const STRIDE: u32 = 10_000;

/// Makes the function that hands one call to whichever host is the innermost.
const FORWARD: &str = "local host, index = ... return function(...) return host[1](index, ...) end";
/// Compiled code is not checked, and a finaliser runs where the limit on time cannot stop it.
const RESTRICT: &str =
    "local load, setmetatable, rawget, type, error = load, setmetatable, rawget, type, error
    _G.load = function(text, name, _, ...) return load(text, name, 't', ...) end
    _G.setmetatable = function(of, meta)
        if type(meta) == 'table' and rawget(meta, '__gc') then error('__gc is not supported', 2) end
        return setmetatable(of, meta)
    end";
/// These run a file in Lua, since the host can serve only one call at a time.
const LOADERS: &str = "local loadfile, assert, loaded = loadfile, assert, {}
    _G.dofile = function(name) return assert(loadfile(name))() end
    _G.require = function(name)
        loaded[name] = loaded[name] or rawget(_G, name) or dofile(name:gsub('%.', '/') .. '.lua') or true
        return loaded[name]
    end";

pub(super) struct Sandbox {
    pub lua: Lua,
    /// Its one item is the function that carries out [`CALLS`].
    pub host: Table,
    instructions: Rc<Cell<u64>>,
    /// The globals that were read while they had no value.
    missed: Table,
    watcher: Table,
    /// The line that `io.write` has begun.
    pub line: RefCell<Vec<u8>>,
}

impl Sandbox {
    pub fn new() -> Result<Sandbox> {
        let libraries =
            StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.set_memory_limit(MAX_MEMORY)?;
        lua.load(RESTRICT).exec()?;
        let sandbox = Sandbox {
            host: lua.create_table()?,
            instructions: Rc::default(),
            missed: lua.create_table()?,
            watcher: lua.create_table()?,
            line: RefCell::default(),
            lua,
        };
        sandbox.add_calls()?;
        sandbox.lua.load(LOADERS).exec()?;
        sandbox.watch_globals()?;
        sandbox.limit_time()?;
        sandbox.begin_pass(true);
        Ok(sandbox)
    }

    fn add_calls(&self) -> Result<()> {
        let lua = &self.lua;
        let forward = lua.load(FORWARD).into_function()?;
        for (index, (path, _)) in CALLS.iter().enumerate() {
            let mut table = lua.globals();
            let (tables, name) = path.rsplit_once('.').unwrap_or(("", path));
            for part in tables.split_terminator('.') {
                if !table.contains_key(part)? {
                    table.raw_set(part, lua.create_table()?)?;
                }
                table = table.raw_get(part)?;
            }
            table.raw_set(name, forward.call::<Function>((&self.host, index))?)?;
        }
        // Its `__index` and `__newindex` give the fields that change, such as `current_address`.
        let sj: Table = lua.globals().raw_get("sj")?;
        sj.set_metatable(Some(sj.clone()))
    }

    fn watch_globals(&self) -> Result<()> {
        let missed = self.missed.clone();
        let note = move |_: &Lua, (_, name): (Value, Value)| missed.raw_set(name, true);
        self.watcher
            .raw_set("__index", self.lua.create_function(note)?)?;
        self.lua.globals().set_metatable(Some(self.watcher.clone()))
    }

    fn limit_time(&self) -> Result<()> {
        let instructions = Rc::clone(&self.instructions);
        let every = |count| HookTriggers::new().every_nth_instruction(count);
        self.lua
            .set_global_hook(every(STRIDE), move |lua, running| {
                instructions.set(instructions.get() + u64::from(STRIDE));
                if instructions.get() <= MAX_INSTRUCTIONS {
                    return Ok(VmState::Continue);
                }
                // From now on every instruction fails, so that `pcall` cannot keep a loop going.
                let script = running.source().short_src.unwrap_or_default();
                let place = format!("{script}:{}:", running.current_line().unwrap_or(1));
                let stop = move || Err(Error::runtime(&place));
                let result = stop();
                lua.set_hook(every(1), move |_, _| stop())?;
                result
            })
    }

    /// With `starts_afresh`, random numbers are the same as in the first pass.
    pub fn begin_pass(&self, starts_afresh: bool) {
        self.instructions.set(0);
        if starts_afresh {
            // It fails only if a script has taken the function away.
            _ = self.lua.load("math.randomseed(1)").exec();
        }
    }

    /// Counts work that a script had the host do.
    pub fn spend(&self, instructions: u64) {
        self.instructions
            .set(self.instructions.get() + instructions);
    }

    pub fn is_out_of_time(&self) -> bool {
        self.instructions.get() > MAX_INSTRUCTIONS
    }

    /// Whether an earlier pass would have given a value to a global that a script found empty.
    pub fn was_read_before_set(&self) -> bool {
        let globals = self.lua.globals();
        let is_set = |name: Value| {
            globals
                .raw_get(name)
                .is_ok_and(|value: Value| !value.is_nil())
        };
        let mut names = self.missed.pairs::<Value, bool>().flatten();
        globals.metatable().as_ref() != Some(&self.watcher) || names.any(|(name, _)| is_set(name))
    }
}

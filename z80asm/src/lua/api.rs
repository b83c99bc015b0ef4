//! The functions that scripts call: sjasmplus's `sj` and `zx`, and what stands in for Lua's own.

use mlua::{Error, FromLuaMulti, IntoLua, IntoLuaMulti, Lua, LuaString, MultiValue, Result, Value};
use tapesmith_asm_core::engine::{Cursor, Site, SymbolKind, Warning, lossy};
use tapesmith_source::Diagnostic;

use super::Said;
use super::host::Host;
use crate::keywords::Directive;
use crate::substitute::Define;

/// What `os.time` gives: the Spectrum's launch, as for `__DATE__`.
const FIXED_TIME: i64 = 388_368_000;

/// The pages that sjasmplus gives with no device, and for an address that is none.
const NO_PAGE: i32 = 0x7F00;
const OUTSIDE_MEMORY: i32 = 0x7F80;

type Call = fn(&mut Host, &Lua, MultiValue) -> Result<MultiValue>;

/// Gives a method its arguments as the types that it takes.
macro_rules! call {
    ($method:ident) => {
        |host, lua, arguments| {
            let arguments = FromLuaMulti::from_lua_multi(arguments, lua)?;
            host.$method(arguments)?.into_lua_multi(lua)
        }
    };
}

/// Each function, by its name in Lua.
pub(super) const CALLS: &[(&str, Call)] = &[
    ("_c", call!(calculate)),
    ("_pc", call!(parse_code)),
    ("_pl", call!(parse_line)),
    ("sj.calc", call!(calculate)),
    ("sj.parse_code", call!(parse_code)),
    ("sj.parse_line", call!(parse_line)),
    ("sj.__index", call!(field)),
    ("sj.__newindex", call!(set_field)),
    ("sj.add_byte", call!(add_byte)),
    ("sj.add_word", call!(add_word)),
    ("sj.get_byte", call!(get_byte)),
    ("sj.get_word", call!(get_word)),
    ("sj.get_define", call!(get_define)),
    ("sj.insert_define", call!(insert_define)),
    ("sj.get_label", call!(get_label)),
    ("sj.insert_label", call!(insert_label)),
    ("sj.get_modules", call!(get_modules)),
    ("sj.get_device", call!(get_device)),
    ("sj.set_device", call!(set_device)),
    ("sj.set_page", call!(set_page)),
    ("sj.set_slot", call!(set_slot)),
    ("sj.get_page_at", call!(get_page_at)),
    ("sj.error", call!(error)),
    ("sj.warning", call!(warning)),
    ("sj.exit", call!(exit)),
    ("sj.file_exists", call!(file_exists)),
    ("sj.shellexec", call!(command)),
    ("zx.trdimage_create", call!(create_disk)),
    ("zx.trdimage_add_file", call!(add_to_disk)),
    ("zx.save_snapshot_sna", call!(save_snapshot)),
    ("print", call!(print)),
    ("loadfile", call!(load_file)),
    ("io.open", call!(open)),
    ("io.lines", call!(lines)),
    ("io.close", call!(close)),
    ("io.write", call!(write)),
    ("io.flush", |_, _, _| Ok(MultiValue::new())),
    ("io.stdout.write", call!(write_to_stream)),
    ("io.stderr.write", call!(write_to_stream)),
    ("io.popen", call!(command)),
    ("os.execute", call!(command)),
    ("os.exit", call!(exit)),
    ("os.getenv", |_, lua, _| Value::Nil.into_lua_multi(lua)),
    ("os.clock", |_, lua, _| 0.0.into_lua_multi(lua)),
    ("os.time", |_, lua, _| FIXED_TIME.into_lua_multi(lua)),
    ("os.date", call!(date)),
];

impl Host<'_, '_, '_> {
    /// The value of an expression. While it hangs on a later name, that is 0.
    fn value_of(&mut self, text: &[u8]) -> i32 {
        self.begin_statement();
        let mut buffer = Vec::new();
        let text = self.front.substitute(self.asm, text, &mut buffer);
        let value = text.and_then(|text| self.asm.number(&mut Cursor::new(text)));
        value.unwrap_or(0)
    }

    fn calculate(&mut self, text: Option<LuaString>) -> Result<i32> {
        let text = text.filter(|text| !text.as_bytes().trim_ascii().is_empty());
        Ok(text.map_or(0, |text| self.value_of(&text.as_bytes())))
    }

    fn parse(&mut self, text: Option<LuaString>, starts_line: bool) -> Result<()> {
        if let Some(text) = text {
            self.begin_statement();
            self.asm
                .assemble_now(self.front, &text.as_bytes(), starts_line);
        }
        Ok(())
    }

    fn parse_code(&mut self, text: Option<LuaString>) -> Result<()> {
        self.parse(text, false)
    }

    fn parse_line(&mut self, text: Option<LuaString>) -> Result<()> {
        self.parse(text, true)
    }

    /// Carries out a directive, and tells whether it could.
    fn directive(&mut self, directive: Directive, operands: &[u8]) -> Result<bool> {
        self.begin_statement();
        let cursor = &mut Cursor::new(operands);
        let result = self.front.directive(self.asm, directive, b"this", cursor);
        self.asm.end_statement();
        Ok(result.is_ok())
    }

    fn field(&mut self, (_, name): (Value, String)) -> Result<Option<i64>> {
        Ok(match name.as_str() {
            "current_address" => Some(self.asm.address().into()),
            "error_count" => Some(self.asm.problem_counts().0 as i64),
            "warning_count" => Some(self.asm.problem_counts().1 as i64),
            "pass" => Some(self.pass().into()),
            _ => None,
        })
    }

    fn set_field(&mut self, (_, name, address): (Value, String, i64)) -> Result<bool> {
        if name != "current_address" {
            return Err(Error::runtime(format!("sj.{name} cannot be set")));
        }
        self.directive(Directive::Org, address.to_string().as_bytes())
    }

    fn add_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        if self.asm.make_room(bytes.len()).is_ok() {
            self.asm.emit_bytes(bytes);
        }
        Ok(())
    }

    fn add_byte(&mut self, byte: i64) -> Result<()> {
        self.add_bytes(&[byte as u8])
    }

    fn add_word(&mut self, word: i64) -> Result<()> {
        self.add_bytes(&(word as u16).to_le_bytes())
    }

    fn get_byte(&mut self, address: i64) -> Result<i32> {
        Ok(self.value_of(format!("{{b {address}}}").as_bytes()))
    }

    fn get_word(&mut self, address: i64) -> Result<i32> {
        Ok(self.value_of(format!("{{{address}}}").as_bytes()))
    }

    fn get_define(
        &mut self,
        (name, or_argument): (Option<LuaString>, bool),
    ) -> Result<Option<LuaString>> {
        let name = name
            .map(|name| name.as_bytes().to_vec())
            .unwrap_or_default();
        let argument = self.asm.argument(&name, true).filter(|_| or_argument);
        let text = argument.or(match self.front.defines.get(&name) {
            Some(Define::Text(text)) => Some(text),
            _ => None,
        });
        let text = text.map(<[u8]>::to_vec).or_else(|| self.built_in(&name));
        text.map(|text| self.sandbox.lua.create_string(text))
            .transpose()
    }

    /// The text of a name that sjasmplus defines itself.
    fn built_in(&mut self, name: &[u8]) -> Option<Vec<u8>> {
        self.begin_statement();
        let file_name = |site| {
            let file = self.asm.place_of(site, b"").file;
            Some(file.path().file_name()?.as_encoded_bytes().to_vec())
        };
        let mut texts = self.asm.syntax.texts.iter();
        let text = match name {
            b"__BASE_FILE__" => return file_name(Site::default()),
            b"__FILE__" => return file_name(self.asm.site()),
            b"__PASS__" => self.pass().to_string(),
            _ => match texts.find(|(known, _)| known.as_bytes() == name) {
                Some((_, text)) => format!("\"{text}\""),
                None => self.asm.built_in(name)?.to_string(),
            },
        };
        Some(text.into())
    }

    fn pass(&mut self) -> u8 {
        _ = self.front.count_passes(self.asm);
        self.scripts.pass()
    }

    /// The bytes of some text, if it can be a label's name.
    fn name(&self, text: Option<LuaString>) -> Option<Vec<u8>> {
        let name = text?.as_bytes().trim_ascii().to_vec();
        let syntax = self.asm.syntax;
        let is_name = syntax.name_start.has(*name.first()?)
            && name.iter().all(|&byte| syntax.name.has(byte))
            && name.iter().any(|byte| !b".@".contains(byte));
        is_name.then_some(name)
    }

    /// Tells whether the name is new.
    fn insert_define(
        &mut self,
        (name, text): (Option<LuaString>, Option<LuaString>),
    ) -> Result<bool> {
        let Some(name) = self.name(name) else {
            return Ok(false);
        };
        let text = text
            .map(|text| text.as_bytes().to_vec())
            .unwrap_or_default();
        self.sandbox.spend((name.len() + text.len()) as u64 + 100);
        Ok(self
            .front
            .defines
            .insert(&name, Define::Text(text))
            .is_none())
    }

    fn get_label(&mut self, name: Option<LuaString>) -> Result<i32> {
        let Some(name) = self.name(name) else {
            return Ok(-1);
        };
        self.begin_statement();
        let value = self.asm.reference(&name);
        Ok(self.asm.now(value).unwrap_or(0))
    }

    /// Tells whether the name is new.
    fn insert_label(&mut self, (name, value): (Option<LuaString>, i64)) -> Result<bool> {
        // After `!`, later local labels do not belong to it.
        let bytes = name
            .as_ref()
            .map(|name| name.as_bytes().to_vec())
            .unwrap_or_default();
        let aside = bytes
            .strip_prefix(b"!")
            .map(|rest| self.sandbox.lua.create_string(rest));
        let is_aside = aside.is_some();
        let Some(name) = self.name(aside.transpose()?.or(name)) else {
            return Ok(false);
        };
        self.begin_statement();
        let id = if is_aside {
            self.asm.own_symbol(&name)
        } else {
            self.asm.declare(&name)
        };
        let is_new = !self.asm.has_value(id);
        if is_new {
            self.asm
                .define(id, SymbolKind::Constant, (value as i32).into());
        }
        self.asm.end_statement();
        Ok(is_new)
    }

    fn get_modules(&mut self, (): ()) -> Result<String> {
        Ok(lossy(self.asm.module()).trim_end_matches('.').into())
    }

    fn get_device(&mut self, (): ()) -> Result<String> {
        let device = self.front.devices.current();
        Ok(device.map_or("NONE", |device| &device.name).into())
    }

    fn set_device(&mut self, (name, ramtop): (Option<String>, Option<i64>)) -> Result<bool> {
        let operands = format!(
            "{},{}",
            name.as_deref().unwrap_or("NONE"),
            ramtop.unwrap_or(0)
        );
        self.directive(Directive::Device, operands.as_bytes())
    }

    fn set_page(&mut self, page: i64) -> Result<bool> {
        self.directive(Directive::Page, page.to_string().as_bytes())
    }

    fn set_slot(&mut self, slot: i64) -> Result<bool> {
        self.directive(Directive::Slot, slot.to_string().as_bytes())
    }

    fn get_page_at(&mut self, address: Option<i32>) -> Result<i32> {
        let address = address.unwrap_or(self.asm.address());
        let Some(paging) = self.asm.paging() else {
            return Ok(NO_PAGE);
        };
        let is_in_memory = (0..=0xFFFF).contains(&address);
        Ok(if is_in_memory {
            paging.slots[paging.slot(address)].0.into()
        } else {
            OUTSIDE_MEMORY
        })
    }

    fn problem(
        &mut self,
        kind: fn(String) -> Diagnostic,
        parts: [Option<LuaString>; 2],
    ) -> Result<()> {
        self.begin_statement();
        let parts = parts.iter().flatten().map(LuaString::to_string_lossy);
        let message = parts.collect::<Vec<_>>().join(": ");
        self.say(Said::Problem(kind(message)));
        Ok(())
    }

    fn error(&mut self, (message, value): (Option<LuaString>, Option<LuaString>)) -> Result<()> {
        self.problem(Diagnostic::error, [message, value])
    }

    fn warning(&mut self, (message, value): (Option<LuaString>, Option<LuaString>)) -> Result<()> {
        self.problem(Diagnostic::warning, [message, value])
    }

    /// With success, the source ends here. Anything else is an error.
    fn exit(&mut self, status: Value) -> Result<()> {
        self.begin_statement();
        if !matches!(status, Value::Integer(0) | Value::Boolean(true)) {
            let problem = Diagnostic::error("Lua has ended the assembly");
            self.say(Said::Problem(problem));
        }
        self.asm.stop();
        Ok(())
    }

    fn command(&mut self, (): ()) -> Result<()> {
        self.begin_statement();
        let problem = Diagnostic::warning("this is skipped, as source never runs a command");
        self.asm.warn(Warning::COMMAND, problem);
        Ok(())
    }

    fn date(&mut self, format: Option<String>) -> Result<Value> {
        self.begin_statement();
        let problem =
            Diagnostic::warning("the date is always the same, so that a build can be repeated");
        self.asm.warn(Warning::DATE, problem);
        let mut text = format.unwrap_or("%c".into());
        let fields = [
            ("%c", "%x %X"),
            ("%x", "%m/%d/%y"),
            ("%X", "%H:%M:%S"),
            ("%Y", "1982"),
            ("%y", "82"),
            ("%m", "04"),
            ("%d", "23"),
            ("%H", "00"),
            ("%M", "00"),
            ("%S", "00"),
        ];
        for (field, value) in fields {
            text = text.replace(field, value);
        }
        text.trim_start_matches('!').into_lua(&self.sandbox.lua)
    }

    fn create_disk(&mut self, (path, label): (LuaString, Option<LuaString>)) -> Result<bool> {
        let names = quoted([Some(path), label].iter().flatten())?;
        self.directive(Directive::EmptyDisk, &names.join(&b','))
    }

    fn add_to_disk(
        &mut self,
        (path, name, start, length, line, replaces): (
            LuaString,
            LuaString,
            i64,
            i64,
            Option<i64>,
            bool,
        ),
    ) -> Result<bool> {
        let between: &[u8] = if replaces { b",|" } else { b"," };
        let mut operands = quoted([&path, &name])?.join(between);
        operands.extend(format!(",{start},{length},{}", line.unwrap_or(-1)).bytes());
        self.directive(Directive::SaveDisk, &operands)
    }

    fn save_snapshot(&mut self, (path, start): (LuaString, i64)) -> Result<bool> {
        let mut operands = quoted([&path])?.concat();
        operands.extend(format!(",{start}").bytes());
        self.directive(Directive::SaveSnapshot, &operands)
    }

    fn print(&mut self, values: MultiValue) -> Result<()> {
        let texts: Vec<_> = values.iter().map(Value::to_string).collect::<Result<_>>()?;
        self.show((texts.join("\t") + "\n").as_bytes());
        Ok(())
    }

    fn write(&mut self, texts: mlua::Variadic<LuaString>) -> Result<()> {
        texts.iter().for_each(|text| self.show(&text.as_bytes()));
        Ok(())
    }

    fn write_to_stream(&mut self, (_, texts): (Value, mlua::Variadic<LuaString>)) -> Result<()> {
        self.write(texts)
    }

    /// Adds text to what is printed, a line at a time.
    fn show(&mut self, text: &[u8]) {
        self.sandbox.spend(16 * text.len() as u64);
        for part in text.split_inclusive(|&byte| byte == b'\n') {
            self.sandbox.line.borrow_mut().extend(part);
            if part.ends_with(b"\n") {
                let line = self.sandbox.line.take();
                self.say(Said::Line(lossy(&line[..line.len() - 1]).into()));
            }
        }
    }
}

/// Names as a directive takes them.
fn quoted<'t>(names: impl IntoIterator<Item = &'t LuaString>) -> Result<Vec<Vec<u8>>> {
    let quote = |name: &LuaString| {
        let name = name.as_bytes();
        if name.contains(&b'"') {
            return Err(Error::runtime("a file's name cannot hold a double quote"));
        }
        Ok([b"\"", &name[..], b"\""].concat())
    };
    names.into_iter().map(quote).collect()
}

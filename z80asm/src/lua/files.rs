//! Lua's files. They are read as included files are, and written as saved ones are.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{
    AnyUserData, Error, Function, IntoLuaMulti, Lua, LuaString, MultiValue, Result, UserData,
    UserDataMethods, Value, Variadic,
};
use tapesmith_asm_core::engine::{Assembler, Site, lossy};
use tapesmith_source::File;

use super::host::Host;
use crate::keywords::Directive;
use crate::saves::{Request, output_path};

/// The most that all the files which scripts write may hold.
const MAX_WRITTEN: usize = 64 << 20;
/// What opening a file counts as, in instructions.
const COST_OF_OPENING: u64 = 10_000;

type Shared = Rc<RefCell<Vec<u8>>>;

/// The files that scripts have written, each with the line that opened it.
#[derive(Default)]
pub(super) struct Written {
    files: RefCell<BTreeMap<PathBuf, (Site, Shared)>>,
    total: Cell<usize>,
}

impl Written {
    pub fn clear(&self) {
        self.files.take();
        self.total.take();
    }

    pub fn requests(&self, asm: &Assembler) -> Vec<Request> {
        let request = |(path, (site, bytes)): (&PathBuf, &(Site, Shared))| Request {
            directive: Directive::Lua,
            site: *site,
            count: asm.emitted().len(),
            path: path.clone(),
            form: String::new(),
            name: bytes.borrow().clone(),
            values: Vec::new(),
            paging: None,
            ramtop: None,
        };
        self.files.borrow().iter().map(request).collect()
    }
}

enum Contents {
    Input(Arc<File>),
    Output(Shared),
    Closed,
}

/// An open file.
struct Handle {
    contents: Contents,
    position: usize,
    is_binary: bool,
    /// If it may be written, what counts the bytes.
    written: Option<Rc<Written>>,
}

impl Host<'_, '_, '_> {
    fn handle(&mut self, name: &LuaString, mode: &str) -> std::result::Result<Handle, String> {
        self.begin_statement();
        self.sandbox.spend(COST_OF_OPENING);
        let written = &self.scripts.written;
        let mut files = written.files.borrow_mut();
        let path = output_path(&name.as_bytes())?;
        let own = files.get(&path).map(|(_, bytes)| Rc::clone(bytes));
        let is_binary = mode.contains('b');
        let mut handle = Handle {
            contents: Contents::Closed,
            position: 0,
            is_binary,
            written: None,
        };
        if mode.trim_end_matches('b') == "r" {
            handle.contents = match own {
                Some(bytes) => Contents::Output(bytes),
                None => {
                    let file = self.input(name)?;
                    handle.position = if is_binary { 0 } else { file.text_start() };
                    Contents::Input(file)
                }
            };
            return Ok(handle);
        }
        let earlier = || own.or_else(|| Some(Rc::new(self.asm.saved_before(&path)?.into())));
        let bytes = match mode.chars().next() {
            Some('w') => Shared::default(),
            Some('a') => earlier().unwrap_or_default(),
            Some('r') => earlier().ok_or(format!("cannot find {}", path.display()))?,
            _ => return Err(format!("`{mode}` is no mode for a file")),
        };
        handle.position = if mode.starts_with('a') {
            bytes.borrow().len()
        } else {
            0
        };
        files.insert(path, (self.asm.site().alone(), Rc::clone(&bytes)));
        handle.contents = Contents::Output(bytes);
        handle.written = Some(Rc::clone(written));
        Ok(handle)
    }

    fn input(&mut self, name: &LuaString) -> std::result::Result<Arc<File>, String> {
        let found = self.asm.find_file(name.as_bytes().to_vec(), false);
        found.map_err(|mut error| error.diagnostics.remove(0).message)
    }

    /// As in Lua, a failure gives `nil` and a message.
    pub(super) fn open(&mut self, (name, mode): (LuaString, Option<String>)) -> Result<MultiValue> {
        let handle = self.handle(&name, mode.as_deref().unwrap_or("r"));
        handle.into_lua_multi(&self.sandbox.lua)
    }

    pub(super) fn lines(&mut self, (name, formats): (LuaString, MultiValue)) -> Result<Function> {
        let lua = &self.sandbox.lua;
        let handle = self.handle(&name, "r").map_err(Error::runtime)?;
        reader(lua, lua.create_userdata(handle)?, formats)
    }

    pub(super) fn close(&mut self, handle: AnyUserData) -> Result<bool> {
        handle.borrow_mut::<Handle>()?.close()
    }

    pub(super) fn file_exists(&mut self, name: Option<LuaString>) -> Result<bool> {
        Ok(name.is_some_and(|name| self.handle(&name, "r").is_ok()))
    }

    pub(super) fn load_file(&mut self, name: LuaString) -> Result<MultiValue> {
        self.begin_statement();
        let function = match self.input(&name) {
            Ok(file) => {
                let script = self.asm.script_file(&file);
                Ok(self.compile(script.map_err(|_| Error::runtime("this file is not text"))?)?)
            }
            Err(message) => Err(message),
        };
        function.into_lua_multi(&self.sandbox.lua)
    }
}

/// The function that a `for` calls for each line.
fn reader(lua: &Lua, handle: AnyUserData, formats: MultiValue) -> Result<Function> {
    lua.create_function(move |lua, ()| handle.borrow_mut::<Handle>()?.read(lua, &formats))
}

impl Handle {
    fn with_bytes<T>(&self, work: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        match &self.contents {
            Contents::Input(file) => work(file.bytes()),
            Contents::Output(bytes) => work(&bytes.borrow()),
            Contents::Closed => Err(Error::runtime("the file is closed")),
        }
    }

    fn read(&mut self, lua: &Lua, formats: &MultiValue) -> Result<MultiValue> {
        let mut results = MultiValue::new();
        for format in formats
            .iter()
            .chain(formats.is_empty().then_some(&Value::Nil))
        {
            let (value, used) = self.with_bytes(|bytes| {
                self.item(lua, bytes.get(self.position..).unwrap_or_default(), format)
            })?;
            self.position += used;
            results.push_back(value);
        }
        Ok(results)
    }

    /// What one format reads from the rest of the file, and how many bytes that takes.
    fn item(&self, lua: &Lua, rest: &[u8], format: &Value) -> Result<(Value, usize)> {
        let text = |bytes: &[u8], used| Ok((Value::String(lua.create_string(bytes)?), used));
        let letter = match format {
            Value::Nil => Some(b'l'),
            Value::String(text) => text.as_bytes().iter().copied().find(|&byte| byte != b'*'),
            _ => None,
        };
        let line = || {
            rest.split_inclusive(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default()
        };
        match letter {
            Some(b'a') => text(rest, rest.len()),
            _ if rest.is_empty() => Ok((Value::Nil, 0)),
            Some(b'L') => text(line(), line().len()),
            Some(b'l') => {
                let bare = line().strip_suffix(b"\n").unwrap_or(line());
                // A text file gives the same lines whichever system saved it.
                let from_windows = bare.strip_suffix(b"\r").filter(|_| !self.is_binary);
                text(from_windows.unwrap_or(bare), line().len())
            }
            Some(b'n') => {
                let start = rest.len() - rest.trim_ascii_start().len();
                let is_digit = |byte: &&u8| byte.is_ascii_hexdigit() || b"+-.xX".contains(byte);
                let end = start + rest[start..].iter().take_while(is_digit).count();
                let to_number: Function = lua.globals().get("tonumber")?;
                Ok((to_number.call(lossy(&rest[start..end]))?, end))
            }
            _ => {
                let count = lua.unpack::<usize>(format.clone())?.min(rest.len());
                text(&rest[..count], count)
            }
        }
    }

    fn write(&mut self, text: &[u8]) -> Result<()> {
        let (Contents::Output(bytes), Some(written)) = (&self.contents, &self.written) else {
            return Err(Error::runtime("the file is not open for writing"));
        };
        let mut bytes = bytes.borrow_mut();
        let end = self.position.saturating_add(text.len());
        let growth = end.saturating_sub(bytes.len());
        written
            .total
            .set(written.total.get().saturating_add(growth));
        if written.total.get() > MAX_WRITTEN {
            let limit = MAX_WRITTEN >> 20;
            return Err(Error::runtime(format!(
                "the files would hold more than {limit} MiB"
            )));
        }
        let size = bytes.len() + growth;
        bytes.resize(size, 0);
        bytes[self.position..end].copy_from_slice(text);
        self.position = end;
        Ok(())
    }

    fn seek(&mut self, whence: Option<&str>, offset: isize) -> Result<Option<usize>> {
        let from = match whence {
            Some("set") => 0,
            Some("end") => self.with_bytes(|bytes| Ok(bytes.len()))?,
            _ => self.position,
        };
        let position = from
            .checked_add_signed(offset)
            .filter(|&at| at <= u32::MAX as usize);
        self.position = position.unwrap_or(self.position);
        Ok(position)
    }

    fn close(&mut self) -> Result<bool> {
        self.contents = Contents::Closed;
        Ok(true)
    }
}

impl UserData for Handle {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method_mut("read", |lua, file, formats| file.read(lua, &formats));
        methods.add_function("lines", |lua, (file, formats)| reader(lua, file, formats));
        methods.add_function(
            "write",
            |_, (file, texts): (AnyUserData, Variadic<LuaString>)| {
                for text in texts {
                    file.borrow_mut::<Handle>()?.write(&text.as_bytes())?;
                }
                Ok(file)
            },
        );
        methods.add_method_mut(
            "seek",
            |_, file, (whence, offset): (Option<String>, Option<isize>)| {
                file.seek(whence.as_deref(), offset.unwrap_or(0))
            },
        );
        methods.add_method_mut("close", |_, file, ()| file.close());
        methods.add_meta_method_mut("__close", |_, file, ()| file.close());
        methods.add_method("flush", |_, _, ()| Ok(true));
        methods.add_method("setvbuf", |_, _, ()| Ok(true));
    }
}

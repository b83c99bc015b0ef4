//! What Lua can and cannot reach. Its bytes and errors are among the case files.

use tapesmith_asm_core::{Assembly, Contents, Options};
use tapesmith_source::{File, Files, Result};

use crate::assemble_files;

fn run(files: &Files, script: &str) -> Result<Assembly> {
    let source = File::new("main.asm", format!(" lua allpass\n{script}\n endlua\n"));
    assemble_files("z80", files, &[source], &Options::default())
}

#[test]
fn files_are_read_as_inputs_and_written_as_saves() {
    let files = Files::in_memory();
    files.insert("numbers.txt", "\u{feff}one\r\n12 0x10\r\nrest");
    files.insert("lib/twice.lua", "return function(n) return 2 * n end");
    let script = "local twice = require('lib.twice')
        local file = assert(io.open('numbers.txt'))
        local word, a, b = file:read('l', 'n', 'n')
        sj.add_byte(#word) sj.add_byte(twice(a)) sj.add_byte(b) sj.add_byte(file:seek('end'))
        for line in io.lines('numbers.txt') do sj.add_byte(#line) end
        assert(not io.open('absent.txt') and not sj.file_exists('absent.txt'))
        io.open('out.txt', 'w'):write('size ', _c('later')):close()
        assert(io.open('out.txt'):read(4) == 'size')
        _pl('later')";
    let assembly = run(&files, script).unwrap();
    assert_eq!(assembly.bytes, [3, 24, 16, 21, 3, 7, 4]);
    assert!(
        files
            .inputs()
            .iter()
            .any(|path| path.ends_with("absent.txt"))
    );
    let [save] = &assembly.saves[..] else {
        panic!("{:?}", assembly.saves)
    };
    assert!(matches!(&save.contents, Contents::Bytes(bytes) if bytes == b"size 7"));
}

#[test]
fn an_error_in_a_lua_file_names_its_line_and_the_block() {
    let files = Files::in_memory();
    files.insert("lib.lua", "function fail()\n  error('no good')\nend");
    let source = " includelua \"lib.lua\"\n lua\n fail()\n endlua\n";
    let source = [File::new("main.asm", source)];
    let error = assemble_files("z80", &files, &source, &Options::default()).unwrap_err();
    let text = error.to_string();
    assert!(
        ["Lua: no good", "lib.lua:2", "main.asm:2"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn scripts_get_no_native_code_and_no_endless_memory() {
    for (script, message) in [
        ("package.loadlib('x.so', 'f')", "global 'package'"),
        ("debug.sethook()", "global 'debug'"),
        ("os.remove('main.asm')", "field 'remove'"),
        ("assert(load(string.dump(function() end)))", "binary chunk"),
        ("setmetatable({}, {__gc = print})", "__gc"),
        ("local text = ('x'):rep(300 << 20)", "more than 256 MiB"),
        (
            "local f = io.open('big', 'w') f:seek('set', 1 << 30) f:write('x')",
            "more than 64 MiB",
        ),
        ("sj.exit(3)", "has ended the assembly"),
    ] {
        let error = run(&Files::in_memory(), script).unwrap_err().to_string();
        assert!(
            error.lines().next().unwrap().contains(message),
            "{script}: {error}"
        );
    }
}

#[test]
fn random_numbers_are_the_same_in_every_build() {
    let script = "for _ = 1, 8 do sj.add_byte(math.random(255) + _c('later')) end _pl('later')";
    let [first, second] = [(); 2].map(|()| run(&Files::in_memory(), script).unwrap().bytes);
    assert_eq!(first, second);
}

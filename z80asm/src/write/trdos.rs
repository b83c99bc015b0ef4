//! `emptytrd`, `savetrd` and `savehob`.

use tapesmith_asm_core::Contents;
use tapesmith_asm_core::engine::{Paging, Warning, lossy};
use tapesmith_source::Diagnostic;
use tapesmith_tape::{TrdosDisk, TrdosFile, TrdosName};

use super::{Arguments, Fault, Writer};
use crate::keywords::Directive;
use crate::saves::Request;

const LAST_LINE: i32 = 9999;

impl Writer<'_, '_> {
    pub(super) fn empty_disk(&mut self, request: &Request) {
        let bytes = TrdosDisk::new(&request.name).into_bytes();
        self.total += bytes.len();
        self.replace(&request.path, request.site, Contents::Bytes(bytes));
    }

    pub(super) fn save_for_trdos(
        &mut self,
        request: &Request,
        paging: &Paging,
        arguments: Arguments,
    ) -> Fault {
        if request.directive == Directive::SaveHobeta {
            return self.save_hobeta(request, paging, arguments);
        }
        let bytes = self.read(request, paging, arguments.address(), arguments.length())?;
        let file = self.disk_file(request, arguments, &bytes)?;
        let path = &request.path;
        let missing = || {
            format!(
                "there is no disk {}; make it with `emptytrd`",
                path.display()
            )
        };
        let index = self.existing(path, request.site).ok_or_else(missing)?;
        let Contents::Bytes(image) = &mut self.saves[index].contents else {
            return Err(missing());
        };
        let mut disk = TrdosDisk::read(std::mem::take(image))?;
        let is_second = request.form.is_empty() && disk.find(&file.name).is_some();
        let result = match request.form.as_str() {
            "replace" => disk.replace(&file),
            "extend" => disk.extend(&file.name, &bytes),
            _ => disk.add(&file),
        };
        *image = disk.into_bytes();
        if is_second {
            let name = lossy(&request.name);
            let problem = Diagnostic::warning(format!("the disk has a file `{name}` already"))
                .help("to replace it, put | before the name");
            self.asm
                .warn_at(Warning::DISK_DUPLICATE, request.site, b"", problem);
        }
        result
    }

    fn disk_file<'b>(
        &mut self,
        request: &Request,
        arguments: Arguments,
        bytes: &'b [u8],
    ) -> Fault<TrdosFile<'b>> {
        let name = TrdosName::new(&request.name);
        let mut warn = |message: &str| {
            let problem = Diagnostic::warning(message);
            self.asm
                .warn_at(Warning::DISK_NAME, request.site, b"", problem);
        };
        if !name.is_standard() && request.form != "extend" {
            warn("TR-DOS's own extensions are B, C, D and #");
        }
        let given_line = arguments.get(2).filter(|&line| line != -1);
        let line = given_line.filter(|line| name.is_basic() && (0..=LAST_LINE).contains(line));
        if line != given_line {
            warn("this line number is ignored, as it is for BASIC and runs from 0 to 9999");
        }
        let program_length = arguments.get(3);
        let is_possible = |length| name.is_basic() && (0..=arguments.length()).contains(&length);
        if !program_length.is_none_or(is_possible) {
            return Err("the last number is for BASIC, and is its size without variables".into());
        }
        if bytes.is_empty() {
            return Err("a file on a TR-DOS disk needs at least one byte".into());
        }
        Ok(TrdosFile {
            name,
            address: arguments.address() as u16,
            bytes,
            line: line.map(|line| line as u16),
            program_length: program_length.map(|length| length as u16),
        })
    }

    fn save_hobeta(&mut self, request: &Request, paging: &Paging, arguments: Arguments) -> Fault {
        let address = arguments.address();
        let rest = 0x10000i32.saturating_sub(address);
        let length = arguments
            .get(1)
            .filter(|length| (1..=rest).contains(length));
        let length = length.unwrap_or(rest);
        // The last sector is filled with whatever follows in memory.
        let whole = (length.saturating_add(0xFF) & !0xFF).min(rest);
        let sectors = self.read(request, paging, address, whole)?;
        let file = TrdosFile {
            name: TrdosName::new(&request.name),
            address: address as u16,
            bytes: &sectors[..length as usize],
            line: None,
            program_length: None,
        };
        let bytes = [file.hobeta_header(), sectors].concat();
        self.replace(&request.path, request.site, Contents::Bytes(bytes));
        Ok(())
    }
}

//! The JSON that Aseprite exports beside a sheet.

mod order;
mod tags;

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use tapesmith_source::{Diagnostic, File, Files, Result, lines, path_under};

use super::{Fault, Read, check_size, png};
use crate::colour::CLEAR;
use crate::{Image, Picture};

/// Room for some 50,000 frames. Parsed, a file can take 16 times its size.
const MAX_SIZE: usize = 16 << 20;

/// One frame as the file lists it.
#[derive(Clone, Copy)]
struct Entry<'a> {
    name: &'a str,
    value: &'a Value,
}

pub fn read(files: &Files, file: &Arc<File>) -> Result<Picture> {
    file.check_is_text()?;
    if file.bytes().len() > MAX_SIZE {
        let fault = Fault::new(format!(
            "it is over the limit of {} MiB for a sheet's JSON",
            MAX_SIZE >> 20
        ));
        return Err(fault
            .help("export fewer frames to a sheet")
            .within(file)
            .into());
    }
    let text = String::from_utf8_lossy(&file.bytes()[file.text_start()..]);
    let json: Value =
        serde_json::from_str(&text).map_err(|error| unparsed(error, file).within(file))?;
    if json.get("frames").is_none() {
        return Err(
            Fault::new("this is not Aseprite's sheet JSON: it has no `frames`")
                .within(file)
                .into(),
        );
    }
    // Exports are often renamed or moved afterwards, and then the picture is the one of the same
    // name.
    let folder = file.path().parent().unwrap_or(Path::new(""));
    let named = json["meta"]["image"].as_str().into_iter();
    let named = named.flat_map(|name| [name, name.rsplit(['/', '\\']).next().unwrap_or(name)]);
    let mut paths: Vec<_> = named
        .map(|name| files.find(&path_under(folder, name)))
        .collect();
    paths.push(file.path().with_extension("png"));
    let Some(path) = paths.iter().find(|path| files.exists(path)) else {
        for path in &paths {
            files.watch(path);
        }
        let message = format!(
            "cannot find {}, the picture of {}",
            paths[0].display(),
            file.path().display()
        );
        return Err(Diagnostic::error(message)
            .help("export the sheet as a PNG beside its JSON")
            .into());
    };
    let sheet = files.read(path)?;
    let sheet = png::read(sheet.bytes()).map_err(|fault| fault.within(&sheet))?;
    let picture =
        at_stated_size(&json, sheet).and_then(|sheet| cut(&json, &sheet.frames[0], file.path()));
    Ok(picture.map_err(|fault| fault.within(file))?)
}

/// Undoes an enlargement of the picture that the JSON knows nothing of.
fn at_stated_size(json: &Value, sheet: Picture) -> Read<Picture> {
    let stated = ["w", "h"].map(|key| number::<u16>(&json["meta"]["size"][key]).map(usize::from));
    let [Some(width @ 1..), Some(height @ 1..)] = stated else {
        return Ok(sheet);
    };
    let sheet = sheet.restored_to((width, height));
    if sheet.width > width && sheet.width * height == sheet.height * width {
        let message = format!(
            "it describes a picture of {width}x{height}, which has been enlarged to {}x{}",
            sheet.width, sheet.height
        );
        return Err(Fault::new(message).help("export the picture and the JSON together"));
    }
    Ok(sheet)
}

fn unparsed(error: serde_json::Error, file: &File) -> Fault {
    let line = lines(file.bytes())
        .nth(error.line().saturating_sub(1))
        .filter(|_| error.is_syntax());
    let Some(line) = line.filter(|line| !line.is_empty()) else {
        return Fault::damaged(error);
    };
    let at = (line.start + error.column().saturating_sub(1)).min(line.end - 1);
    let message = error.to_string();
    let (reason, _place) = message.split_once(" at line").unwrap_or((&message, ""));
    Fault::damaged(format!("this is not JSON: {reason}"))
        .at(at..at + 1)
        .help("export it again, or correct it")
}

/// A whole number that fits in a `T`.
fn number<T: TryFrom<u64>>(value: &Value) -> Option<T> {
    // Tools that rewrite JSON may turn 8 into 8.0.
    let whole = value
        .as_f64()
        .filter(|number| *number >= 0.0 && number.fract() == 0.0)?;
    (whole as u64).try_into().ok()
}

fn cut(json: &Value, sheet: &Image, path: &Path) -> Read<Picture> {
    let tags = tags::read(json)?;
    let entries = match &json["frames"] {
        Value::Array(entries) => {
            let named = entries.iter().map(|value| Entry {
                name: value["filename"].as_str().unwrap_or_default(),
                value,
            });
            named.collect()
        }
        Value::Object(entries) => {
            check_size(1, 1, entries.len())?;
            let named = entries.iter().map(|(name, value)| Entry { name, value });
            order::restore(named.collect(), &tags)?
        }
        _ => Vec::new(),
    };
    let mut frames: Vec<Image> = Vec::new();
    for (index, entry) in entries.iter().map(|entry| entry.value).enumerate() {
        let fault = |what: &str| Fault::new(format!("frame {index} {what}"));
        let pair = |object: &str, keys: [&str; 2]| {
            let [a, b] = keys.map(|key| number::<u16>(&entry[object][key]).map(usize::from));
            a.zip(b).ok_or_else(|| {
                fault(&format!(
                    "needs whole numbers `{}` and `{}` in `{object}`",
                    keys[0], keys[1]
                ))
            })
        };
        let (x, y) = pair("frame", ["x", "y"])?;
        let (w, h) = pair("frame", ["w", "h"])?;
        // Inner padding lies round the frame, and is no part of `spriteSourceSize`.
        let (inner_w, inner_h) = pair("spriteSourceSize", ["w", "h"]).unwrap_or((w, h));
        let padding = w.saturating_sub(inner_w) / 2;
        let is_padded = (w, h) == (inner_w + 2 * padding, inner_h + 2 * padding);
        let (x, y, w, h) = if is_padded {
            (x + padding, y + padding, inner_w, inner_h)
        } else {
            (x, y, w, h)
        };
        let ((left, top), (width, height)) = if entry.get("sourceSize").is_some() {
            (
                pair("spriteSourceSize", ["x", "y"])?,
                pair("sourceSize", ["w", "h"])?,
            )
        } else {
            ((0, 0), (w, h))
        };
        check_size(width, height, entries.len())?;
        if entry["rotated"] == true {
            return Err(fault("is rotated").help("export the sheet without rotation"));
        }
        if x + w > sheet.width || y + h > sheet.height {
            let size = format!("lies outside its {}x{} picture", sheet.width, sheet.height);
            return Err(fault(&size).help("export the picture and the JSON together"));
        }
        if left + w > width || top + h > height {
            return Err(fault("is larger than its `sourceSize`").help("export the sheet again"));
        }
        if frames
            .first()
            .is_some_and(|first| (first.width, first.height) != (width, height))
        {
            return Err(fault("differs in size from frame 0")
                .help("export each sprite to a sheet of its own"));
        }
        let mut image = Image::new(width, height, CLEAR);
        image.indices = sheet.indices.as_ref().map(|_| vec![0; width * height]);
        for row in 0..h {
            let from = (y + row) * sheet.width + x;
            let to = (top + row) * width + left;
            image.pixels[to..to + w].copy_from_slice(&sheet.pixels[from..from + w]);
            if let (Some(indices), Some(all)) = (&mut image.indices, &sheet.indices) {
                indices[to..to + w].copy_from_slice(&all[from..from + w]);
            }
        }
        frames.push(image);
    }
    let tags = tags::exported(tags, &entries, path)?;
    let durations = entries.iter().map(|entry| number(&entry.value["duration"]));
    let is_timed = entries
        .iter()
        .any(|entry| entry.value.get("duration").is_some());
    if let Some(index) = durations
        .clone()
        .position(|duration| is_timed && duration.is_none())
    {
        return Err(Fault::new(format!(
            "frame {index} needs a whole number for `duration`"
        )));
    }
    Ok(Picture {
        tags,
        durations: durations.flatten().collect(),
        ..Picture::new(frames)
    })
}

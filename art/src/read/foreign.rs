//! Formats that are not read, known by sight so that the error can say what to do.

use super::Fault;

const SAVE: &str = "save it as PNG";
const EXPORT: &str = "export it as a PNG, with any frames side by side";
const UNPACK: &str = "unpack it, and name the picture inside";

/// Each format's extensions, what it is, and what to do.
const BY_NAME: &[(&[&str], &str, &str)] = &[
    (&["kra", "krz"], "a Krita document", EXPORT),
    (&["ora"], "an OpenRaster document", EXPORT),
    (&["piskel"], "a Piskel document", EXPORT),
    (&["pxo"], "a Pixelorama document", EXPORT),
    (&["pyxel"], "a Pyxel Edit document", EXPORT),
    (&["procreate"], "a Procreate document", EXPORT),
    (&["gal"], "a GraphicsGale document", EXPORT),
    (&["svg", "svgz"], "an SVG drawing", EXPORT),
    (&["tga"], "a Targa picture", SAVE),
    (&["pcx"], "a PCX picture", SAVE),
    (&["ico", "cur"], "a Windows icon", SAVE),
    (
        &["pbm", "pgm", "ppm", "pnm", "pam"],
        "a Netpbm picture",
        SAVE,
    ),
    (&["xbm", "xpm"], "an X Window picture", SAVE),
    (&["nxi", "sl2"], "a Spectrum Next screen", SAVE),
    (&["mlt", "ifl"], "a multicolour screen", SAVE),
];

/// Where each format's signature lies, the signature, what it is, and what to do.
const BY_SIGNATURE: &[(usize, &[u8], &str, &str)] = &[
    (8, b"WEBP", "a WebP picture", SAVE),
    (0, b"II*\0", "a TIFF picture", SAVE),
    (0, b"MM\0*", "a TIFF picture", SAVE),
    (4, b"ftypavi", "an AVIF picture", SAVE),
    (4, b"ftyphei", "a HEIC picture", SAVE),
    (4, b"ftypmif", "a HEIF picture", SAVE),
    (0, b"\xFF\x0A", "a JPEG XL picture", SAVE),
    (4, b"JXL ", "a JPEG XL picture", SAVE),
    (4, b"jP  ", "a JPEG 2000 picture", SAVE),
    (0, b"qoif", "a QOI picture", SAVE),
    (8, b"ILBM", "an IFF picture", SAVE),
    (8, b"PBM ", "an IFF picture", SAVE),
    (0, b"8BPS", "a Photoshop (PSD) document", EXPORT),
    (0, b"gimp xcf", "a GIMP (XCF) document", EXPORT),
    (0, b"PDN3", "a Paint.NET document", EXPORT),
    (0, b"%PDF", "a PDF document", EXPORT),
    (0, b"PK\x03\x04", "a ZIP archive", UNPACK),
    (0, b"\x1F\x8B\x08", "a gzip archive", UNPACK),
    (0, b"7z\xBC\xAF", "a 7-Zip archive", UNPACK),
    (0, b"Rar!", "a RAR archive", UNPACK),
    (
        0,
        b"version https://git-lfs",
        "a Git LFS pointer",
        "fetch the picture with `git lfs pull`",
    ),
];

/// What is wrong with a file in one of those formats. The name comes first, since several
/// editors' documents are ZIP archives.
pub fn fault(extension: &str, bytes: &[u8]) -> Option<Fault> {
    let by_name = BY_NAME
        .iter()
        .find(|(names, ..)| names.contains(&extension));
    let by_signature = BY_SIGNATURE.iter().find(|(at, signature, ..)| {
        bytes
            .get(*at..)
            .is_some_and(|rest| rest.starts_with(signature))
    });
    let by_name = by_name.map(|&(_, what, help)| (what, help));
    let (what, help) = by_name.or(by_signature.map(|&(_, _, what, help)| (what, help)))?;
    Some(Fault::new(format!("it is {what}, which cannot be read")).help(help))
}

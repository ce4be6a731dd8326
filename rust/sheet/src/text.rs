//! The bytes of a file as text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// A few names are little to go by, so the library is told to expect Western Europe's letters.
const REGION: &[u8] = b"es";

/// Its lines are parted by `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(Some(REGION), Utf8Detection::Allow).decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.split('\n').position(|line| line.contains(['\0', char::REPLACEMENT_CHARACTER])) {
        Some(at) => Err(format!(
            "line {} holds something other than text. Fix it, or save the table as \"CSV UTF-8\"",
            at + 1
        )),
        None => Ok(text),
    }
}

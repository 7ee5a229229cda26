//! Reading and writing the files that users keep.

use std::io::Write;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::target::BoxError;

/// The text of a file in UTF-8, or in whatever its byte order mark names.
pub fn read(path: &Path) -> Result<String, BoxError> {
    let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let line = 1 + text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count();
        return Err(format!("{}:{line}: this is not UTF-8; save the file as UTF-8", path.display()).into());
    }
    Ok(text.into())
}

/// Reads `what` from JSON whose `version` is at most `newest`.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path, what: &str, newest: u32) -> Result<T, BoxError> {
    let mistake = |cause: String| format!("{}: this is not {what}: {cause}", path.display());
    let json: Value = serde_json::from_str(&read(path)?).map_err(|error| mistake(error.to_string()))?;
    match json["version"].as_u64().filter(|&version| version > newest.into()) {
        Some(version) => Err(format!("{}: version {version} needs a newer release", path.display()).into()),
        None => Ok(serde_json::from_value(json).map_err(|error| mistake(error.to_string()))?),
    }
}

/// Replaces a file whole or not at all, keeping its permissions and any link to it.
pub fn replace(path: &Path, text: &str) -> Result<(), BoxError> {
    let write = || {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
        path.metadata().into_iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&path).map(drop).map_err(std::io::Error::from)
    };
    write().map_err(|error| format!("{}: {error}", path.display()).into())
}

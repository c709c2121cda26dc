//! A store served by JavaScript, so that a host's file policy sees every read and write.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use napi::Status;
use napi::bindgen_prelude::{Buffer, Promise, Uint8Array};
use napi::threadsafe_function::ThreadsafeFunction;
use napi_derive::napi;

use crate::archive::store::{Condition, Entries, Entry, EntryKind, MAX_FILE_BYTES, Stat, Store, Stored};
use crate::failure::{Code, Failure, Result};

/// An output folder in a host's file system.
#[napi(object, object_to_js = false)]
pub struct HostFolder {
    /// The folder as the user should see it, ending in its separator.
    pub display: String,
    #[napi(ts_type = "(request: StoreRequest) => Promise<StoreReply>")]
    pub serve: ThreadsafeFunction<StoreRequest, Promise<StoreReply>, StoreRequest, Status, false>,
}

/// Paths are relative to the folder, with `/`.
#[napi(discriminant = "op", discriminant_case = "camelCase", object_from_js = false)]
pub enum StoreRequest {
    CheckWritable {},
    Stat { path: String },
    Read { path: String, max_bytes: u32 },
    List { path: String },
    Write { path: String, text: String, if_absent: bool, if_version: Option<String> },
    WriteBinaries { files: Vec<BinaryFile> },
}

#[napi(object, object_from_js = false)]
pub struct BinaryFile {
    pub path: String,
    pub bytes: Buffer,
}

/// Empty where there is no such file, or where a write's condition did not hold.
#[napi(object, object_to_js = false)]
pub struct StoreReply {
    pub version: Option<String>,
    pub size: Option<f64>,
    /// The host must not use it again.
    pub bytes: Option<Uint8Array>,
    /// The file is read-only, or a link.
    pub is_pinned: Option<bool>,
    /// The folder's own, with every link resolved.
    pub real_path: Option<String>,
    pub entries: Option<Vec<StoreEntry>>,
    pub error: Option<String>,
}

#[napi(object, object_to_js = false)]
pub struct StoreEntry {
    pub name: String,
    pub is_folder: bool,
    pub version: String,
    /// Where it leads, if it is a link.
    pub target: Option<String>,
}

pub struct HostStore(pub HostFolder);

impl HostStore {
    /// Plain `call_async` would let a throwing callback kill the process.
    fn ask<T>(&self, request: StoreRequest, read: fn(StoreReply) -> T) -> BoxFuture<'_, Result<T>>
    where
        T: 'static,
    {
        async move {
            let reply = async { self.0.serve.call_async_catch(request).await?.await }
                .await
                .map_err(|error| error.reason.clone());
            let reply = reply.and_then(|mut reply| reply.error.take().map_or(Ok(reply), Err));
            reply.map(read).map_err(|cause| Failure::new(Code::WriteFailed, cause))
        }
        .boxed()
    }
}

impl Store for HostStore {
    fn display(&self, path: &str) -> String {
        let folder = &self.0.display;
        format!("{folder}{}", if folder.ends_with('\\') { path.replace('/', "\\") } else { path.to_owned() })
    }

    fn check_writable(&self) -> BoxFuture<'_, Result<()>> {
        self.ask(StoreRequest::CheckWritable {}, drop)
    }

    fn stat(&self, path: &str) -> BoxFuture<'_, Result<Option<Stat>>> {
        self.ask(StoreRequest::Stat { path: path.to_owned() }, |reply| {
            Some(Stat { version: reply.version?, size: reply.size.unwrap_or(0.0) as u64 })
        })
    }

    fn read(&self, path: &str) -> BoxFuture<'_, Result<Option<Stored>>> {
        let request = StoreRequest::Read { path: path.to_owned(), max_bytes: MAX_FILE_BYTES as u32 };
        self.ask(request, |reply| {
            Some(Stored {
                bytes: reply.bytes?.to_vec(),
                version: reply.version?,
                is_pinned: reply.is_pinned == Some(true),
            })
        })
    }

    fn list(&self, folder: &str) -> BoxFuture<'_, Result<Option<Entries>>> {
        self.ask(StoreRequest::List { path: folder.to_owned() }, |reply| {
            let entry = |StoreEntry { name, is_folder, version, target }| {
                let kind =
                    if is_folder { target.map_or(EntryKind::Folder, EntryKind::LinkedFolder) } else { EntryKind::File };
                Entry { name, version, kind }
            };
            Some(Entries { real_path: reply.real_path?, entries: reply.entries?.into_iter().map(entry).collect() })
        })
    }

    fn write(&self, path: &str, text: String, condition: Condition) -> BoxFuture<'_, Result<Option<String>>> {
        let if_absent = matches!(condition, Condition::Absent);
        let if_version = if let Condition::Unchanged(version) = condition { Some(version) } else { None };
        self.ask(StoreRequest::Write { path: path.to_owned(), text, if_absent, if_version }, |reply| reply.version)
    }

    fn write_binaries(&self, files: Vec<(String, Vec<u8>)>) -> BoxFuture<'_, Result<()>> {
        self.ask(
            StoreRequest::WriteBinaries {
                files: files.into_iter().map(|(path, bytes)| BinaryFile { path, bytes: bytes.into() }).collect(),
            },
            drop,
        )
    }
}

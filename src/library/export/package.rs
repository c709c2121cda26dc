//! The zip archive that an EPUB and a Word file each are.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub const XML: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

pub struct Package(ZipWriter<BufWriter<File>>);

impl Package {
    pub fn new(file: BufWriter<File>) -> Self {
        Self(ZipWriter::new(file))
    }

    /// For what is packed already, or must not be.
    pub fn store(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        self.0.write_all(bytes)
    }

    pub fn pack(&mut self, name: &str, parts: &[&str]) -> io::Result<()> {
        self.0.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Deflated))?;
        parts.iter().try_for_each(|part| self.0.write_all(part.as_bytes()))
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish()?.flush()
    }
}

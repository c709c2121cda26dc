#!/bin/sh
# Builds the binary for $TARGET on a machine or container of that kind, checks it there, and packs a tarball that holds it.
set -eu
if command -v apk >/dev/null; then apk add --no-cache build-base curl; fi
if command -v dnf >/dev/null; then
  dnf module enable -y nodejs:20
  dnf install -y nodejs npm gcc-toolset-13-gcc gcc-toolset-13-gcc-c++
  PATH="/opt/rh/gcc-toolset-13/root/usr/bin:$PATH"
fi
if ! command -v cargo >/dev/null; then
  curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
  PATH="$HOME/.cargo/bin:$PATH"
fi
npm run build -- --target "$TARGET"
node scripts/check-binary.mjs ./*.node
node lib/bin.cjs examples/sample.html --output-dir smoke
node --test tests/posts.test.mjs tests/extract.test.mjs tests/crashes.test.mjs
tarball=$(npm pack --ignore-scripts --silent)
mv "$tarball" "${tarball%.tgz}-$TARGET.tgz"

#!/bin/sh
# Builds the binary for $TARGET on a machine or container of that kind, and smoke-tests it there.
set -eu
if command -v apk >/dev/null; then apk add --no-cache build-base curl; fi
if ! command -v cargo >/dev/null; then
  curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
  PATH="$HOME/.cargo/bin:$PATH"
fi
npm run build -- --target "$TARGET"
node lib/bin.cjs examples/sample.html --output-dir smoke
node --test tests/posts.test.mjs tests/extract.test.mjs

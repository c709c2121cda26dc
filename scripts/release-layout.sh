#!/bin/sh
# Moves the binaries in artifacts/ into one package a platform under npm/, and makes the main package depend on those.
set -eu
node scripts/tasks.mjs scripts
npx napi create-npm-dirs
npx napi artifacts --output-dir artifacts
npx napi pre-publish --tag-style npm --no-gh-release --skip-optional-publish
rm -f ./*.node
npm pkg delete scripts.prepare

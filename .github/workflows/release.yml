# A tag `v…` builds every platform's binary on a machine of that kind, checks it there, and publishes.
name: release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - run: npm run verify

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linux builds in a container: AlmaLinux 8 for glibc 2.28, on which Node is built too, and Alpine for musl.
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04, image: 'almalinux:8' }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm, image: 'almalinux:8' }
          - { target: x86_64-unknown-linux-musl, os: ubuntu-24.04, image: 'node:20-alpine' }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm, image: 'node:20-alpine' }
          - { target: x86_64-apple-darwin, os: macos-15-intel }
          - { target: aarch64-apple-darwin, os: macos-15 }
          - { target: x86_64-pc-windows-msvc, os: windows-2025 }
          - { target: aarch64-pc-windows-msvc, os: windows-11-arm }
    runs-on: ${{ matrix.os }}
    defaults:
      run: { shell: bash }
    env:
      TARGET: ${{ matrix.target }}
      IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v5
      - if: ${{ !matrix.image }}
        uses: actions/setup-node@v5
        with: { node-version: 22 }
      - if: ${{ !matrix.image }}
        uses: dtolnay/rust-toolchain@stable
      - if: ${{ !matrix.image }}
        run: sh scripts/release-build.sh
      - if: ${{ matrix.image }}
        run: docker run --rm -e TARGET -v "$PWD:/project" -w /project "$IMAGE" sh scripts/release-build.sh
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            *.node
            *.tgz
          if-no-files-found: error

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [verify, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - uses: actions/download-artifact@v5
        with: { path: artifacts }
      - name: Attach a tarball for each platform to the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          test "v$(node -p "require('./package.json').version")" = "$GITHUB_REF_NAME"
          gh release view "$GITHUB_REF_NAME" >/dev/null || gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md
          gh release upload "$GITHUB_REF_NAME" artifacts/*/*.tgz --clobber
      - name: Publish the platform packages, then the one that depends on them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$NPM_TOKEN"
          npm ci --ignore-scripts
          sh scripts/release-layout.sh
          for package in npm/*; do npm publish "./$package" --access public; done
          npm publish --ignore-scripts

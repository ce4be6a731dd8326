name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    name: Linux
    runs-on: ubuntu-24.04
    container: rust:1.94-trixie
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          # `cargo xtask verify` reads the last release's commit.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Check and test
        run: |
          git config --global --add safe.directory '*'
          rustup component add clippy rustfmt
          .ci/run
      - name: Build for an old glibc, and try the zip
        run: |
          cargo xtask package
          cargo xtask verify
          python3 -m zipfile --extract dist/gentio-*.zip unpacked
      - uses: actions/upload-artifact@v4
        with:
          name: library-linux
          path: |
            unpacked/addons/gentio/bin/*.so
            unpacked/addons/gentio/bin/*.wasm
          if-no-files-found: error

  android:
    name: Android
    # Its image has the NDK, and names it in ANDROID_NDK_HOME.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: "1.94"
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup toolchain install 1.94 --profile minimal
      - run: cargo xtask platform android
      - uses: actions/upload-artifact@v4
        with:
          name: library-android
          path: addons/gentio/bin/*.android.*.so
          if-no-files-found: error

  other:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Windows, runner: windows-2025, library: "*.dll" }
          - { name: macOS, runner: macos-15, library: "*.dylib" }
          - { name: Linux ARM64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      GENTIO_HEADLESS: 1
      RUSTUP_TOOLCHAIN: "1.94"
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.94 --profile minimal
      - run: cargo xtask test
      - name: Add Intel to the library
        if: runner.os == 'macOS'
        run: |
          rustup target add x86_64-apple-darwin
          cargo build --release --package gentio --target x86_64-apple-darwin
          library=addons/gentio/bin/libgentio.macos.dylib
          lipo -create target/release/libgentio.dylib target/x86_64-apple-darwin/release/libgentio.dylib -output "$library"
          codesign --force --sign - "$library"
      - name: Build for iOS
        if: runner.os == 'macOS'
        env:
          IPHONEOS_DEPLOYMENT_TARGET: "12.0"
        run: |
          rustup target add aarch64-apple-ios
          cargo build --release --package gentio --target aarch64-apple-ios
          cp target/aarch64-apple-ios/release/libgentio.dylib addons/gentio/bin/libgentio.ios.arm64.dylib
      - uses: actions/upload-artifact@v4
        if: matrix.library
        with:
          name: library-${{ runner.os }}
          path: addons/gentio/bin/${{ matrix.library }}
          if-no-files-found: error

  zip:
    name: One zip
    needs: [linux, android, other]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      RUSTUP_TOOLCHAIN: "1.94"
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.94 --profile minimal
      - uses: actions/download-artifact@v5
        with:
          pattern: library-*
          path: libraries
          merge-multiple: true
      - run: cargo xtask package --libraries libraries
      - uses: actions/upload-artifact@v4
        with:
          name: gentio
          path: dist/gentio-*.zip
          if-no-files-found: error

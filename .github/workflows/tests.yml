name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always

jobs:
  linux:
    name: Linux, on lavapipe
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --component rustfmt,clippy && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  others:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: "macOS, on Metal", system: macos-15 }
          - { name: "Windows, on WARP", system: windows-2025 }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      # The fixtures' checksums need their own line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --no-run
      - run: target/debug/wgphys devices
      - run: target/debug/wgphys verify --quick --device 0
      - run: target/debug/wgphys verify --quick --device 0 --portable
      - run: cargo test --locked --no-fail-fast

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# As in .ci/run.
env:
  CARGO_INCREMENTAL: "0"
  CARGO_PROFILE_DEV_DEBUG: "false"

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests build the release's programs from the history.
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: rustup default 1.95
      - run: cargo xtask test
      - run: cargo xtask dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist/

  browser:
    runs-on: ubuntu-latest
    # Ubuntu's Chromium is a snap, which cannot be driven through a pipe.
    container:
      image: rust:1.95-bookworm
      options: --shm-size=1g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests build the release's programs from the history.
          fetch-depth: 0
      - run: cargo xtask test --web
      - uses: actions/upload-artifact@v4
        with:
          name: browser
          path: |
            target/dist/*-web.zip
            target/tmp/*.png

  everywhere:
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      options: --shm-size=1g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask test --everywhere
      - uses: actions/upload-artifact@v4
        with:
          name: everywhere
          path: |
            target/dist/
            target/tmp/*.png

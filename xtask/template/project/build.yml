name: Build

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: web, os: ubuntu-latest, only: --web }
          - { name: linux, os: ubuntu-latest, only: --native }
          - { name: windows, os: windows-latest, only: --native }
          - { name: macos, os: macos-latest, only: --native }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install {rust} --profile minimal --no-self-update
      - run: rustup default {rust}
      - if: matrix.name == 'linux'
        run: sudo apt-get update && sudo apt-get install --yes {building}
      - run: cargo xtask dist ${{ matrix.only }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: target/dist/
          if-no-files-found: error

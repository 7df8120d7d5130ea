name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  windows:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Check and test from source
        run: deno task test
      - name: Compile dure.exe
        run: deno task compile
      - name: Run the end-to-end tests against dure.exe
        run: deno test -P --no-check tests/windows
        env:
          DURE_EXE: ${{ github.workspace }}\dist\dure.exe
      - uses: actions/upload-artifact@v4
        with:
          name: dure-${{ matrix.os }}
          path: dist/dure.exe
          if-no-files-found: error

  linux:
    runs-on: ubuntu-24.04
    container: node:22-bookworm
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run

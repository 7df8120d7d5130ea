name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  # Each exe is compiled once. The jobs below test that file, and a release ships it.
  compile:
    strategy:
      matrix:
        include:
          - { processor: x64, flags: "" }
          - { processor: arm64, flags: --arm64 }
    runs-on: windows-2025
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task compile ${{ matrix.flags }}
      - run: Move-Item dist/dure.exe dure-${{ matrix.processor }}.exe
      - uses: actions/upload-artifact@v7
        with:
          name: exe-${{ matrix.processor }}
          path: dure-${{ matrix.processor }}.exe
          if-no-files-found: error

  # The clients for `--host`, each compiled and started on its own system.
  client:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x64 }
          - { os: ubuntu-24.04-arm, name: linux-arm64 }
          - { os: macos-15-intel, name: macos-x64 }
          - { os: macos-15, name: macos-arm64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task compile --client
      - name: Start it, and have it run ssh with a proxy that fails
        run: |
          dist/dure --version
          dist/dure --host nowhere --ssh-arg=-oProxyCommand=false list 2>errors.txt && exit 1
          cat errors.txt
          grep -q "Check that this works: ssh nowhere" errors.txt
      - run: mv dist/dure dure-${{ matrix.name }}
      - uses: actions/upload-artifact@v7
        with:
          name: exe-${{ matrix.name }}
          path: dure-${{ matrix.name }}
          if-no-files-found: error

  source:
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task test

  exe:
    needs: compile
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-2022, processor: x64, host: bundled }
          - { os: windows-2022, processor: x64, host: system }
          - { os: windows-2025, processor: x64, host: bundled }
          - { os: windows-2025, processor: x64, host: system }
          - { os: windows-11-arm, processor: arm64, host: bundled }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      DURE_EXE: ${{ github.workspace }}\dist\dure-${{ matrix.processor }}.exe
      DURE_CONSOLE_HOST: ${{ matrix.host }}
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: actions/download-artifact@v8
        with:
          name: exe-${{ matrix.processor }}
          path: dist
      # First, so that the exe has to unpack its own host. And with no Deno in between, whose job
      # would hide the runner's, which forbids breakaway.
      - name: Start a session straight from a step
        shell: pwsh
        run: |
          $report = & $env:DURE_EXE doctor
          $report
          if ($LASTEXITCODE -ne 0) { exit 1 }
          if (-not ($report -match "^ok +host +$env:DURE_CONSOLE_HOST")) { exit 1 }
      - run: deno task bundle
      - run: deno task bundle-previous
      - run: deno test -P --no-check tests/windows

  linux:
    runs-on: ubuntu-24.04
    container: node:22-bookworm
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/run

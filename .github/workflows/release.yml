name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: windows-2025
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Compile for x64 and arm64
        run: |
          mkdir release
          deno task compile
          mv dist/dure.exe release/dure-x64.exe
          deno task compile --arm64
          mv dist/dure.exe release/dure-arm64.exe
      - name: Check that the tag is the version
        run: test "$(release/dure-x64.exe --version)" = "dure ${GITHUB_REF_NAME#v}"
      - name: Publish with checksums
        working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum dure-x64.exe dure-arm64.exe >SHA256SUMS
          awk -v heading="## ${GITHUB_REF_NAME#v}" '/^## / { on = $0 == heading; next } on' \
            ../CHANGELOG.md >../notes.md
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file ../notes.md \
            dure-x64.exe dure-arm64.exe SHA256SUMS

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
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Take the exes that were tested
        uses: actions/download-artifact@v8
        with:
          pattern: exe-*
          merge-multiple: true
          path: dist/release
      - name: Check that the tag is the version
        run: test "$(dist/release/dure-x64.exe --version)" = "dure ${GITHUB_REF_NAME#v}"
      - name: Allow the long paths in Deno's source
        run: git config --global core.longpaths true
      - uses: actions/checkout@v7
        with:
          repository: denoland/deno
          ref: v2.9.6
          path: dist/deno
      # The release that the bundled host was built from. Only the files at its top are needed.
      - uses: actions/checkout@v7
        with:
          repository: microsoft/terminal
          ref: v1.23.12811.0
          sparse-checkout: .
          path: dist/terminal
      - name: Write the licence notices and the Scoop manifest
        run: |
          deno run -A .ci/notices.ts dist/deno dist/terminal >dist/release/THIRD-PARTY-NOTICES.txt
          deno run -R .ci/scoop_manifest.ts "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" dist/release \
            >dist/release/dure.json
      - name: Publish with checksums
        working-directory: dist/release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          files=(dure-{x64,arm64}.exe dure-{linux,macos}-{x64,arm64} THIRD-PARTY-NOTICES.txt dure.json)
          sha256sum "${files[@]}" >SHA256SUMS
          awk -v heading="## ${GITHUB_REF_NAME#v}" '/^## / { on = $0 == heading; next } on' \
            ../../CHANGELOG.md >../notes.md
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file ../notes.md \
            "${files[@]}" SHA256SUMS

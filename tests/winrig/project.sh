# Sourced by the scripts beside it: where the project and the rig are, and how to build the bundle.

winrig=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")" && pwd)
root=${winrig%/tests/winrig}
rig=$(bash "$winrig/setup.sh")
bundle=$root/dist/dure.js

# Linux Deno's packages are the ones that Windows Deno reads: setup.sh links the two caches.
linux_deno() {
  DENO_DIR=$rig/deno DENO_NO_UPDATE_CHECK=1 DENO_TLS_CA_STORE=${DENO_TLS_CA_STORE:-system,mozilla} \
    "$rig/bin/deno" "$@"
}

# Runs a Deno subcommand with @std mapped to its copy on npm, for machines that cannot reach JSR.
mapped_deno() { linux_deno "$1" --import-map "$winrig/import_map.json" "${@:2}"; }

windows_path() { echo "Z:${1//\//\\}"; }

bundle_is_stale() {
  [[ ! -e $bundle ||
    -n $(find "$root"/{cli,ffi,src,deno.json} "$winrig/import_map.json" -newer "$bundle" -print -quit) ]]
}

fetch_conpty() {
  local last=$root/dist/conpty/arm64/OpenConsole.exe
  [[ $root/ffi/win32/bundled_host_files.ts -nt $last ]] || return 0
  linux_deno run --quiet --no-config -RW "$root/.ci/fetch_conpty.ts" >&2 </dev/null && touch "$last"
}

build_bundle() {
  fetch_conpty || return
  bundle_is_stale || return 0
  (cd "$root" && linux_deno run --quiet --no-config -A .ci/bundle.ts --import-map "$winrig/import_map.json") \
    >&2 </dev/null
}

# build_program NAME SOURCE FLAG...: compiles launcher/SOURCE to dist/winrig/NAME.exe, if that is stale.
build_program() {
  local program=$root/dist/winrig/$1.exe source=$winrig/launcher/$2
  [[ $source -nt $program ]] || return 0
  mkdir -p "${program%/*}"
  x86_64-w64-mingw32-gcc -O2 -s -Wall -municode -o "$program.$$.exe" "$source" "${@:3}" >&2
  mv "$program.$$.exe" "$program"
}

# Puts a dure.exe on the Windows PATH, so that "dure" also works at a prompt inside a session.
add_launcher() {
  build_program dure dure.c
  export WINEPATH=${WINEPATH:+$WINEPATH;}$(windows_path "$root/dist/winrig")
}

# install_packages COMMAND:PACKAGE...: installs each Debian package whose command is missing.
install_packages() {
  local each missing=() as_root=()
  for each; do command -v "${each%:*}" >/dev/null || missing+=("${each#*:}"); done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
      "${missing[@]}" >/dev/null
}

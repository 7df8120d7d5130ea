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

# Puts a dure.exe on the Windows PATH, so that "dure" also works at a prompt inside a session.
add_launcher() {
  local launcher=$root/dist/winrig/dure.exe source=$winrig/launcher/dure.c
  if [[ $source -nt $launcher ]]; then
    mkdir -p "${launcher%/*}"
    x86_64-w64-mingw32-gcc -O2 -s -Wall -municode -o "$launcher.$$.exe" "$source" >&2
    mv "$launcher.$$.exe" "$launcher"
  fi
  export WINEPATH=${WINEPATH:+$WINEPATH;}$(windows_path "${launcher%/*}")
}

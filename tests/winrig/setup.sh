#!/usr/bin/env bash
# Builds the rig once, in a private folder, and prints that folder. Needs Debian 12 or 13 on x86-64, and npm.
set -euo pipefail

DENO_VERSION=2.9.6
# Microsoft's console host ships inside its node-pty package: host version -> package version.
declare -A CONHOSTS=([1.23]=1.1.0 [1.19]=1.1.0-beta17)

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
stamp=$(cat "$here"/{setup.sh,patch.ts,*.c} | sha256sum | cut -c1-12)
rig=${XDG_CACHE_HOME:-$HOME/.cache}/winrig/$stamp
cc=(x86_64-w64-mingw32-gcc -O2 -s -Wall -Wno-parentheses -Wno-missing-braces -Wno-array-bounds)

install_tools() {
  command -v x86_64-w64-mingw32-gcc patchelf | wc -l | grep -qx 2 && [[ -n $(debian_mirror) ]] && return
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    gcc-mingw-w64-x86-64-win32 patchelf debian-archive-keyring >/dev/null
}

debian_mirror() { apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p; }

# Wine 10 with the libraries it was built against, unpacked rather than installed.
unpack_wine() {
  mkdir -p apt/lists/partial apt/none
  echo "deb [arch=amd64 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) trixie main" \
    >apt/sources.list
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$rig/apt/sources.list" -o Dir::Etc::SourceParts="$rig/apt/none"
    -o Dir::State::Lists="$rig/apt/lists" -o Dir::Cache="$rig/apt" -o Dir::State::Status=/dev/null
    -o APT::Sandbox::User=root)
  "${apt[@]}" update
  (cd apt && "${apt[@]}" download wine wine64 libwine libz-mingw-w64 libc6 libunwind8 liblzma5 \
    fonts-wine libfreetype6 libpng16-16t64 zlib1g libbz2-1.0 libbrotli1 libfontconfig1 libexpat1)
  for deb in apt/*.deb; do dpkg-deb -x "$deb" debian; done
  # Wine starts processes without end if it finds FreeType but no fontconfig, so the rig brings both.
  echo "<fontconfig><cachedir>$rig/font-cache</cachedir></fontconfig>" >fonts.conf

  local lib=$rig/debian/usr/lib/x86_64-linux-gnu
  patchelf --set-interpreter "$lib/ld-linux-x86-64.so.2" --force-rpath --set-rpath "$lib" \
    debian/usr/lib/wine/{wine64,wineserver64}
  ln -sf wineserver64 debian/usr/lib/wine/wineserver
  ln -s . debian/usr/share/wine/wine # Where a relocated server looks for its locale tables.
  # Wine loads a DLL from its own folder only when it carries this signature.
  cp debian/usr/x86_64-w64-mingw32/lib/zlib1.dll "$lib/wine/x86_64-windows/"
  printf 'Wine builtin DLL\0' | dd of="$lib/wine/x86_64-windows/zlib1.dll" bs=1 seek=64 conv=notrunc status=none
}

unpack_npm() { mkdir -p "$2" && tar xzf "apt/$(cd apt && npm pack --silent "$1")" -C "$2" --strip-components=1; }

create_prefix() {
  WINEDLLOVERRIDES='mscoree,mshtml=' debian/usr/lib/wine/wine64 wineboot --init || return
  debian/usr/lib/wine/wine64 reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f
  debian/usr/lib/wine/wine64 reg add 'HKCU\Software\Wine\WineDbg' /v ShowCrashDialog /t REG_DWORD /d 0 /f
  debian/usr/lib/wine/wineserver -w
}

add_console_hosts() {
  local system=prefix/drive_c/windows/system32 patch=(bin/deno run -RW --no-config "$here/patch.ts")
  local overrides=(CreatePseudoConsole ResizePseudoConsole ClosePseudoConsole CreateProcess{A,W} ReadConsoleW
    SetInformationJobObject QueryInformationJobObject)
  { echo EXPORTS && for name in "${overrides[@]}"; do echo "$name=rig_$name"; done; } >apt/conpty.def
  printf 'EXPORTS\nDeviceIoControl=driver_ioctl\n' >apt/condrv.def
  "${cc[@]}" -shared -nostdlib -Wl,-eDllMain -o $system/rigconpty.dll "$here"/{conpty,imports,thread_states}.c apt/conpty.def \
    -lkernel32 -lntdll -lntdllcrt
  "${cc[@]}" -shared -static -o $system/drv.dll "$here"/{condrv,read_race,imports}.c apt/condrv.def -lntdll
  "${cc[@]}" -municode -o $system/term.exe "$here/term.c"
  "${patch[@]}" forward debian/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/kernel32.dll rigconpty "${overrides[@]}"

  for version in "${!CONHOSTS[@]}"; do
    unpack_npm "node-pty@${CONHOSTS[$version]}" "apt/$version"
    "${patch[@]}" host apt/"$version"/third_party/conpty/*/win10-x64/OpenConsole.exe "prefix/drive_c/conhost/$version"
  done
}

# Wine has no certificates to download with, so Windows Deno reads the packages that Linux Deno fetched.
share_packages() {
  local windows_cache=prefix/drive_c/users/$(id -un)/AppData/Local/deno
  mkdir -p deno/npm "$windows_cache"
  ln -s "$rig/deno/npm" "$windows_cache/npm"
}

build() {
  echo "Setting up Wine, Microsoft's console host and Deno in $rig" >&2
  install_tools
  rm -rf "$rig" && mkdir -p "$rig" && cd "$rig"
  export WINEPREFIX=$rig/prefix FONTCONFIG_FILE=$rig/fonts.conf WINEDEBUG=-all
  unpack_wine
  unpack_npm "@deno/linux-x64-glibc@$DENO_VERSION" bin
  create_prefix >apt/prefix.log 2>&1 || { cat apt/prefix.log; return 1; }
  unpack_npm "@deno/win32-x64@$DENO_VERSION" apt/deno && cp apt/deno/deno.exe prefix/drive_c/windows/
  add_console_hosts
  share_packages
  rm -rf apt && touch ready
}

if [[ ! -e $rig/ready ]]; then
  mkdir -p "$(dirname "$rig")"
  exec 9>"$rig.lock" && flock 9
  [[ -e $rig/ready ]] || build >&2 </dev/null 9>&-
fi
echo "$rig"

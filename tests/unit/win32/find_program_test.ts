import { assertEquals, assertThrows } from "@std/assert";
import { findProgram } from "../../../ffi/win32/find_program.ts";
import { DureError } from "../../../src/support/errors.ts";

const { raw } = String;

function find(name, files, search = {}) {
  const isFile = (path) => files.some((file) => file.toLowerCase() === path.toLowerCase());
  return findProgram(name, { directory: raw`C:\here`, path: raw`C:\a;C:\b`, isFile, ...search });
}

Deno.test("findProgram() takes the .cmd of an npm shim, not its sh or ps1 twin", () => {
  const files = [raw`C:\a\tool`, raw`C:\a\tool.ps1`, raw`C:\a\tool.cmd`];

  const found = find("tool", files, { pathExt: ".PS1;.JS;.EXE;.CMD" });

  assertEquals(found, { image: raw`C:\a\tool.cmd`, rule: "PATH" });
});

Deno.test("findProgram() ranks by folder first, and then by PATHEXT", () => {
  const files = [raw`C:\a\x.bat`, raw`C:\a\x.cmd`, raw`C:\b\x.exe`];

  assertEquals(find("x", files).image, raw`C:\a\x.bat`);
  assertEquals(find("x", files, { pathExt: "" }).image, raw`C:\a\x.bat`);
  assertEquals(find("x", files, { pathExt: ".EXE; .cmd;;.BAT" }).image, raw`C:\a\x.cmd`);
  assertEquals(find("x.EXE", files).image, raw`C:\b\x.EXE`);
});

Deno.test("findProgram() does not take a version's dot for an extension", () => {
  assertEquals(find("python3.13", [raw`C:\b\python3.13.exe`]).image, raw`C:\b\python3.13.exe`);
});

Deno.test("findProgram() reads PATH with quotes, gaps, spaces and closing slashes", () => {
  const path = raw`;; "C:\semi;colon" ;C:/forward/;\\host\share\;`;

  for (const folder of [raw`C:\semi;colon`, raw`C:\forward`, raw`\\host\share`]) {
    assertEquals(find("x", [`${folder}\\x.exe`], { path }).image, `${folder}\\x.exe`);
  }
});

Deno.test("findProgram() never runs a bare name from the current directory", () => {
  const files = [raw`C:\here\x.exe`, raw`.\x.exe`, raw`bin\x.exe`, raw`C:\x.exe`, raw`\x.exe`];

  for (const path of [undefined, "", ";", ".", "bin", "C:", "\\"]) {
    assertThrows(() => find("x", files, { path }), DureError, raw`write .\x`);
  }
});

Deno.test("findProgram() joins every relative path to the launch directory", () => {
  for (const name of ["bin/x", raw`bin\x.exe`, raw`\bin\x`, raw`D:bin\x`]) {
    const expected = { image: raw`C:\here\bin\x.exe`, rule: "launch directory" };
    assertEquals(find(name, [raw`C:\here\bin\x.exe`, raw`C:\a\bin\x.exe`]), expected);
  }
});

Deno.test("findProgram() takes an absolute path, with or without an extension", () => {
  const files = [raw`D:\t\x`, raw`D:\t\x.cmd`, raw`D:\t\plain`];

  assertEquals(find("D:/t/x", files), { image: raw`D:\t\x.cmd`, rule: "absolute path" });
  assertEquals(find(raw`D:\t\plain`, files).image, raw`D:\t\plain`);
});

Deno.test("findProgram() says what to do about each kind of miss", () => {
  assertThrows(() => find("x", [raw`C:\b\x.ps1`]), DureError, raw`pwsh -File "C:\b\x.ps1"`);
  assertThrows(() => find("x", [raw`C:\b\x`]), DureError, "name its interpreter");
  for (const line of ["npm test", "cmd /c dir"]) {
    assertThrows(() => find(line, []), DureError, "leave the quotes off");
  }
  assertThrows(() => find("dir", []), DureError, "not on PATH\nGive its full path");
  assertThrows(() => find(raw`D:\x`, []), DureError, raw`there is no file D:\x`);
});

Deno.test("a program behind a link that the logon refuses is not reported as missing", () => {
  const search = {
    directory: "C:\\work",
    path: "C:\\bin;C:\\scoop\\node\\current",
    isFile: () => false,
    isUntrusted: (path) => path.includes("current"),
  };

  assertThrows(
    () => findProgram("node", search),
    Error,
    "current\\node: this logon may not follow",
  );
});

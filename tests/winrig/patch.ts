/**
 * Makes the rig's private copies of PE files.
 *
 *   patch.ts host FILE FOLDER           copy a console host into FOLDER, joined to drv.dll
 *   patch.ts forward FILE DLL NAME...   forward these exports to DLL
 */
const [verb, path, target, ...names] = Deno.args;

/** drv.dll serves the first. A headless host never calls the others, which Wine lacks or loads slowly. */
const HOST_IMPORTS = [
  "api-ms-win-core-io-l1-1-0",
  "api-ms-win-shell-namespace-l1-1-0",
  "ext-ms-win-uiacore-l1-1-0",
  "ext-ms-win-uiacore-l1-1-1",
  ...["icu", "d2d1", "dwrite", "dxgi", "d3d11", "d3dcompiler_47", "winmm", "usp10", "propsys"],
];

const bytes = Deno.readFileSync(path);
const view = new DataView(bytes.buffer);
const u16 = (at: number) => view.getUint16(at, true);
const u32 = (at: number) => view.getUint32(at, true);
const text = (at: number) => new TextDecoder().decode(bytes.subarray(at, bytes.indexOf(0, at)));
const put = (at: number, value: string) => bytes.set(new TextEncoder().encode(`${value}\0`), at);

const header = u32(0x3c);
const directory = (index: number) => header + 136 + index * 8;
const sections = Array.from(
  { length: u16(header + 6) },
  (_, i) => header + 24 + u16(header + 20) + i * 40,
);
const sectionOf = (rva: number) => sections.findLast((section) => u32(section + 12) <= rva)!;
const offsetOf = (rva: number) => rva - u32(sectionOf(rva) + 12) + u32(sectionOf(rva) + 20);

function renameImport(to: string, from: string): void {
  for (let entry = offsetOf(u32(directory(1))); u32(entry + 12); entry += 20) {
    const name = offsetOf(u32(entry + 12));
    if (text(name).toLowerCase() === from) put(name, to);
  }
}

/** An export forwards when it points at a string inside the export directory, so that grows into its padding. */
function forwardExport(dll: string, name: string): void {
  const start = u32(directory(0));
  const table = offsetOf(start);
  const section = sectionOf(start);
  const target = `${dll}.${name}`;
  const free = u32(section + 12) + u32(section + 8);
  const grown = u32(section + 8) + target.length + 1;
  if (grown > u32(section + 16)) throw new Error(`no room in ${path} to forward ${name}`);
  for (let i = 0; i < u32(table + 24); i++) {
    if (text(offsetOf(u32(offsetOf(u32(table + 32)) + i * 4))) !== name) continue;
    put(offsetOf(free), target);
    view.setUint32(
      offsetOf(u32(table + 28)) + u16(offsetOf(u32(table + 36)) + i * 2) * 4,
      free,
      true,
    );
    view.setUint32(section + 8, grown, true);
    return view.setUint32(directory(0) + 4, free + target.length + 1 - start, true);
  }
  throw new Error(`${path} does not export ${name}`);
}

if (verb === "host") {
  for (const name of HOST_IMPORTS) renameImport("drv.dll", `${name}.dll`);
  Deno.mkdirSync(target, { recursive: true });
  if (new TextDecoder("utf-16le").decode(bytes).includes("--win32input")) {
    Deno.writeTextFileSync(`${target}/takes-win32input`, "");
  }
  Deno.writeFileSync(`${target}/OpenConsole.exe`, bytes);
} else {
  for (const name of names) forwardExport(target, name);
  Deno.writeFileSync(path, bytes);
}

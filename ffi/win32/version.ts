import { ntdll } from "./api.ts";
import { Struct } from "./memory.ts";

const OSVERSIONINFOW = { size: 276, build: 12 };

/** From ntdll: kernel32 reports an older version to programs whose manifest does not say otherwise. */
export function windowsBuild(): number {
  const info = new Struct(OSVERSIONINFOW.size).setU32(0, OSVERSIONINFOW.size);
  ntdll().RtlGetVersion(info.bytes);
  return info.u32(OSVERSIONINFOW.build);
}

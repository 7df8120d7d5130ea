import { DureError } from "../../src/support/errors.ts";
import { kernel32, ntdll } from "./api.ts";
import { fromUnits } from "./memory.ts";

export const ERROR_FILE_NOT_FOUND = 2;
export const ERROR_PATH_NOT_FOUND = 3;
export const ERROR_ACCESS_DENIED = 5;
export const ERROR_NO_MORE_FILES = 18;
export const ERROR_SHARING_VIOLATION = 32;
export const ERROR_FILE_EXISTS = 80;
export const ERROR_INVALID_PARAMETER = 87;
export const ERROR_BROKEN_PIPE = 109;
export const ERROR_ALREADY_EXISTS = 183;
export const ERROR_BAD_EXE_FORMAT = 193;
export const ERROR_EXE_MACHINE_TYPE_MISMATCH = 216;
export const ERROR_PIPE_BUSY = 231;
export const ERROR_NO_DATA = 232;
export const ERROR_PIPE_NOT_CONNECTED = 233;
export const ERROR_UNTRUSTED_MOUNT_POINT = 448;
export const ERROR_PIPE_CONNECTED = 535;
export const ERROR_ELEVATION_REQUIRED = 740;
export const ERROR_IO_PENDING = 997;
export const ERROR_CANT_ACCESS_FILE = 1920;

/** The ways of saying that a file is not there. */
export const MISSING_FILE_CODES = [ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND];

/** A Windows call that failed, with the system's own words for why. */
export class Win32Error extends DureError {
  override name = "Win32Error";

  /**
   * @param call The function, and what it was working on where that helps.
   * @param code Defaults to the thread's last error, so construct this straight after the call:
   * another call or an `await` replaces it.
   */
  constructor(call: string, readonly code: number = kernel32().GetLastError()) {
    super(`${call} failed: ${describe(code)}`);
  }
}

/** Throws unless `result`, a BOOL just returned by `call`, says that it succeeded. */
export function check(call: string, result: number): void {
  if (result === 0) throw new Win32Error(call);
}

/** The upper half of an HRESULT whose lower half is a Win32 error. */
const HRESULT_FROM_WIN32 = 0x8007;

export function checkHresult(call: string, result: number): void {
  if (result === 0) return;
  throw new Win32Error(call, result >>> 16 === HRESULT_FROM_WIN32 ? result & 0xffff : result);
}

export function checkNtStatus(call: string, status: number): void {
  if (status !== 0) throw new Win32Error(call, ntdll().RtlNtStatusToDosError(status));
}

export function hasCode(error: unknown, ...codes: number[]): error is Win32Error {
  return error instanceof Win32Error && codes.includes(error.code);
}

/** Gives undefined in place of a failure with one of `codes`. */
export function unlessCode<T>(codes: readonly number[], attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    if (!hasCode(error, ...codes)) throw error;
  }
}

const FORMAT_MESSAGE_IGNORE_INSERTS = 0x200;
const FORMAT_MESSAGE_FROM_SYSTEM = 0x1000;

/** Such as "Access is denied (error 5)". */
export function describe(code: number): string {
  const units = new Uint16Array(512);
  const flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS;
  const length = kernel32().FormatMessageW(flags, null, code, 0, units, units.length, null);
  const words = fromUnits(units.subarray(0, length))
    // Some messages leave a gap for the file that they are about, which the caller has named.
    .replaceAll("%1", "it").replace(/\s+/g, " ").replace(/[. ]+$/, "");
  const number = `error ${code > 0xffff ? `0x${code.toString(16)}` : code}`;
  return words ? `${words} (${number})` : number;
}

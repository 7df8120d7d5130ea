/* Stands in for dure.exe at a Windows prompt on the rig, by running the bundle in the folder above.
 * It is no batch file because cmd.exe would read the arguments again.
 */
#include <windows.h>
#include <stdio.h>

#define DENO L"deno.exe run --quiet --no-config --allow-ffi --allow-read --allow-write --no-prompt" \
  L" --v8-flags=--optimize-for-size"

static BOOL WINAPI leave_to_child(DWORD event) { return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT; }

int wmain(void) {
  static WCHAR folder[32768], command[65536];
  GetModuleFileNameW(NULL, folder, 32768);
  *wcsrchr(folder, L'\\') = 0;
  WCHAR *arguments = GetCommandLineW();
  for (BOOL quoted = FALSE; *arguments && (quoted || *arguments != L' '); arguments++) quoted ^= *arguments == L'"';
  _snwprintf(command, 65535, DENO L" \"%ls\\..\\dure.js\"%ls", folder, arguments);

  STARTUPINFOW startup = { .cb = sizeof startup };
  PROCESS_INFORMATION child;
  SetConsoleCtrlHandler(leave_to_child, TRUE);
  if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
    return fprintf(stderr, "dure.exe: cannot start deno.exe (error %lu)\n", GetLastError()), 1;
  DWORD status;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  return status;
}

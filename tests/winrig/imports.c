#include <windows.h>
#include <string.h>

/* Redirects what a module imports as `name`. A null module is this program. System modules lie at the same
 * address in every process.
 */
void replace_import(HANDLE process, void *module, const char *name, void *replacement) {
  BYTE *base = module ?: GetModuleHandleW(NULL);
  IMAGE_NT_HEADERS *nt = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
  IMAGE_IMPORT_DESCRIPTOR *dll =
    (void *)(base + nt->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
  for (; dll->Name; dll++) {
    UINT64 *names = (void *)(base + dll->OriginalFirstThunk);
    void **slot = (void *)(base + dll->FirstThunk);
    for (DWORD old; *names; names++, slot++)
      if (!(*names >> 63) && !strcmp((char *)base + *names + 2, name)) {
        VirtualProtectEx(process, slot, sizeof *slot, PAGE_READWRITE, &old);
        WriteProcessMemory(process, slot, &replacement, sizeof *slot, NULL);
      }
  }
}

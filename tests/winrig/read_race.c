/* Decides a race in console hosts from before April 2025 (microsoft/terminal#18816). Such a host finds no
 * input for a read, unlocks, and only then notes that the read waits. Input that comes in between wakes
 * nobody, and lies there until more follows. Left to chance, that stalls a test now and then.
 *
 * So input is held back while a read begins. With WINRIG_READ_RACE set, the gap is widened instead.
 */
#include <windows.h>
#include <stdlib.h>

void replace_import(HANDLE process, void *module, const char *name, void *replacement); /* In imports.c. */

static CRITICAL_SECTION turn;
static void *(*host_malloc)(size_t);
static __thread BOOL handling_input, beginning_read;

/* The host's input thread has the turn from one ReadFile to the next. Its fiber reads only at start-up. */
static BOOL WINAPI read_in_turn(HANDLE file, void *buffer, DWORD size, DWORD *count, OVERLAPPED *overlapped) {
  if (handling_input) LeaveCriticalSection(&turn);
  BOOL ok = ReadFile(file, buffer, size, count, overlapped);
  handling_input = ok && *count && file == GetStdHandle(STD_INPUT_HANDLE) && !IsThreadAFiber();
  if (handling_input) EnterCriticalSection(&turn);
  return ok;
}

/* The host allocates its note inside the gap. */
static void *slow_malloc(size_t size) {
  if (beginning_read) Sleep(5);
  return host_malloc(size);
}

void begin_read(void) { EnterCriticalSection(&turn), beginning_read = TRUE; }
void read_has_begun(void) { beginning_read = FALSE, LeaveCriticalSection(&turn); }

void decide_read_race(void) {
  WCHAR path[MAX_PATH];
  InitializeCriticalSection(&turn);
  GetModuleFileNameW(NULL, path, MAX_PATH);
  if (wcsstr(path, L"\\1.23\\")) return;
  if (GetEnvironmentVariableW(L"WINRIG_READ_RACE", NULL, 0)) {
    host_malloc = (void *)GetProcAddress(GetModuleHandleW(L"ucrtbase.dll"), "malloc");
    replace_import(GetCurrentProcess(), NULL, "malloc", slow_malloc);
  } else {
    replace_import(GetCurrentProcess(), NULL, "ReadFile", read_in_turn);
  }
}

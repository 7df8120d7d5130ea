/* Wine lists threads without their states. This takes each from the Linux thread behind it, for programs that
 * look NtQuerySystemInformation up by name, as Deno's FFI does.
 */
#include <windows.h>
#include <winternl.h>

void replace_import(HANDLE process, void *module, const char *name, void *replacement); /* In imports.c. */
int __cdecl _snprintf(char *, size_t, const char *, ...);

typedef struct { INT64 kernel, user, created; UINT64 wait, start, pid, tid; ULONG priorities[2], switches, state, reason; } Thread;
typedef struct { ULONG next, count; BYTE rest[248]; Thread threads[]; } Process;

static INT64 linux_call(INT64 number, INT64 a, INT64 b, INT64 c) {
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
  return number;
}

/* Asks the Wine 10.0 server, once for each thread. */
static int linux_id(const Thread *thread) {
  enum { GET_THREAD_TIMES = 15, REQUEST_HANDLE = 3, REPLY_UNIX_TID = 7, SLOTS = 4096 };
  static struct { INT64 created; int id; } known[SLOTS];
  typeof(known[0]) *slot = &known[thread->tid / 4 % SLOTS];
  if (slot->created == thread->created && slot->id > 0) return slot->id;
  UINT (*ask)(void *) = (void *)GetProcAddress(GetModuleHandleW(L"ntdll"), "wine_server_call");
  HANDLE handle = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, thread->tid);
  int message[64] = { GET_THREAD_TIMES, [REQUEST_HANDLE] = HandleToULong(handle) };
  slot->id = ask(message) ? 0 : message[REPLY_UNIX_TID], slot->created = thread->created;
  return CloseHandle(handle), slot->id;
}

static BOOL is_runnable(int id) {
  enum { READ = 0, OPEN = 2, CLOSE = 3 };
  char path[64], stat[64] = { 0 };
  _snprintf(path, sizeof path, "/proc/%d/task/%d/stat", id, id);
  INT64 file = linux_call(OPEN, (INT64)path, 0, 0);
  if (file < 0) return FALSE;
  linux_call(READ, file, (INT64)stat, sizeof stat - 1), linux_call(CLOSE, file, 0, 0);
  char *name_end = strrchr(stat, ')');
  return name_end && (name_end[2] == 'R' || name_end[2] == 'D');
}

static NTSTATUS NTAPI query_with_states(SYSTEM_INFORMATION_CLASS kind, void *info, ULONG size, ULONG *returned) {
  enum { RUNNING = 2, WAITING = 5 };
  NTSTATUS status = NtQuerySystemInformation(kind, info, size, returned);
  if (status || kind != SystemProcessInformation) return status;
  for (Process *process = info;; process = (void *)((BYTE *)process + process->next)) {
    for (Thread *thread = process->threads; thread < process->threads + process->count; thread++)
      thread->state = is_runnable(linux_id(thread)) ? RUNNING : WAITING;
    if (!process->next) return status;
  }
}

static FARPROC WINAPI find_with_states(HMODULE module, const char *name) {
  BOOL ours = (UINT_PTR)name >> 16 && !strcmp(name, "NtQuerySystemInformation");
  return ours ? (FARPROC)(void *)query_with_states : GetProcAddress(module, name);
}

void report_thread_states(void) {
  replace_import(GetCurrentProcess(), GetModuleHandleW(NULL), "GetProcAddress", find_with_states);
}

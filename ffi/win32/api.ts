// Every Windows function that dure calls. No library loads before its first use, so this module
// imports on any platform.

import { library } from "./library.ts";

/** Handles travel as integers: Deno's pointer type cannot be compared or stored in a struct. */
const HANDLE = "usize";
const ADDRESS = "usize";
const BOOL = "i32";
const DWORD = "u32";
const HRESULT = "u32";
const NTSTATUS = "u32";
/** Passed as one integer, columns in the low half, which is how both processors pass the struct. */
const COORD = "u32";
const IN = "buffer";
const OUT = "buffer";

/** Both kernel32 and conpty.dll export these. Windows lacks them before 10 version 1809. */
// deno-fmt-ignore
export const CONPTY = {
  CreatePseudoConsole: { optional: true, result: HRESULT, parameters: [
    /* size */ COORD, /* hInput */ HANDLE, /* hOutput */ HANDLE, /* dwFlags */ DWORD,
    /* phPC */ OUT] },
  ResizePseudoConsole: { optional: true, result: HRESULT, parameters: [
    /* hPC */ HANDLE, /* size */ COORD] },
  ClosePseudoConsole: { optional: true, nonblocking: true, result: "void", parameters: [
    /* hPC */ HANDLE] },
} as const;

// deno-fmt-ignore
const KERNEL32 = {
  GetLastError: { result: DWORD, parameters: [] },
  CloseHandle: { result: BOOL, parameters: [/* hObject */ HANDLE] },
  DuplicateHandle: { result: BOOL, parameters: [
    /* hSourceProcessHandle */ HANDLE, /* hSourceHandle */ HANDLE, /* hTargetProcessHandle */ HANDLE,
    /* lpTargetHandle */ OUT, /* dwDesiredAccess */ DWORD, /* bInheritHandle */ BOOL,
    /* dwOptions */ DWORD] },
  LocalFree: { result: ADDRESS, parameters: [/* hMem */ ADDRESS] },
  lstrlenW: { result: "i32", parameters: [/* lpString */ ADDRESS] },
  FormatMessageW: { result: DWORD, parameters: [
    /* dwFlags */ DWORD, /* lpSource */ IN, /* dwMessageId */ DWORD, /* dwLanguageId */ DWORD,
    /* lpBuffer */ OUT, /* nSize */ DWORD, /* Arguments */ IN] },

  // Files and pipes
  CreateFileW: { result: HANDLE, parameters: [
    /* lpFileName */ IN, /* dwDesiredAccess */ DWORD, /* dwShareMode */ DWORD,
    /* lpSecurityAttributes */ IN, /* dwCreationDisposition */ DWORD,
    /* dwFlagsAndAttributes */ DWORD, /* hTemplateFile */ HANDLE] },
  ReadFile: { result: BOOL, parameters: [
    /* hFile */ HANDLE, /* lpBuffer */ OUT, /* nNumberOfBytesToRead */ DWORD,
    /* lpNumberOfBytesRead */ OUT, /* lpOverlapped */ OUT] },
  WriteFile: { result: BOOL, parameters: [
    /* hFile */ HANDLE, /* lpBuffer */ IN, /* nNumberOfBytesToWrite */ DWORD,
    /* lpNumberOfBytesWritten */ OUT, /* lpOverlapped */ OUT] },
  FlushFileBuffers: { nonblocking: true, result: BOOL, parameters: [/* hFile */ HANDLE] },
  MoveFileExW: { result: BOOL, parameters: [
    /* lpExistingFileName */ IN, /* lpNewFileName */ IN, /* dwFlags */ DWORD] },
  SetFileInformationByHandle: { result: BOOL, parameters: [
    /* hFile */ HANDLE, /* FileInformationClass */ DWORD, /* lpFileInformation */ IN,
    /* dwBufferSize */ DWORD] },
  GetFileAttributesW: { result: DWORD, parameters: [/* lpFileName */ IN] },
  CreateDirectoryW: { result: BOOL, parameters: [
    /* lpPathName */ IN, /* lpSecurityAttributes */ IN] },
  RemoveDirectoryW: { result: BOOL, parameters: [/* lpPathName */ IN] },
  DeleteFileW: { result: BOOL, parameters: [/* lpFileName */ IN] },
  GetFileSizeEx: { result: BOOL, parameters: [/* hFile */ HANDLE, /* lpFileSize */ OUT] },
  FindFirstFileW: { result: HANDLE, parameters: [/* lpFileName */ IN, /* lpFindFileData */ OUT] },
  FindNextFileW: { result: BOOL, parameters: [/* hFindFile */ HANDLE, /* lpFindFileData */ OUT] },
  FindClose: { result: BOOL, parameters: [/* hFindFile */ HANDLE] },
  GetFullPathNameW: { result: DWORD, parameters: [
    /* lpFileName */ IN, /* nBufferLength */ DWORD, /* lpBuffer */ OUT, /* lpFilePart */ OUT] },
  GetFinalPathNameByHandleW: { result: DWORD, parameters: [
    /* hFile */ HANDLE, /* lpszFilePath */ OUT, /* cchFilePath */ DWORD, /* dwFlags */ DWORD] },
  GetSystemDirectoryW: { result: DWORD, parameters: [/* lpBuffer */ OUT, /* uSize */ DWORD] },
  CreateNamedPipeW: { result: HANDLE, parameters: [
    /* lpName */ IN, /* dwOpenMode */ DWORD, /* dwPipeMode */ DWORD, /* nMaxInstances */ DWORD,
    /* nOutBufferSize */ DWORD, /* nInBufferSize */ DWORD, /* nDefaultTimeOut */ DWORD,
    /* lpSecurityAttributes */ IN] },
  ConnectNamedPipe: { result: BOOL, parameters: [/* hNamedPipe */ HANDLE, /* lpOverlapped */ OUT] },
  SetNamedPipeHandleState: { result: BOOL, parameters: [
    /* hNamedPipe */ HANDLE, /* lpMode */ IN, /* lpMaxCollectionCount */ IN,
    /* lpCollectDataTimeout */ IN] },
  WaitNamedPipeW: { result: BOOL, parameters: [/* lpNamedPipeName */ IN, /* nTimeOut */ DWORD] },
  GetNamedPipeServerProcessId: { result: BOOL, parameters: [
    /* Pipe */ HANDLE, /* ServerProcessId */ OUT] },

  // Waiting
  CreateIoCompletionPort: { result: HANDLE, parameters: [
    /* FileHandle */ HANDLE, /* ExistingCompletionPort */ HANDLE, /* CompletionKey */ ADDRESS,
    /* NumberOfConcurrentThreads */ DWORD] },
  SetFileCompletionNotificationModes: { result: BOOL, parameters: [
    /* FileHandle */ HANDLE, /* Flags */ "u8"] },
  GetQueuedCompletionStatusEx: { nonblocking: true, result: BOOL, parameters: [
    /* CompletionPort */ HANDLE, /* lpCompletionPortEntries */ OUT, /* ulCount */ DWORD,
    /* ulNumEntriesRemoved */ OUT, /* dwMilliseconds */ DWORD, /* fAlertable */ BOOL] },
  PostQueuedCompletionStatus: { result: BOOL, parameters: [
    /* CompletionPort */ HANDLE, /* dwNumberOfBytesTransferred */ DWORD,
    /* dwCompletionKey */ ADDRESS, /* lpOverlapped */ IN] },
  GetOverlappedResult: { result: BOOL, parameters: [
    /* hFile */ HANDLE, /* lpOverlapped */ IN, /* lpNumberOfBytesTransferred */ OUT,
    /* bWait */ BOOL] },
  CancelIoEx: { result: BOOL, parameters: [/* hFile */ HANDLE, /* lpOverlapped */ IN] },
  CreateEventW: { result: HANDLE, parameters: [
    /* lpEventAttributes */ IN, /* bManualReset */ BOOL, /* bInitialState */ BOOL, /* lpName */ IN] },
  SetEvent: { result: BOOL, parameters: [/* hEvent */ HANDLE] },
  Sleep: { result: "void", parameters: [/* dwMilliseconds */ DWORD] },
  WaitForSingleObject: { result: DWORD, parameters: [
    /* hHandle */ HANDLE, /* dwMilliseconds */ DWORD] },
  WaitForMultipleObjects: { nonblocking: true, result: DWORD, parameters: [
    /* nCount */ DWORD, /* lpHandles */ IN, /* bWaitAll */ BOOL, /* dwMilliseconds */ DWORD] },

  // Processes and jobs
  CreateProcessW: { result: BOOL, parameters: [
    /* lpApplicationName */ IN, /* lpCommandLine */ OUT, /* lpProcessAttributes */ IN,
    /* lpThreadAttributes */ IN, /* bInheritHandles */ BOOL, /* dwCreationFlags */ DWORD,
    /* lpEnvironment */ IN, /* lpCurrentDirectory */ IN, /* lpStartupInfo */ IN,
    /* lpProcessInformation */ OUT] },
  InitializeProcThreadAttributeList: { result: BOOL, parameters: [
    /* lpAttributeList */ OUT, /* dwAttributeCount */ DWORD, /* dwFlags */ DWORD, /* lpSize */ OUT] },
  UpdateProcThreadAttribute: { result: BOOL, parameters: [
    /* lpAttributeList */ OUT, /* dwFlags */ DWORD, /* Attribute */ ADDRESS, /* lpValue */ ADDRESS,
    /* cbSize */ "usize", /* lpPreviousValue */ OUT, /* lpReturnSize */ OUT] },
  DeleteProcThreadAttributeList: { result: "void", parameters: [/* lpAttributeList */ OUT] },
  ResumeThread: { result: DWORD, parameters: [/* hThread */ HANDLE] },
  OpenProcess: { result: HANDLE, parameters: [
    /* dwDesiredAccess */ DWORD, /* bInheritHandle */ BOOL, /* dwProcessId */ DWORD] },
  GetProcessId: { result: DWORD, parameters: [/* Process */ HANDLE] },
  GetProcessTimes: { result: BOOL, parameters: [
    /* hProcess */ HANDLE, /* lpCreationTime */ OUT, /* lpExitTime */ OUT, /* lpKernelTime */ OUT,
    /* lpUserTime */ OUT] },
  GetExitCodeProcess: { result: BOOL, parameters: [/* hProcess */ HANDLE, /* lpExitCode */ OUT] },
  TerminateProcess: { result: BOOL, parameters: [/* hProcess */ HANDLE, /* uExitCode */ DWORD] },
  GetEnvironmentVariableW: { result: DWORD, parameters: [
    /* lpName */ IN, /* lpBuffer */ OUT, /* nSize */ DWORD] },
  GetEnvironmentStringsW: { result: ADDRESS, parameters: [] },
  FreeEnvironmentStringsW: { result: BOOL, parameters: [/* penv */ ADDRESS] },
  CreateJobObjectW: { result: HANDLE, parameters: [/* lpJobAttributes */ IN, /* lpName */ IN] },
  SetInformationJobObject: { result: BOOL, parameters: [
    /* hJob */ HANDLE, /* JobObjectInformationClass */ DWORD, /* lpJobObjectInformation */ IN,
    /* cbJobObjectInformationLength */ DWORD] },
  QueryInformationJobObject: { result: BOOL, parameters: [
    /* hJob */ HANDLE, /* JobObjectInformationClass */ DWORD, /* lpJobObjectInformation */ OUT,
    /* cbJobObjectInformationLength */ DWORD, /* lpReturnLength */ OUT] },
  AssignProcessToJobObject: { result: BOOL, parameters: [/* hJob */ HANDLE, /* hProcess */ HANDLE] },
  IsProcessInJob: { result: BOOL, parameters: [
    /* ProcessHandle */ HANDLE, /* JobHandle */ HANDLE, /* Result */ OUT] },
  TerminateJobObject: { result: BOOL, parameters: [/* hJob */ HANDLE, /* uExitCode */ DWORD] },

  // Consoles
  ...CONPTY,
  GetOEMCP: { result: DWORD, parameters: [] },
  GetConsoleCP: { result: DWORD, parameters: [] },
  GetConsoleOutputCP: { result: DWORD, parameters: [] },
  SetConsoleCP: { result: BOOL, parameters: [/* wCodePageID */ DWORD] },
  SetConsoleOutputCP: { result: BOOL, parameters: [/* wCodePageID */ DWORD] },
  GetStdHandle: { result: HANDLE, parameters: [/* nStdHandle */ "i32"] },
  GetConsoleMode: { result: BOOL, parameters: [/* hConsoleHandle */ HANDLE, /* lpMode */ OUT] },
  SetConsoleMode: { result: BOOL, parameters: [/* hConsoleHandle */ HANDLE, /* dwMode */ DWORD] },
  SetConsoleCtrlHandler: { result: BOOL, parameters: [/* HandlerRoutine */ IN, /* Add */ BOOL] },
  GetConsoleScreenBufferInfo: { result: BOOL, parameters: [
    /* hConsoleOutput */ HANDLE, /* lpConsoleScreenBufferInfo */ OUT] },
  AttachConsole: { result: BOOL, parameters: [/* dwProcessId */ DWORD] },
  FreeConsole: { result: BOOL, parameters: [] },
  GetConsoleProcessList: { result: DWORD, parameters: [
    /* lpdwProcessList */ OUT, /* dwProcessCount */ DWORD] },
  ReadConsoleInputW: { nonblocking: true, result: BOOL, parameters: [
    /* hConsoleInput */ HANDLE, /* lpBuffer */ OUT, /* nLength */ DWORD,
    /* lpNumberOfEventsRead */ OUT] },
  PeekConsoleInputW: { result: BOOL, parameters: [
    /* hConsoleInput */ HANDLE, /* lpBuffer */ OUT, /* nLength */ DWORD,
    /* lpNumberOfEventsRead */ OUT] },
  WriteConsoleInputW: { result: BOOL, parameters: [
    /* hConsoleInput */ HANDLE, /* lpBuffer */ IN, /* nLength */ DWORD,
    /* lpNumberOfEventsWritten */ OUT] },
  WriteConsoleW: { result: BOOL, parameters: [
    /* hConsoleOutput */ HANDLE, /* lpBuffer */ IN, /* nNumberOfCharsToWrite */ DWORD,
    /* lpNumberOfCharsWritten */ OUT, /* lpReserved */ IN] },
} as const;

// deno-fmt-ignore
const ADVAPI32 = {
  OpenProcessToken: { result: BOOL, parameters: [
    /* ProcessHandle */ HANDLE, /* DesiredAccess */ DWORD, /* TokenHandle */ OUT] },
  GetTokenInformation: { result: BOOL, parameters: [
    /* TokenHandle */ HANDLE, /* TokenInformationClass */ DWORD, /* TokenInformation */ OUT,
    /* TokenInformationLength */ DWORD, /* ReturnLength */ OUT] },
  ConvertSidToStringSidW: { result: BOOL, parameters: [/* Sid */ ADDRESS, /* StringSid */ OUT] },
  ConvertStringSecurityDescriptorToSecurityDescriptorW: { result: BOOL, parameters: [
    /* StringSecurityDescriptor */ IN, /* StringSDRevision */ DWORD, /* SecurityDescriptor */ OUT,
    /* SecurityDescriptorSize */ OUT] },
} as const;

// deno-fmt-ignore
const SHELL32 = {
  SHGetFolderPathW: { result: HRESULT, parameters: [
    /* hwnd */ HANDLE, /* csidl */ "i32", /* hToken */ HANDLE, /* dwFlags */ DWORD,
    /* pszPath */ OUT] },
} as const;

const USER32 = {
  GetSystemMetrics: { result: "i32", parameters: [/* nIndex */ "i32"] },
} as const;

// deno-fmt-ignore
const NTDLL = {
  RtlGetVersion: { result: NTSTATUS, parameters: [/* lpVersionInformation */ OUT] },
  RtlNtStatusToDosError: { result: DWORD, parameters: [/* Status */ NTSTATUS] },
  NtQuerySystemInformation: { result: NTSTATUS, parameters: [
    /* SystemInformationClass */ DWORD, /* SystemInformation */ OUT,
    /* SystemInformationLength */ DWORD, /* ReturnLength */ OUT] },
  // These return their error, where a kernel32 call would leave it behind on its pool thread.
  NtCreateFile: { nonblocking: true, result: NTSTATUS, parameters: [
    /* FileHandle */ OUT, /* DesiredAccess */ DWORD, /* ObjectAttributes */ IN,
    /* IoStatusBlock */ OUT, /* AllocationSize */ IN, /* FileAttributes */ DWORD,
    /* ShareAccess */ DWORD, /* CreateDisposition */ DWORD, /* CreateOptions */ DWORD,
    /* EaBuffer */ IN, /* EaLength */ DWORD] },
  NtWriteFile: { nonblocking: true, result: NTSTATUS, parameters: [
    /* FileHandle */ HANDLE, /* Event */ HANDLE, /* ApcRoutine */ IN, /* ApcContext */ IN,
    /* IoStatusBlock */ OUT, /* Buffer */ IN, /* Length */ DWORD, /* ByteOffset */ IN,
    /* Key */ IN] },
  NtClose: { nonblocking: true, result: NTSTATUS, parameters: [/* Handle */ HANDLE] },
} as const;

// deno-fmt-ignore
export const BCRYPT = {
  BCryptHash: { result: NTSTATUS, parameters: [
    /* hAlgorithm */ HANDLE, /* pbSecret */ IN, /* cbSecret */ DWORD, /* pbInput */ IN,
    /* cbInput */ DWORD, /* pbOutput */ OUT, /* cbOutput */ DWORD] },
} as const;

// These are all known DLLs, which Windows loads from System32 whatever the search path holds.
export const kernel32 = library("kernel32.dll", KERNEL32);
export const advapi32 = library("advapi32.dll", ADVAPI32);
export const shell32 = library("shell32.dll", SHELL32);
export const user32 = library("user32.dll", USER32);
export const ntdll = library("ntdll.dll", NTDLL);

export const INFINITE = 0xffff_ffff;

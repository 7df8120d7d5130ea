/* Runs the Linux program PROGRAM on this process's standard handles. As ssh.exe it stands in for
 * Windows' own, and as env.exe it runs any other.
 *
 * Wine gives a Linux program sockets but no pipes, and cannot wait for one. So a shell runs it on one
 * socket, connects two more for its standard error and its status, and ends it when we have gone.
 */
#include <winsock2.h>
#include <windows.h>
#include <stdio.h>

#define SCRIPT L"exec 3<>/dev/tcp/127.0.0.1/$0 4<>/dev/tcp/127.0.0.1/$0; " \
  PROGRAM L" \\\"$@\\\" <&0 2>&3 3>&- 4>&- & child=$!; exec <&- >&- 2>&- 3>&-; " \
  L"{ read -u 4; kill $child; } & wait $child; status=$?; kill $!; echo $status >&4"

static DWORD WINAPI copy_in(void *socket) {
  static char bytes[65536];
  for (DWORD count; ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &count, NULL) && count;)
    send((SOCKET)socket, bytes, count, 0);
  return shutdown((SOCKET)socket, SD_SEND);
}

static void copy_out(SOCKET socket, DWORD handle) {
  char bytes[65536];
  DWORD written;
  for (int count; (count = recv(socket, bytes, sizeof bytes, 0)) > 0;)
    WriteFile(GetStdHandle(handle), bytes, count, &written, NULL);
}

static DWORD WINAPI copy_errors(void *socket) { return copy_out((SOCKET)socket, STD_ERROR_HANDLE), 0; }

int wmain(void) {
  WSADATA winsock;
  WSAStartup(MAKEWORD(2, 2), &winsock);
  struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
  int length = sizeof address, on = 1;
  SOCKET listener = socket(AF_INET, SOCK_STREAM, 0), theirs = socket(AF_INET, SOCK_STREAM, 0);
  bind(listener, (void *)&address, length);
  listen(listener, 3);
  getsockname(listener, (void *)&address, &length);
  connect(theirs, (void *)&address, length);
  SOCKET ours = accept(listener, NULL, NULL);
  setsockopt(ours, IPPROTO_TCP, TCP_NODELAY, (char *)&on, sizeof on);
  setsockopt(theirs, IPPROTO_TCP, TCP_NODELAY, (char *)&on, sizeof on);

  static WCHAR command[65536];
  WCHAR *arguments = GetCommandLineW();
  for (BOOL quoted = FALSE; *arguments && (quoted || *arguments != L' '); arguments++) quoted ^= *arguments == L'"';
  _snwprintf(command, 65535, L"bash -c \"" SCRIPT L"\" %d%ls", ntohs(address.sin_port), arguments);
  STARTUPINFOW startup = {
    .cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = (HANDLE)theirs, .hStdOutput = (HANDLE)theirs,
  };
  PROCESS_INFORMATION child;
  if (!CreateProcessW(L"Z:\\bin\\bash", command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
    return fprintf(stderr, PROGRAM ".exe: cannot start bash (error %lu)\n", GetLastError()), 1;
  closesocket(theirs);

  HANDLE errors = CreateThread(NULL, 0, copy_errors, (void *)accept(listener, NULL, NULL), 0, NULL);
  SOCKET ending = accept(listener, NULL, NULL);
  CreateThread(NULL, 0, copy_in, (void *)ours, 0, NULL);
  copy_out(ours, STD_OUTPUT_HANDLE);
  char status[8] = "255";
  recv(ending, status, sizeof status - 1, 0);
  WaitForSingleObject(errors, INFINITE);
  return atoi(status);
}

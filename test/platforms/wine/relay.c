// Stands where chrome.exe would. It takes the debugging pipe as Chromium does, from the C runtime's descriptors 3 and
// 4, and relays it to RELAY_PORT, behind which the test runs a real browser.
#include <winsock2.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static SOCKET browser;

static DWORD WINAPI relay_answers(void *pipe) {
  char bytes[4096];
  DWORD written;
  for (int count; (count = recv(browser, bytes, sizeof bytes, 0)) > 0;) WriteFile(pipe, bytes, count, &written, NULL);
  ExitProcess(0);
}

// As Chromium does, it holds a file in the profile that it was given.
static void lock_profile(int count, wchar_t **arguments) {
  const wchar_t *flag = L"--user-data-dir=";
  wchar_t file[1024];
  for (int index = 1; index < count; index++) {
    if (wcsncmp(arguments[index], flag, wcslen(flag))) continue;
    _snwprintf(file, 1023, L"%ls\\lockfile", arguments[index] + wcslen(flag));
    CreateFileW(file, GENERIC_WRITE, FILE_SHARE_READ, NULL, CREATE_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
  }
}

int wmain(int count, wchar_t **arguments) {
  lock_profile(count, arguments);
  WSADATA started;
  WSAStartup(MAKEWORD(2, 2), &started);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(getenv("RELAY_PORT")))};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  browser = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(browser, (struct sockaddr *)&address, sizeof address)) return 1;
  CreateThread(NULL, 0, relay_answers, (HANDLE)_get_osfhandle(4), 0, NULL);

  char bytes[4096];
  for (DWORD count; ReadFile((HANDLE)_get_osfhandle(3), bytes, sizeof bytes, &count, NULL) && count > 0;) {
    send(browser, bytes, count, 0);
  }
  return 0;
}

import { invalidArguments, SidehandError, unsupported } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import type { LaunchRequest } from '../../desktop.js';
import { C } from './constants.js';
import { kernel32, koffi, ole32, shell32, win32Error } from './win32.js';

/** The inverse of CommandLineToArgvW: backslashes are literal, except before a quote. */
function quoteArgument(argument: string): string {
  if (/^[^\s"]+$/.test(argument)) return argument;
  return `"${argument.replace(/(\\*)("|$)/g, (_, slashes: string, end: string) => slashes + slashes + (end && '\\"'))}"`;
}

function shellExecute(file: string, args: string[]): number | undefined {
  // cmd.exe has other rules, under which an argument can turn into a command.
  if (/\.(bat|cmd)[. ]*$/i.test(file) && args.some((argument) => /["%^&|<>!\r\n]/.test(argument))) {
    throw invalidArguments('A batch file cannot be given an argument with any of " % ^ & | < > ! or a line break.');
  }
  ole32.CoInitializeEx(null, C.COINIT_APARTMENTTHREADED | C.COINIT_DISABLE_OLE1DDE);
  const info = {
    cbSize: koffi().sizeof('SHELLEXECUTEINFOW'),
    fMask: C.SEE_MASK_NOCLOSEPROCESS | C.SEE_MASK_NOASYNC | C.SEE_MASK_FLAG_NO_UI,
    lpFile: file,
    lpParameters: args.map(quoteArgument).join(' ') || null,
    nShow: C.SW_SHOWNOACTIVATE,
    hProcess: 0,
  };
  if (!shell32.ShellExecuteExW(info)) throw launchError(file, kernel32.GetLastError());
  // There is no process where a running app, or the shell itself, took the request.
  if (!info.hProcess) return undefined;
  const pid = kernel32.GetProcessId(info.hProcess);
  kernel32.CloseHandle(info.hProcess);
  return pid;
}

function launchError(file: string, code: number): SidehandError {
  if (code === C.ERROR_FILE_NOT_FOUND || code === C.ERROR_PATH_NOT_FOUND) {
    return new SidehandError('file_not_found', `Windows cannot find ${quote(file)}.`, 'Call list_apps for the names.');
  }
  if (code !== C.ERROR_NO_ASSOCIATION) return win32Error(`start ${quote(file)}`, code);
  return unsupported(`No app is set to open ${quote(file)}.`, 'Name the app to launch.');
}

export function packagedApp(aumid: string): string {
  return `shell:AppsFolder\\${aumid}`;
}

export function launch({ target, args, urls }: LaunchRequest): number | undefined {
  switch (target.kind) {
    case 'installed':
      return shellExecute(target.app.location, [...args, ...urls]);
    case 'path':
      return shellExecute(target.path, [...args, ...urls]);
    case 'aumid':
      return shellExecute(packagedApp(target.id), [...args, ...urls]);
    case 'default':
      return urls.map((url) => shellExecute(url, []))[0];
    case 'bundle_id':
      throw unsupported('A bundle_id names a macOS app.', 'Give name, path or aumid.');
  }
}

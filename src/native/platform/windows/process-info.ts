import path from 'node:path';
import { C } from './constants.js';
import { advapi32, decode, encode, iphlpapi, kernel32, koffi, ntdll, shell32, wideText, type Struct } from './win32.js';

/** Undefined if there is no such process, or it is not ours to look at. */
function withProcess<T>(pid: number, read: (handle: number) => T, access = 0): T | undefined {
  const handle = kernel32.OpenProcess(C.PROCESS_QUERY_LIMITED_INFORMATION | access, 0, pid);
  if (!handle) return undefined;
  try {
    return read(handle);
  } finally {
    kernel32.CloseHandle(handle);
  }
}

/** The program's file name, without folder or extension. */
export function programOf(pid: number): string {
  const file = withProcess(pid, (handle) =>
    wideText(1024, (buffer, units) => kernel32.QueryFullProcessImageNameW(handle, 0, buffer, [units])),
  );
  return path.win32.parse(file ?? '').name;
}

export function sessionOf(pid: number): number | undefined {
  const session: [number] = [0];
  return kernel32.ProcessIdToSessionId(pid, session) ? session[0] : undefined;
}

/** The mandatory level: 0x2000 for an ordinary process, 0x3000 for one run as administrator. */
export function integrityOf(pid: number): number | undefined {
  return withProcess(pid, (handle) => {
    const token: [number] = [0];
    if (!advapi32.OpenProcessToken(handle, C.TOKEN_QUERY, token)) return undefined;
    const label = Buffer.alloc(128);
    const read = advapi32.GetTokenInformation(token[0], C.TokenIntegrityLevel, label, label.length, [0]);
    kernel32.CloseHandle(token[0]);
    // The label starts with a pointer to a SID, whose one sub-authority is the level.
    const level = label.readBigUInt64LE() + BigInt(C['offsetof(SID, SubAuthority)']);
    return read ? (koffi().decode(level, 'DWORD') as number) : undefined;
  });
}

function basicsOf(handle: number): Struct<'PROCESS_BASIC_INFORMATION'> | undefined {
  const bytes = encode('PROCESS_BASIC_INFORMATION');
  const status = ntdll.NtQueryInformationProcess(handle, C.ProcessBasicInformation, bytes, bytes.length, null);
  return status === 0 ? decode('PROCESS_BASIC_INFORMATION', bytes) : undefined;
}

export function parentOf(pid: number): number | undefined {
  return withProcess(pid, basicsOf)?.InheritedFromUniqueProcessId || undefined;
}

function readCommandLine(handle: number): string | undefined {
  const read = (base: bigint | null | undefined, offset: number, length: number): Buffer | undefined => {
    const bytes = Buffer.alloc(length);
    return base && kernel32.ReadProcessMemory(handle, base + BigInt(offset), bytes, length, null) ? bytes : undefined;
  };
  const peb = BigInt(basicsOf(handle)?.PebBaseAddress ?? 0);
  const parameters = read(peb, C['offsetof(PEB, ProcessParameters)'], 8)?.readBigUInt64LE();
  const offset = C['offsetof(RTL_USER_PROCESS_PARAMETERS, CommandLine)'];
  const bytes = read(parameters, offset, koffi().sizeof('UNICODE_STRING'));
  const line = bytes && decode('UNICODE_STRING', bytes);
  return line && read(line.Buffer, 0, line.Length)?.toString('utf16le');
}

export function commandLineOf(pid: number): string[] | undefined {
  const line = withProcess(pid, readCommandLine, C.PROCESS_VM_READ);
  const count: [number] = [0];
  const words = line ? shell32.CommandLineToArgvW(line, count) : null;
  if (!words) return undefined;
  const args = koffi().decode(words, 'LPCWSTR', count[0]) as string[];
  kernel32.LocalFree(words);
  return args;
}

const TCP_TABLES = [
  {
    family: C.AF_INET,
    rows: C['offsetof(MIB_TCPTABLE_OWNER_PID, table)'],
    rowSize: C['sizeof(MIB_TCPROW_OWNER_PID)'],
    port: C['offsetof(MIB_TCPROW_OWNER_PID, dwLocalPort)'],
    owner: C['offsetof(MIB_TCPROW_OWNER_PID, dwOwningPid)'],
  },
  {
    family: C.AF_INET6,
    rows: C['offsetof(MIB_TCP6TABLE_OWNER_PID, table)'],
    rowSize: C['sizeof(MIB_TCP6ROW_OWNER_PID)'],
    port: C['offsetof(MIB_TCP6ROW_OWNER_PID, dwLocalPort)'],
    owner: C['offsetof(MIB_TCP6ROW_OWNER_PID, dwOwningPid)'],
  },
];

function listenerTable(family: number, bytes = 4096): Buffer | undefined {
  const table = Buffer.alloc(bytes);
  const needed: [number] = [bytes];
  const error = iphlpapi.GetExtendedTcpTable(table, needed, 0, family, C.TCP_TABLE_OWNER_PID_LISTENER, 0);
  if (error === C.ERROR_INSUFFICIENT_BUFFER) return listenerTable(family, needed[0] * 2);
  return error ? undefined : table;
}

export function listeningPortsOf(pid: number): number[] {
  const ports = TCP_TABLES.flatMap(({ family, rows, rowSize, port, owner }) => {
    const table = listenerTable(family);
    if (!table) return [];
    return Array.from({ length: table.readUInt32LE() }, (_, index) => table.subarray(rows + index * rowSize))
      .filter((row) => row.readUInt32LE(owner) === pid)
      .map((row) => row.readUInt16BE(port));
  });
  return [...new Set(ports)];
}

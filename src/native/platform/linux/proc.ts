// What /proc says of other processes. A process that has gone, or is another user's, reads as empty.
import { readdir, readFile, readlink } from 'node:fs/promises';
import { ignore } from '../../../contract/debug.js';

const LISTENING = '0A';

export function procFile(pid: number, name: string): Promise<string> {
  return readFile(`/proc/${pid}/${name}`, 'utf8').catch(ignore('reading /proc', ''));
}

export async function parentOf(pid: number): Promise<number | undefined> {
  return Number(/^PPid:\s*(\d+)/m.exec(await procFile(pid, 'status'))?.[1]) || undefined;
}

export async function commandLine(pid: number): Promise<string[] | undefined> {
  const words = (await procFile(pid, 'cmdline')).replace(/\0+$/, '').split('\0');
  if (!words[0]) return undefined;
  // Chromium rewrites its arguments as one string.
  return words.length === 1 ? words[0].split(/ (?=--)/) : words;
}

export async function listeningPorts(pid: number): Promise<number[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(ignore("listing a process's files", []));
  const open = await Promise.all(
    descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(ignore("reading a process's file", ''))),
  );
  const tables = await Promise.all([procFile(pid, 'net/tcp'), procFile(pid, 'net/tcp6')]);
  const ports = tables
    .flatMap((table) => table.split('\n').map((row) => row.trim().split(/\s+/)))
    .filter((row) => row[3] === LISTENING && open.includes(`socket:[${row[9]}]`))
    .map((row) => parseInt(row[1]!.split(':')[1]!, 16));
  return [...new Set(ports)];
}

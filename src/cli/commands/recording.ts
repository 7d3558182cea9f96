import { existsSync, writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { invalidArguments } from '../../contract/errors.js';
import { addDaemonFlags, callAndPrint, type DaemonFlags } from '../daemon-call.js';

type Flags = DaemonFlags & { session?: string; video?: boolean };

function daemonCommand(parent: Command, name: string, description: string): Command {
  const command = parent.command(name).description(description);
  return addDaemonFlags(command.option('--session <label>', 'the session (default: default)'));
}

async function exportTo(folder: string, { out }: { out?: string }): Promise<void> {
  if (out && existsSync(out)) throw invalidArguments(`${out} exists already.`, 'Give a new file.');
  const { yaml, doubts } = (await import('../../teach/draft/export.js')).exportRecording(folder);
  for (const doubt of doubts) console.error(`sidehand: ${doubt}`);
  if (out) writeFileSync(out, yaml, { flag: 'wx' });
  process.stdout.write(out ? `${out}\n` : yaml);
}

export function define(command: Command): void {
  daemonCommand(command, 'start', "Record each action of a daemon's session")
    .argument('<folder>', 'a new or empty folder')
    .option('--video', 'also film the tab or window, if ffmpeg is installed')
    .action((folder: string, flags: Flags) =>
      callAndPrint('start_recording', { output_dir: folder, record_video: flags.video, session: flags.session }, flags),
    );
  daemonCommand(command, 'stop', 'Stop recording').action((flags: Flags) =>
    callAndPrint('stop_recording', { session: flags.session }, flags),
  );
  daemonCommand(command, 'status', 'Show whether a session is being recorded').action((flags: Flags) =>
    callAndPrint('get_recording_state', { session: flags.session }, flags),
  );
  command
    .command('render')
    .description('Write a recording as one HTML file')
    .argument('<folder>', 'the recording')
    .option('--out <file>', 'default: report.html in the recording')
    .action(async (folder: string, { out }: { out?: string }) => {
      console.log((await import('../../recordings/render.js')).renderRecording(folder, out));
    });
  command
    .command('export')
    .description('Turn a recording into a flow')
    .argument('<folder>', 'the recording')
    .option('--out <file>', 'a new file (default: standard output)')
    .action(exportTo);
}

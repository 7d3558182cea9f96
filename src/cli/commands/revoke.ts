import { Option, type Command } from 'commander';
import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { addSocketFlags, ifRunning, type SocketFlags } from '../daemon-call.js';
import { EXIT, printJson } from '../output.js';

export function define(command: Command): void {
  command.option('--session <label>', 'end this session');
  command.addOption(new Option('--all', 'end every session').conflicts('session'));
  addSocketFlags(command).action(async (flags: SocketFlags & { session?: string; all?: boolean }) => {
    if (!flags.all && !flags.session) throw invalidArguments('Say what to revoke.', 'Give --session LABEL or --all.');
    const { ended = [] } = (await ifRunning(flags, (daemon) => daemon.revoke(flags.session))) ?? {};
    // A mistyped label must not pass for a session that was ended.
    if (flags.session && ended.length === 0) process.exitCode = EXIT.notOk;
    if (flags.json) printJson({ ended });
    else console.log(ended.length > 0 ? `Ended ${ended.map(quote).join(', ')}.` : 'There was no such session.');
  });
}

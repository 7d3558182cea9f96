import { Command } from 'commander';
import { packageVersion } from '../contract/package.js';

interface Entry {
  summary: string;
  /** `define` adds the command's arguments, options and action. One that describes the others can ask for them. */
  load(): Promise<{ define(command: Command, wholeProgram: () => Promise<Command>): void }>;
}

/** Only the command that is run gets loaded, as start-up time counts on every call. */
const COMMANDS: Record<string, Entry> = {
  app: {
    summary: 'Open the app, in which jobs are taught, run, corrected and scheduled',
    load: () => import('./commands/app.js'),
  },
  job: {
    summary: 'Save a flow as a job, which runs on a schedule or for each new file',
    load: () => import('./commands/job.js'),
  },
  mcp: { summary: 'Serve MCP on stdio', load: () => import('./commands/mcp.js') },
  serve: {
    summary: 'Run the daemon, on a local socket and optionally a port',
    load: () => import('./commands/serve.js'),
  },
  call: { summary: 'Call a tool in the daemon, starting it if need be', load: () => import('./commands/call.js') },
  run: {
    summary: 'Take each row of a spreadsheet through a flow, at most once',
    load: () => import('./commands/run.js'),
  },
  check: {
    summary: 'Compare each row of a spreadsheet with the site, and enter nothing',
    load: () => import('./commands/check.js'),
  },
  record: {
    summary: 'Watch you do a job once, and write it as a flow',
    load: () => import('./commands/record.js'),
  },
  answer: {
    summary: 'Answer the open questions of a flow that was recorded',
    load: () => import('./commands/answer.js'),
  },
  do: { summary: 'Have a model do a task, and save it as a flow', load: () => import('./commands/do.js') },
  recording: {
    summary: 'Record actions, and turn them into a report or a flow',
    load: () => import('./commands/recording.js'),
  },
  watch: { summary: "See the daemon's sessions live, and take one over", load: () => import('./commands/watch.js') },
  status: { summary: 'Say whether the daemon runs, and with which flags', load: () => import('./commands/status.js') },
  stop: { summary: 'Stop the daemon and end its sessions', load: () => import('./commands/stop.js') },
  revoke: { summary: "End one or all of the daemon's sessions", load: () => import('./commands/revoke.js') },
  doctor: { summary: 'Check the browser and the desktop', load: () => import('./commands/doctor.js') },
  diagnose: { summary: 'Print what a bug report needs', load: () => import('./commands/diagnose.js') },
  login: { summary: 'Sign in to a site once, into a named profile', load: () => import('./commands/login.js') },
  profile: {
    summary: 'List, import, export or remove named profiles',
    load: () => import('./commands/profile.js'),
  },
  'list-tools': { summary: 'List every tool', load: () => import('./commands/list-tools.js') },
  describe: { summary: "Show a tool's arguments", load: () => import('./commands/describe.js') },
  'mcp-config': {
    summary: 'Print the settings that connect an MCP host',
    load: () => import('./commands/mcp-config.js'),
  },
  skills: { summary: 'Teach coding agents to use Sidehand', load: () => import('./commands/skills.js') },
  autostart: { summary: 'Start the daemon at sign-in', load: () => import('./commands/autostart.js') },
  manifest: {
    summary: 'Describe the commands, tools and limits as JSON',
    load: () => import('./commands/manifest.js'),
  },
  'dump-docs': { summary: 'Print the tool reference', load: () => import('./commands/dump-docs.js') },
  install: { summary: 'Download Chromium, if there is no browser', load: () => import('./commands/install.js') },
  'check-update': {
    summary: 'Ask the source of this copy whether it has a newer one',
    load: () => import('./commands/check-update.js'),
  },
  update: { summary: 'Install the newer copy from that source', load: () => import('./commands/update.js') },
  demo: { summary: 'Do a few jobs on a demo site, and check them', load: () => import('./commands/demo.js') },
};

function emptyProgram(): Command {
  return new Command('sidehand')
    .description('Browser-first automation for agents and scripts.')
    .version(packageVersion())
    .addHelpText('after', '\nEvery tool is a command too: sidehand browser_prepare --help. See sidehand list-tools.')
    .enablePositionalOptions()
    .exitOverride();
}

async function addToolCommand(program: Command, name: string): Promise<void> {
  const { findTool, TOOLS } = await import('../runtime/registry.js');
  const tool = findTool(name.replaceAll('-', '_'));
  if (tool) (await import('./tool-command.js')).defineToolCommand(program.command(name), tool);
  // So that commander can say which one was meant.
  else for (const known of TOOLS) program.command(known.name);
}

/** The program, with only the command that these arguments name filled in. Without arguments, with all of them. */
export async function programFor(args?: string[]): Promise<Command> {
  const wanted = args?.[args[0] === 'help' ? 1 : 0];
  const program = emptyProgram();
  for (const [name, entry] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(entry.summary);
    if (!args || name === wanted) (await entry.load()).define(command, () => programFor());
  }
  if (wanted && !wanted.startsWith('-') && !Object.hasOwn(COMMANDS, wanted)) await addToolCommand(program, wanted);
  return program;
}

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { packageFile } from '../../contract/package.js';
import { printJson, printTable } from '../output.js';
import { renamePatientlySync } from '../../session/rename.js';

/** Each agent's folder in the home folder. `agents` is the one that several of them share. */
const AGENT_FOLDERS = { agents: '.agents', claude: '.claude', codex: '.codex', cursor: '.cursor', gemini: '.gemini' };
type Agent = keyof typeof AGENT_FOLDERS;

const SOURCES = ['skills/sidehand/SKILL.md', 'BROWSER.md'];

function skillFolders({ agent, dir }: { agent?: Agent; dir?: string }): string[] {
  if (dir) return [path.resolve(dir)];
  const homeOf = (name: Agent): string => path.join(os.homedir(), AGENT_FOLDERS[name]);
  const found = (Object.keys(AGENT_FOLDERS) as Agent[]).filter((name) => name === 'agents' || existsSync(homeOf(name)));
  return (agent ? [agent] : found).map((name) => path.join(homeOf(name), 'skills'));
}

function installInto(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const source of SOURCES) {
    const text = readFileSync(packageFile(source), 'utf8');
    const file = path.join(folder, path.basename(source));
    if (existsSync(file) && readFileSync(file, 'utf8') !== text) {
      renamePatientlySync(file, `${file}.old`);
      console.log(`Kept the earlier one as ${file}.old`);
    }
    writeFileSync(file, text);
  }
  console.log(`Installed in ${folder}`);
}

function stateOf(folder: string): 'current' | 'different' | 'missing' {
  const copies = SOURCES.map((source) => ({ source, copy: path.join(folder, path.basename(source)) }));
  if (!copies.some(({ copy }) => existsSync(copy))) return 'missing';
  const isSame = ({ source, copy }: (typeof copies)[number]): boolean =>
    existsSync(copy) && readFileSync(copy).equals(readFileSync(packageFile(source)));
  return copies.every(isSame) ? 'current' : 'different';
}

function addPlaceFlags(command: Command): Command {
  return command
    .addOption(new Option('--agent <name>', 'for this agent only').choices(Object.keys(AGENT_FOLDERS)))
    .addOption(new Option('--dir <folder>', 'this folder of skills instead').conflicts('agent'));
}

export function define(command: Command): void {
  command
    .command('path')
    .description("Print the folder of this copy's own skill")
    .action(() => console.log(packageFile('skills/sidehand')));
  addPlaceFlags(command.command('status'))
    .description("Say where the skill is installed, and whether it is this copy's")
    .option('--json', 'print JSON, for programs')
    .action((flags: { agent?: Agent; dir?: string; json?: boolean }) => {
      const folders = skillFolders(flags).map((folder) => path.join(folder, 'sidehand'));
      const skills = folders.map((folder) => ({ path: folder, state: stateOf(folder) }));
      if (flags.json) printJson({ skills });
      else printTable(skills.map((skill) => [skill.state, skill.path]));
    });
  addPlaceFlags(command.command('install'))
    .description('Copy SKILL.md and BROWSER.md to ~/.agents/skills, and to each agent that is found')
    .action((flags: { agent?: Agent; dir?: string }) => {
      for (const folder of skillFolders(flags)) installInto(path.join(folder, 'sidehand'));
    });
}

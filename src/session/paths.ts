import os from 'node:os';
import path from 'node:path';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { FOLDER_NAMES, knownFolder } from './known-folders.js';
import { absolutePath, partsBelow, realPath } from './real-path.js';
import { appFolder, cacheFolder, callsFolderOf, stateFolder, type Settings } from './settings.js';

export type Access = 'read' | 'write';

/** A file or folder that a manifest lists. */
interface Place {
  dir?: string;
  path?: string;
  recursive: boolean;
}

interface PathLimits {
  /** Without it, any folder will do. */
  confined: boolean;
  /** Where given, a path must be in one of these as well. */
  listed?: Record<Access, Place[]>;
}

const LONGEST_PATH = 4096;
const UNUSABLE_ON_WINDOWS = /[<>:"|?*]|(?=\p{ASCII})\p{Cc}|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu;

export function downloadsFolder(): string {
  return knownFolder('Downloads');
}

function personalFolders(): string[] {
  const { OneDrive: synced } = process.env;
  const named = (root: string): string[] => FOLDER_NAMES.map((name) => path.join(root, name));
  return [...FOLDER_NAMES.map(knownFolder), ...named(os.homedir()), ...(synced ? named(synced) : [])];
}

/** Node can make such a file on Windows, and Explorer can then neither open nor delete it. */
function hasUnusableName(file: string): boolean {
  const parts = file.slice(path.parse(file).root.length).split(path.sep);
  return parts.some((part) => UNUSABLE_ON_WINDOWS.test(part));
}

function holds(place: Place, file: string): boolean {
  const parts = partsBelow(place.dir ?? place.path ?? '', file);
  return parts !== undefined && (place.recursive || parts.length === 1);
}

/** Confines the files that tools read and write. */
export class PathPolicy {
  private readonly cwd: string;
  /** As they were named. A mapped drive's real path is on a share. */
  private readonly namedFolders: string[];
  private readonly folders: string[];
  /** Files that hold secrets or say what is allowed: out of reach in every mode. */
  private readonly launchFiles: string[];
  private readonly jobPlaces: string[];
  private readonly isConfinedToJob: boolean;

  constructor(
    settings: Settings,
    private readonly limits: PathLimits = { confined: true },
  ) {
    this.cwd = realPath(path.resolve(settings.cwd ?? '.'));
    const real = (file: string): string => realPath(absolutePath(file, this.cwd));
    const { allowDirs = [], flows = [], job } = settings;
    this.isConfinedToJob = job?.isConfined ?? false;
    this.jobPlaces = [...(job?.places ?? []), ...(job?.isConfined ? allowDirs : [])].map(real);
    this.namedFolders = [os.tmpdir(), ...personalFolders(), ...allowDirs, ...flows.map(callsFolderOf)].map((folder) =>
      absolutePath(folder, this.cwd),
    );
    this.folders = this.namedFolders.map(real);
    this.launchFiles = [settings.secretsFile, settings.capabilityManifest]
      .filter((file) => file !== undefined)
      .map(real);
  }

  /** The real, absolute path, or a refusal. `cwd` is the caller's working folder, where it is not the runtime's. */
  resolve(given: string, access: Access, cwd = this.cwd): string {
    if (given.includes('\0')) throw invalidArguments('A path cannot contain a NUL character.');
    if (given.length > LONGEST_PATH) throw invalidArguments(`A path has at most ${LONGEST_PATH} characters.`);
    const refuse = (reason: string, hint: string): Error =>
      new SidehandError('path_not_allowed', `Cannot ${access} ${quote(given)}: ${reason}.`, hint);

    const written = absolutePath(given, cwd);
    if (process.platform === 'win32') {
      if (access === 'write' && hasUnusableName(written))
        throw refuse('Windows does not allow that name', 'Use another name.');
      // Merely looking at a share makes Windows connect and sign in to it.
      const known = [cwd, ...this.namedFolders, ...this.folders].some((folder) => partsBelow(folder, written));
      if (this.limits.confined && written.startsWith('\\\\') && !known)
        throw refuse('it is on a share or a device', 'Use a local path, or start Sidehand with --allow-dir.');
    }

    const file = realPath(written);
    if (this.launchFiles.includes(file)) throw refuse("it holds this runtime's secrets or policy", 'Use another file.');
    if (partsBelow(realPath(appFolder()), file)) throw refuse('it opens the app', 'Use another file.');
    const listed = this.limits.listed?.[access];
    if (listed && !listed.some((place) => holds(place, file))) {
      const places = listed.map((place) => place.dir ?? place.path).join(', ') || 'nothing';
      throw refuse('the capability manifest does not list it', `Its resources.files.${access} lists ${places}.`);
    }
    if (this.jobPlaces.some((place) => partsBelow(place, file))) return file;
    if (this.isConfinedToJob)
      throw refuse('an imported job reaches only its own folder', `Put the file in ${this.jobPlaces[0]}.`);
    if (!this.limits.confined) return file;

    const folders = this.foldersFor(realPath(cwd));
    const reason = this.objectionTo(file, folders);
    if (reason) throw refuse(reason, `Use a path under ${folders.join(', ')}, or start Sidehand with --allow-dir.`);
    return file;
  }

  /** The working folder counts unless it is the home folder or above: MCP hosts often start a server there by default. */
  private foldersFor(cwd: string): string[] {
    const counts = !partsBelow(cwd, realPath(os.homedir())) && cwd !== path.parse(cwd).root;
    return [...new Set([...(counts ? [cwd] : []), ...this.folders])];
  }

  private objectionTo(file: string, folders: string[]): string | undefined {
    if ([stateFolder(), cacheFolder()].some((own) => partsBelow(realPath(own), file)))
      return "it is in Sidehand's own state";
    const routes = folders.map((folder) => partsBelow(folder, file)).filter((parts) => parts !== undefined);
    if (routes.length === 0) return 'it leads outside the allowed folders';
    return routes.every((parts) => parts.some((part) => part.startsWith('.'))) ? 'it is hidden' : undefined;
  }
}

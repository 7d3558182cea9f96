// The File System Access pickers take no files over CDP: an intercepted one rejects, as if a person had cancelled it.
// https://wicg.github.io/file-system-access/#local-file-system-handle-factories
// For the length of one upload or download, that rejection is replaced by real handles to copies in a storage bucket.

export interface PickerRules {
  multiple: boolean;
  accept: string;
  folder: boolean;
}

export interface Pickers {
  /** Where files are carried to. */
  transfer: DataTransfer;
  parts: Blob[];
  /** Of the picker that is waiting for files, if one is. */
  rules(): PickerRules | undefined;
  /** Answers it with the carried files, under these paths. Returns their sizes as the page will read them. */
  give(paths: string[], folder?: string): Promise<number[]>;
  end(): void;
}

interface Options {
  multiple?: boolean;
  mode?: string;
  suggestedName?: string;
  types?: { accept?: Record<string, string | string[]> }[];
}

interface Buckets {
  open(name: string, options: { expires: number }): Promise<{ getDirectory(): Promise<FileSystemDirectoryHandle> }>;
}

type Change = { type: string; changedHandle: FileSystemHandle | null };
declare const FileSystemObserver: new (listener: (changes: Change[]) => void) => {
  observe(folder: FileSystemDirectoryHandle, options: { recursive: boolean }): Promise<void>;
};

/** Runs among the page's own scripts. It is sent as source, and must use nothing from outside itself. */
export function standInForPickers(purpose: 'upload' | 'download', keptMs: number): Pickers {
  const transfer = new DataTransfer();
  let waiting: { rules: PickerRules; resolve(picked: unknown): void; cancel(): void } | undefined;
  let isOn = true;

  /** A bucket is apart from the page's own private files, and the browser removes it when it expires. */
  async function newFolder(): Promise<FileSystemDirectoryHandle> {
    const { storageBuckets } = navigator as Navigator & { storageBuckets: Buckets };
    return (await storageBuckets.open(crypto.randomUUID(), { expires: Date.now() + keptMs })).getDirectory();
  }

  /** A change is told when the page closes its stream. It may keep the handle, and save again without a picker. */
  function downloadChanges(folder: FileSystemDirectoryHandle): Promise<void> {
    const download = (file: File): void =>
      Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: file.name }).click();
    return new FileSystemObserver((changes) => {
      for (const { type, changedHandle } of changes)
        if (type === 'modified' && changedHandle instanceof FileSystemFileHandle)
          void changedHandle.getFile().then(download);
    }).observe(folder, { recursive: true });
  }

  const extensionsOf = ({ types = [] }: Options): string[] =>
    types.flatMap(({ accept = {} }) => Object.values(accept).flat());

  async function placeToSave(options: Options, isFolder: boolean): Promise<FileSystemHandle> {
    const folder = await newFolder();
    const stem = options.suggestedName?.replace(/[/\\]/g, '_') || 'download';
    const name = stem.includes('.') ? stem : stem + (extensionsOf(options)[0] ?? '');
    const place = await (isFolder
      ? folder.getDirectoryHandle('Downloads', { create: true })
      : folder.getFileHandle(name, { create: true }));
    await downloadChanges(folder);
    return place;
  }

  function answer(picker: string, options: Options, cancelled: Error): Promise<unknown> {
    const folder = picker === 'showDirectoryPicker';
    if (!isOn || cancelled.name !== 'AbortError') throw cancelled;
    if (purpose === 'download') {
      if (picker === 'showOpenFilePicker') throw cancelled;
      return placeToSave(options, folder);
    }
    if (picker === 'showSaveFilePicker') throw cancelled;
    const rules = { folder, multiple: options.multiple === true, accept: extensionsOf(options).join() };
    waiting?.cancel();
    return new Promise((resolve, reject) => (waiting = { rules, resolve, cancel: () => reject(cancelled) }));
  }

  const restores = ['showOpenFilePicker', 'showSaveFilePicker', 'showDirectoryPicker'].map((picker) => {
    const original: unknown = Reflect.get(window, picker);
    if (typeof original !== 'function') return undefined;
    // The browser's own is called first, so that its checks of the options and of user activation stand.
    const proxy = new Proxy(original, {
      apply(target, self, args: [Options?]): unknown {
        const picking = Reflect.apply(target, self, args) as Promise<unknown>;
        return isOn ? picking.catch((error: Error) => answer(picker, args[0] ?? {}, error)) : picking;
      },
    });
    Reflect.set(window, picker, proxy);
    return () => Reflect.get(window, picker) === proxy && Reflect.set(window, picker, original);
  });

  async function store(root: FileSystemDirectoryHandle, path: string, file: File): Promise<FileSystemFileHandle> {
    let folder = root;
    for (const name of path.split('/').slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create: true });
    const handle = await folder.getFileHandle(file.name, { create: true });
    await file.stream().pipeTo(await handle.createWritable());
    return handle;
  }

  return {
    transfer,
    parts: [],
    rules: () => waiting?.rules,
    async give(paths, folder) {
      const root = await newFolder();
      const handles: FileSystemFileHandle[] = [];
      for (const [index, file] of [...transfer.files].entries())
        handles.push(await store(root, paths[index] ?? '', file));
      const sizes = await Promise.all(handles.map(async (handle) => (await handle.getFile()).size));
      if (typeof FileSystemObserver === 'function') await downloadChanges(root);
      waiting?.resolve(folder === undefined ? handles : await root.getDirectoryHandle(folder));
      waiting = undefined;
      return sizes;
    },
    end() {
      isOn = false;
      waiting?.cancel();
      for (const restore of restores) restore?.();
    },
  };
}

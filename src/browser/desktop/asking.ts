// Chromium draws a permission bubble inside its window and tells CDP nothing. Only the page knows that it asked, so
// these two run in the page's own world. They are sent as source, and must use nothing from outside themselves.

interface Watch {
  /** What was asked for since it was last read, and is still unanswered. */
  asked: Set<string>;
  undo: (() => void)[];
}

type Watched = Record<symbol, Watch | undefined>;

/** Notes each call that may raise a prompt, and passes it on unchanged. */
export function watchAsking(): void {
  const key = Symbol.for('sidehand.asking');
  if (key in globalThis) return;
  const watch: Watch = { asked: new Set(), undo: [] };
  Object.defineProperty(globalThis, key, { value: watch, configurable: true });
  const calls = {
    'Geolocation.prototype.getCurrentPosition': 'geolocation',
    'Geolocation.prototype.watchPosition': 'geolocation',
    'Notification.requestPermission': 'notifications',
    'PushManager.prototype.subscribe': 'notifications',
    'Clipboard.prototype.read': 'clipboard-read',
    'Clipboard.prototype.readText': 'clipboard-read',
    'Navigator.prototype.requestMIDIAccess': 'midi',
    'MediaDevices.prototype.getUserMedia': 'media',
    'MediaDevices.prototype.getDisplayMedia': 'display-capture',
    showOpenFilePicker: 'file-chooser',
    showSaveFilePicker: 'file-chooser',
    showDirectoryPicker: 'file-chooser',
    'USB.prototype.requestDevice': 'usb',
    'HID.prototype.requestDevice': 'hid',
    'Serial.prototype.requestPort': 'serial',
    'Bluetooth.prototype.requestDevice': 'bluetooth',
  };
  for (const [path, permission] of Object.entries(calls)) {
    const steps = path.split('.');
    const method = steps.pop()!;
    type Owner = Record<string, unknown> | undefined;
    const owner = steps.reduce((at, step) => at?.[step] as Owner, globalThis as Owner);
    const original = owner?.[method];
    if (!owner || typeof original !== 'function') continue;
    const noting = new Proxy(original, {
      apply(target, self, args: [MediaStreamConstraints?]): unknown {
        const result: unknown = Reflect.apply(target, self, args);
        const name = permission !== 'media' ? permission : args[0]?.video ? 'camera' : 'microphone';
        watch.asked.add(name);
        return result instanceof Promise ? result.finally(() => watch.asked.delete(name)) : result;
      },
    });
    owner[method] = noting;
    watch.undo.push(() => void (owner[method] === noting && (owner[method] = original)));
  }
}

/** The permissions that the browser is now asking the person about. With `leave`, takes the watch off again. */
export async function takeAsked(leave: boolean): Promise<string[]> {
  const key = Symbol.for('sidehand.asking');
  const watch = (globalThis as unknown as Watched)[key];
  if (!watch) return [];
  if (leave) {
    for (const undo of watch.undo) undo();
    delete (globalThis as unknown as Watched)[key];
  }
  const names = [...watch.asked];
  // A chooser has no state to ask for: it is open for as long as its promise is.
  const states = await Promise.all(
    names.map((name) =>
      navigator.permissions.query({ name: name as PermissionName }).then(
        ({ state }) => state,
        () => 'prompt',
      ),
    ),
  );
  return names.filter((name, index) => watch.asked.delete(name) && states[index] === 'prompt');
}

// Chromium draws a permission bubble inside its window and sends no CDP event. Only the page knows that it asked, so
// these two functions run in the page's own world. They are sent as source, and must use nothing from outside themselves.
import type { watchPromise } from '../page/act/promises.js';

/** The `detail` of an event on the channel. State is passed by event, so that nothing is kept where the page could find it. */
interface Question {
  leave?: boolean;
  /** Is called with the permissions that were requested and are still unanswered. */
  take?: (asked: Set<string>) => void;
}

/** Notes each call that may raise a prompt, and gives the page the browser's own result. */
export function watchAsking(channel: string, watch: typeof watchPromise): void {
  if (!dispatchEvent(new CustomEvent<Question>(channel, { detail: {}, cancelable: true }))) return;
  const asked = new Set<string>();
  const undos: (() => void)[] = [];
  const answer = (event: Event): void => {
    const { leave, take } = (event as CustomEvent<Question>).detail;
    event.preventDefault();
    take?.(asked);
    if (!leave) return;
    for (const undo of undos) undo();
    removeEventListener(channel, answer);
  };
  addEventListener(channel, answer);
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
      apply(target, self, args: unknown[]): unknown {
        const result: unknown = Reflect.apply(target, self, args);
        // Reading the property itself would run a getter of the page's a second time.
        const video = permission === 'media' && Object.getOwnPropertyDescriptor(args[0] ?? {}, 'video');
        const device = video && (video.get ?? video.value) ? 'camera' : 'microphone';
        const name = permission === 'media' ? device : permission;
        asked.add(name);
        watch(result, { settled: () => asked.delete(name) });
        return result;
      },
      get: (target, key): unknown => (key === 'toString' ? target.toString.bind(target) : Reflect.get(target, key)),
    });
    owner[method] = noting;
    undos.push(() => {
      if (owner[method] === noting) owner[method] = original;
    });
  }
}

/** The permissions that the browser is now asking the person about. With `leave`, it also removes the wrappers. */
export async function takeAsked(channel: string, leave: boolean): Promise<string[]> {
  let asked = new Set<string>();
  dispatchEvent(new CustomEvent<Question>(channel, { detail: { leave, take: (given) => (asked = given) } }));
  const names = [...asked];
  // The query rejects for a chooser, which is no permission. A chooser is open for as long as its promise is pending.
  const states = await Promise.all(
    names.map((name) =>
      navigator.permissions.query({ name: name as PermissionName }).then(
        ({ state }) => state,
        () => 'prompt',
      ),
    ),
  );
  return names.filter((name, index) => asked.delete(name) && states[index] === 'prompt');
}

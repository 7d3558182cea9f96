// In a person's window, Chromium selects a tab that opens another, asks for the focus, or asks before it is left. Their
// keys would then go there. A popup window leaves their tabs as they are, and the desktop can keep it behind.

/** Is sent as source, and must use nothing from outside itself. */
function stayUnselected(): void {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called on its window
  const { open } = window;
  window.open = new Proxy(open, {
    apply: (_, self, [url, name, features]: (string | undefined)[]): unknown =>
      Reflect.apply(open, self, [url, name, `${features ?? ''},popup`]),
  });
  // eslint-disable-next-line @typescript-eslint/unbound-method -- the proxy only lends its looks
  if (window === top) window.focus = new Proxy(window.focus, { apply: () => undefined });

  const openLink = (event: MouseEvent): void => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (event.defaultPrevented || !link?.protocol.startsWith('http') || link.isContentEditable) return;
    const target = link.target || document.querySelector<HTMLBaseElement>('base[target]')?.target;
    if (target?.toLowerCase() !== '_blank' || link.hasAttribute('download')) return;
    event.preventDefault();
    const hides = link.relList.contains('noreferrer') || link.referrerPolicy === 'no-referrer';
    const relation = hides ? 'noreferrer' : link.relList.contains('opener') ? '' : 'noopener';
    open.call(window, link.href, '_blank', `popup,${relation}`);
  };
  // Added anew for each click, so that it runs after the page's own listeners.
  const openLinkLast = (): void => {
    removeEventListener('click', openLink);
    addEventListener('click', openLink);
  };
  addEventListener('click', openLinkLast, true);

  // The page's listeners still run, but on an event whose cancellation opens no dialog.
  addEventListener(
    'beforeunload',
    (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      dispatchEvent(new Event('beforeunload', { cancelable: true }));
    },
    true,
  );
}

export const STAY_UNSELECTED_SCRIPT = `(${String(stayUnselected)})()`;

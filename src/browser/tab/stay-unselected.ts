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

  const targetOf = (own: string | null | undefined): string =>
    own || document.querySelector<HTMLBaseElement>('base[target]')?.target || '_self';
  const hasRelation = (element: Element, ...names: string[]): boolean =>
    names.some((name) => element.matches(`[rel~=${name} i]`));

  /** Makes the window of this name as a popup, unless there is one, so that the navigation that follows finds it. */
  function openAhead(name: string, source: Element): Window | null {
    const usesName = !name.startsWith('_') && !hasRelation(source, 'noopener', 'noreferrer');
    return usesName ? open.call(window, '', name, 'popup') : null;
  }

  function openLink(event: Event): void {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link?.protocol.startsWith('http') || link.isContentEditable || link.hasAttribute('download')) return;
    const target = targetOf(link.target);
    if (target.toLowerCase() !== '_blank') return void openAhead(target, link);
    event.preventDefault();
    const hides = hasRelation(link, 'noreferrer') || link.referrerPolicy === 'no-referrer';
    const relation = hides ? 'noreferrer' : hasRelation(link, 'opener') ? '' : 'noopener';
    open.call(window, link.href, '_blank', `popup,${relation}`);
  }

  /** A form cannot post through `open`, so for this task it aims at a popup with a name of its own. */
  function openForm(form: Element, button?: Element | null): void {
    if (!form.isConnected || form.matches('[method=dialog i]')) return;
    const [holder, attribute] = button?.hasAttribute('formtarget') ? [button, 'formtarget'] : [form, 'target'];
    const own = holder.getAttribute(attribute);
    if (targetOf(own).toLowerCase() !== '_blank') return void openAhead(targetOf(own), form);
    const name = `popup${Math.random()}`;
    const popup = openAhead(name, form);
    if (!popup) return;
    if (!hasRelation(form, 'opener')) popup.opener = null;
    holder.setAttribute(attribute, name);
    setTimeout(() => (own === null ? holder.removeAttribute(attribute) : holder.setAttribute(attribute, own)));
  }

  function beforeDefaultAction(type: string, work: (event: Event) => void): void {
    const unlessPrevented = (event: Event): void => void (event.defaultPrevented || work(event));
    // Added anew for each event, so that it runs after the page's own listeners.
    const addLast = (): void => {
      removeEventListener(type, unlessPrevented);
      addEventListener(type, unlessPrevented);
    };
    addEventListener(type, addLast, true);
  }
  beforeDefaultAction('click', openLink);
  // A submit event that a script makes sends nothing.
  beforeDefaultAction('submit', (event) => {
    if (event.isTrusted) openForm(event.target as Element, (event as SubmitEvent).submitter);
  });
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called on its form
  HTMLFormElement.prototype.submit = new Proxy(HTMLFormElement.prototype.submit, {
    apply(submit, form: HTMLFormElement): void {
      // A field can hide its form's members, which must not keep the form from being sent.
      try {
        openForm(form);
      } finally {
        submit.call(form);
      }
    },
  });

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

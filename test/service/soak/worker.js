/** One session that fills in its own form again and again, and holds each answer against what the site saw. */
export class Worker {
  refs;
  rounds = 0;

  constructor(label, run) {
    this.label = label;
    this.run = run;
  }

  async work() {
    while (!this.run.isOver) {
      if (!this.refs) await this.recover();
      else if (!(await this.round())) this.refs = undefined;
    }
    await this.call('end_session');
  }

  call(tool, args = {}) {
    return this.run.call(tool, { ...args, session: this.label });
  }

  /** Takes the refs of a result that has a snapshot. */
  adopt(result) {
    if (result.status !== 'ok') return false;
    if (result.page.title !== this.label) this.run.fault('crossed sessions', `${this.label} saw ${result.page.url}`);
    const ref = (name) => result.refs.find((entry) => entry.name === name)?.ref;
    this.refs = { field: ref('Code'), button: ref('Save') };
    if (this.refs.field && this.refs.button) return true;
    this.run.fault('false success', `an ok snapshot lacks the form: ${JSON.stringify(result)}`);
    return false;
  }

  /** As an agent would: load the page again, and prepare again if the browser has gone. */
  async recover() {
    const url = this.run.site.urlOf(this.label);
    const loaded = await this.call('browser_navigate', { url });
    if (loaded.status === 'ok') return this.adopt(await this.call('get_browser_state'));
    const browserLives = !['browser_binding_stale', 'browser_requires_setup'].includes(loaded.error.code);
    if (browserLives) await this.call('end_session');
    this.adopt(await this.call('browser_prepare', { allow_launch: true, url, timeout_ms: 60_000 }));
  }

  /** Whether all went well. */
  async round() {
    const { run, label } = this;
    const saves = run.site.saves.get(label);
    const value = `${label}-${++this.rounds}`;
    const typed = await this.call('browser_type', { ref: this.refs.field, text: value, replace: true });
    if (typed.status !== 'ok') return false;

    const clicked = await this.call('browser_click', { ref: this.refs.button });
    const times = saves.filter((saved) => saved === value).length;
    const truthful = { ok: times === 1, refused: times === 0, failed: times <= 1 }[clicked.status];
    if (!truthful) run.fault('false success', `${value} was saved ${times} times: ${JSON.stringify(clicked)}`);
    if (clicked.status !== 'ok') return false;
    run.saved++;

    if (this.rounds % 10 === 0) await this.tryAnothersRef();
    if (this.rounds % 150 === 0) {
      await this.call('end_session');
      return false;
    }
    return this.adopt(await this.call('get_browser_state'));
  }

  async tryAnothersRef() {
    const ref = this.run.workers.find((other) => other !== this && other.refs?.button)?.refs.button;
    const result = ref && (await this.call('browser_click', { ref }));
    if (result && result.status !== 'refused') this.run.fault('crossed sessions', `${this.label} used another's ref`);
  }
}

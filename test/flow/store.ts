import type { Site } from '../support/site.js';
import { eventually } from '../support/site.js';

export const ROW_STEPS = `
  - fill: { Name: '{{name}}' }
  - { click: Save, commit: true }
  - expect: { text: Saved }`;

export const namesOf = (...names: string[]) => ['name', ...names, ''].join('\n');
export const statusesIn = ({ rows }: { rows: Record<string, string>[] }) => rows.map(({ status }) => status);

/** A site that stores names at /save. "Status 422" is refused so, and "Stored 500" is stored and then answered so. */
export function useStore(site: Site) {
  const names: string[] = [];
  const reset = () => {
    names.length = 0;
    site.route('/happened', () => '');
    site.route('/save', ({ fields }, response) => {
      const name = String(fields.name);
      const json = (status: number, body: object) =>
        void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
      const status = Number(/\d{3}$/.exec(name)?.[0] ?? 200);
      if (name === 'Unanswered') return undefined;
      if (name === 'Body error') return json(200, { success: false, message: 'Quota used up' });
      if (!name.startsWith('Status')) names.push(name);
      return status === 200 ? '<p>Saved' : json(status, { message: 'That name is taken' });
    });
  };
  return {
    names,
    reset,
    /** Resolves once a page has asked for /happened?what=this. */
    after: (what: string) => eventually(() => site.requests.some(({ query }) => query.what === what)),
    /** A form without a <form>: `field`, the button `save`, `post(path)` and `say(text)`. */
    app: (script: string, html = '') =>
      site.page(`<label>Name <input id=field></label><button id=save>Save</button><p id=news role=status></p>${html}
        <script>
        const post = (path = '/save') => fetch(path, { method: 'POST', body: new URLSearchParams({ name: field.value }) });
        const say = (text) => (news.textContent = text);
        ${script}</script>`),
  };
}

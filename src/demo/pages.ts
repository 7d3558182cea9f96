import { Html, markup as html } from '../recordings/html.js';
import { CATEGORIES, type Claim } from './claims.js';
import { STYLE } from './style.js';

const NOTIFY_SCRIPT = `
document.getElementById('notify').onclick = async ({ target }) => {
  const answer = await Notification.requestPermission();
  await fetch('/notifications', { method: 'POST', body: new URLSearchParams({ answer }) });
  target.textContent = answer === 'granted' ? 'Notifications on' : 'Notifications off';
};`;

function layout(title: string, content: Html): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta name="viewport" content="width=device-width" />
        <title>${title} · Expenses</title>
        <link rel="icon" href="data:," />
        ${new Html(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <header>
          <div>
            <a href="/">Expenses</a>
            <span>Sidehand's demo site</span>
            <form action="/search">
              <input type="search" name="q" aria-label="Search" placeholder="Search claims" />
            </form>
            <button id="notify">Notify me</button>
          </div>
        </header>
        <main>${content}</main>
        ${new Html(`<script>${NOTIFY_SCRIPT}</script>`)}
      </body>
    </html>`;
}

function claimsTable(heading: string, claims: Claim[]): Html {
  const rows = claims.toReversed().map(
    (claim) =>
      html`<tr>
        <td><a href="/claims/${claim.reference}">${claim.reference}</a></td>
        <td>${claim.description}</td>
        <td>${claim.category}</td>
        <td>${claim.date}</td>
        <td>${claim.amount}</td>
      </tr>`,
  );
  const columns = ['Claim', 'For', 'Kind', 'Spent on', 'Euros'].map((name) => html`<th>${name}</th>`);
  return html`<section>
    <h2 id="claims">${heading}</h2>
    <table aria-labelledby="claims">
      <tr>
        ${columns}
      </tr>
      ${rows}
    </table>
  </section>`;
}

export function homePage(claims: Claim[]): Html {
  return layout(
    'New claim',
    html`<section>
        <h1>New claim</h1>
        <form
          method="post"
          action="/claims"
          enctype="multipart/form-data"
          onsubmit="return confirm('Submit this claim for €' + this.amount.value + '?')"
        >
          <label>Description <input name="description" required /></label>
          <label
            >Category
            <select name="category">
              ${CATEGORIES.map((name) => html`<option>${name}</option>`)}
            </select></label
          >
          <label class="half">Date <input name="date" type="date" required /></label>
          <label class="half">Amount <input name="amount" type="number" min="0.01" step="0.01" required /></label>
          <label>Receipt <input name="receipt" type="file" /></label>
          <label class="inline"><input name="billable" type="checkbox" /> Bill to client</label>
          <button>Submit claim</button>
        </form>
      </section>
      ${claimsTable('Recent claims', claims)}`,
  );
}

export function claimPage(claim: Claim, claims: Claim[]): Html {
  const facts = {
    Reference: claim.reference,
    Description: claim.description,
    Category: claim.category,
    Date: claim.date,
    Amount: claim.amount,
    'Bill to client': claim.billable ? 'Yes' : 'No',
  };
  return layout(
    claim.reference,
    html`<section>
        <h1>Your claim</h1>
        <p role="status">Saved</p>
        <dl>
          ${Object.entries(facts).map(
            ([name, value]) =>
              html`<dt>${name}</dt>
                <dd>${value}</dd>`,
          )}
        </dl>
        ${claim.receipt && html`<p><a href="/claims/${claim.reference}/receipt">Receipt</a> (${claim.receipt.name})</p>`}
        <a href="/">New claim</a>
      </section>
      ${claimsTable('Recent claims', claims)}`,
  );
}

export function searchPage(words: string, claims: Claim[]): Html {
  return layout('Search', claimsTable(`Claims that match “${words}”`, claims));
}

export function notFoundPage(): Html {
  return layout('Not found', html`<section><h1>There is no such page</h1></section>`);
}

// Whether a request was sent on to a sign-in page, by what that page is made of and not by what it is called.

/** OAuth 2.0 and OpenID Connect, SAML, and WS-Federation. */
const SIGN_ON_PARAMETERS = [['client_id', 'response_type'], ['SAMLRequest'], ['wa', 'wtrealm']];
const NAME_TYPES = new Set(['text', 'email', 'tel']);

export function isSingleSignOn(url: string): boolean {
  const { searchParams } = new URL(url);
  return SIGN_ON_PARAMETERS.some((names) => names.every((name) => searchParams.has(name)));
}

/** Whether `url` keeps the address that was asked for, in order to return to it. */
export function leadsBackTo(url: string, asked: string): boolean {
  const { pathname } = new URL(asked);
  return [...new URL(url).searchParams.values()].some(
    (value) => /^(\/|https?:)/.test(value) && URL.canParse(value, url) && new URL(value, url).pathname === pathname,
  );
}

function attribute(tag: string, name: string): string | undefined {
  return new RegExp(`\\s${name}\\s*=\\s*["']?([^"'\\s>]*)`, 'i').exec(tag)?.[1]?.toLowerCase();
}

/** One password, and a name that is still to be given. A page that asks only for the password is a sign-in going on. */
export function hasSignInForm(html: string): boolean {
  const markup = html.replace(/<(script|template|dialog)\b[^]*?<\/\1\s*>|<!--[^]*?-->/gi, '');
  // The sign-in box that a public site has on every page is not what the page is for.
  const content = markup.replace(/<(header|nav|aside|footer)\b[^]*?<\/\1\s*>/gi, '');
  const inputs = (content.match(/<input\b[^<>]*>/gi) ?? []).map((tag) => ({
    type: attribute(tag, 'type') ?? 'text',
    isEmpty: !attribute(tag, 'value'),
    isNew: attribute(tag, 'autocomplete') === 'new-password',
  }));
  const [password, ...more] = inputs.filter(({ type }) => type === 'password');
  const names = inputs.filter(({ type }) => NAME_TYPES.has(type));
  if (!password || password.isNew || more.length > 0) return false;
  return names.length <= 2 && names.some(({ isEmpty }) => isEmpty);
}

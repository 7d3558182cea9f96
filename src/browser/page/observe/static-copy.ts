// A document as one HTML file that runs no script. It imports nothing, as its source also runs among a page's own scripts.

/**
 * Copies a document with its fields' values, its styles and its readable pictures. `only` limits the content to one
 * element.
 */
export function staticCopy(source: Document, only?: Element): string {
  const escaped = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  /** What another site served cannot be read, and stays a link. */
  const readable = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch {
      // A cross-origin sheet or image throws a SecurityError, and a malformed URL a TypeError.
      return undefined;
    }
  };
  const rulesOf = (sheet: CSSStyleSheet): string =>
    [...sheet.cssRules]
      .map((rule) => {
        const { styleSheet, media } = rule as CSSImportRule;
        const imported = styleSheet && readable(() => rulesOf(styleSheet));
        if (typeof imported === 'string') return `@media ${media.mediaText || 'all'} {${imported}}`;
        const absolute = (whole: string, url: string): string =>
          readable(() => `url("${new URL(url, sheet.href ?? source.baseURI).href}")`) ?? whole;
        return rule.cssText.replace(/url\("(?!data:|#)([^"]*)"\)/g, absolute);
      })
      .sort((a, b) => Number(b.startsWith('@import')) - Number(a.startsWith('@import')))
      .join('\n');
  const styleOf = (sheet: CSSStyleSheet): string => {
    const rules = sheet.disabled ? '' : readable(() => rulesOf(sheet));
    const media = `media="${escaped(sheet.media.mediaText)}"`;
    if (rules === undefined) return `<link rel="stylesheet" ${media} href="${escaped(sheet.href ?? '')}">`;
    return `<style ${media}>${rules.replaceAll('</', '<\\/')}</style>`;
  };
  const stylesOf = (root: Document | ShadowRoot): string =>
    [...root.styleSheets, ...root.adoptedStyleSheets].map(styleOf).join('');
  const pixelsOf = (image: HTMLImageElement): string => {
    if (!image.naturalWidth || /^data:|\.svg(\?|$)/i.test(image.currentSrc)) return image.currentSrc || image.src;
    const canvas = Object.assign(source.createElement('canvas'), {
      width: image.naturalWidth,
      height: image.naturalHeight,
    });
    canvas.getContext('2d')?.drawImage(image, 0, 0);
    const type = /\.jpe?g(\?|$)/i.test(image.currentSrc) ? 'image/jpeg' : 'image/png';
    return readable(() => canvas.toDataURL(type)) ?? image.currentSrc;
  };
  const attributesOf = (element: Element): string => {
    const all: Record<string, string | false> = {};
    for (const { name, value } of element.attributes) if (/^(?!on)[\w:.-]+$/i.test(name)) all[name] = value;
    const field = element as HTMLInputElement & HTMLOptionElement;
    const tag = element.localName;
    const isPassword = field.type === 'password' || /-password$/.test(field.autocomplete);
    if (tag === 'input') Object.assign(all, { value: !isPassword && field.value, checked: field.checked && '' });
    if (tag === 'option') all.selected = field.selected && '';
    if (tag === 'img')
      Object.assign(all, { src: pixelsOf(element as HTMLImageElement), srcset: false, loading: false });
    if (tag === 'canvas') all.src = readable(() => (element as HTMLCanvasElement).toDataURL()) ?? false;
    const framed = tag === 'iframe' && (element as HTMLIFrameElement).contentDocument;
    if (framed) Object.assign(all, { src: false, srcdoc: staticCopy(framed) });
    return Object.entries(all)
      .map(([name, value]) => (value === false ? '' : ` ${name}="${escaped(value)}"`))
      .join('');
  };

  const around = new Set<Node>();
  for (let at = only?.parentNode; at; at = at.parentNode ?? (at as ShadowRoot).host) around.add(at);
  const childrenOf = (parent: Node): string =>
    [...parent.childNodes]
      .filter((child) => !around.has(parent) || around.has(child) || child === only || child.nodeName === 'SLOT')
      .map(htmlOf)
      .join('');
  const htmlOf = (node: Node): string => {
    if (node.nodeType === Node.TEXT_NODE) return escaped(node.nodeValue ?? '');
    if (node.nodeType !== Node.ELEMENT_NODE) return '';
    const element = node as Element;
    const tag = element.localName === 'canvas' ? 'img' : element.localName;
    const isLeftOut = 'head script noscript style link meta base template source object embed'.split(' ').includes(tag);
    // Hidden fields hold a form's tokens.
    if (isLeftOut || element.matches('input[type=hidden]')) return '';
    const start = `<${tag}${attributesOf(element)}>`;
    if (['area', 'br', 'col', 'hr', 'img', 'input', 'track', 'wbr'].includes(tag)) return start;
    if (tag === 'textarea') return `${start}\n${escaped((element as HTMLTextAreaElement).value)}</textarea>`;
    const { shadowRoot } = element;
    const shadow = shadowRoot
      ? `<template shadowrootmode="open">${childrenOf(shadowRoot)}${stylesOf(shadowRoot)}</template>`
      : '';
    return `${start}${shadow}${childrenOf(element)}</${tag}>`;
  };

  const root = source.documentElement;
  return [
    source.compatMode === 'CSS1Compat' ? '<!doctype html>' : '',
    `<html${attributesOf(root)}><head><meta charset="utf-8">`,
    `<meta http-equiv="Content-Security-Policy" content="script-src 'none'">`,
    `<base href="${escaped(source.baseURI)}"><title>${escaped(source.title)}</title>${stylesOf(source)}</head>`,
    `${childrenOf(root)}</html>`,
  ].join('');
}

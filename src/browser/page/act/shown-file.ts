// A file that a document only shows: the document itself, or a PDF that it embeds. These run in a tab that no call has
// looked into, so they are sent as source, and must use nothing from outside themselves.

/** A PDF in a frame that a server sends is not among them: its response is made a download as it arrives. */
export async function shownFiles(): Promise<string[]> {
  const sourcesIn = (shown: Document): string[] => {
    if (!shown.contentType.includes('html')) return [shown.URL];
    const holders = shown.querySelectorAll<HTMLEmbedElement | HTMLObjectElement | HTMLIFrameElement>(
      'embed,object,iframe',
    );
    return [...holders].flatMap((holder) => {
      const source = holder instanceof HTMLObjectElement ? holder.data : holder.src;
      const framed = holder instanceof HTMLEmbedElement ? null : holder.contentDocument;
      if (!holder.checkVisibility()) return [];
      const isLocal = /^(blob:|data:application\/pdf)/.test(source);
      const isPdf = holder.getAttribute('type')?.includes('pdf') || /\.pdf($|[?#])/i.test(source);
      if (isLocal || (source && isPdf && !(holder instanceof HTMLIFrameElement))) return [source];
      return framed?.contentType.includes('html') ? sourcesIn(framed) : [];
    });
  };
  // The fragment holds the viewer's settings.
  const sources = [...new Set(sourcesIn(document).map((source) => source.replace(/#.*/s, '')))];
  // A frame that holds a PDF shows a page of the browser's own, so only the blob can say what it is.
  const isPage = (source: string): Promise<boolean> | boolean =>
    source.startsWith('blob:') &&
    fetch(source).then(
      ({ headers }) => headers.get('content-type')?.includes('html') === true,
      () => false,
    );
  const arePages = await Promise.all(sources.map(async (source) => isPage(source)));
  return sources.filter((_, index) => !arePages[index]);
}

/** False for a file that only another site's server can give. */
export async function saveShown(source: string): Promise<boolean> {
  const { protocol, origin, pathname } = new URL(source);
  const link = document.createElementNS('http://www.w3.org/1999/xhtml', 'a') as HTMLAnchorElement;
  const isLocal = protocol === 'blob:' || protocol === 'data:';
  if (isLocal) link.href = source;
  else {
    // A service worker's own store has it, or the cache, which spares an address that works only once.
    const response =
      origin === location.origin && (await fetch(source, { cache: 'force-cache' }).catch(() => false as const));
    if (!response || !response.ok) return false;
    link.href = URL.createObjectURL(await response.blob());
  }
  link.download = isLocal
    ? document.title.slice(0, 60).replaceAll('.', ' ')
    : decodeURIComponent(pathname.split('/').pop() ?? '');
  link.click();
  return true;
}

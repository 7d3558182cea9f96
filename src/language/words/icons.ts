// The names that icon sets give to a tick and a cross. They are English on a page of any language.

/** Whole names, without `ICON_FILLERS`: "user-check" and "calendar-x" are other pictures. */
export const TICK_NAMES = 'check|checkmark|check mark|checked|tick|done|ok|yes|true|accept|toggle on|checkbox marked';
export const CROSS_NAMES =
  'x|xmark|x mark|times|cross|close|clear|cancel|remove|no|false|unchecked|toggle off|highlight off|check blank|' +
  'checkbox blank';

/** The parts of a name that tell its set, its frame or its weight. */
export const ICON_FILLERS =
  'icon|icons|ico|ic|i|fa|fas|far|bi|bx|bxs|mdi|ti|tabler|ri|ph|pi|el|la|oi|cil|ion|md|ios|lucide|feather|codicon|' +
  'glyphicon|dashicons|octicon|anticon|heroicon|heroicons|svg|png|gif|webp|circle|circled|square|box|sign|fill|' +
  'filled|solid|outline|outlined|line|round|rounded|sharp|bold|thick|alt|o|s|lg|sm|big|small|green|red';

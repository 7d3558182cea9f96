// A workbook, as a stream. The usual writers build the whole of it in memory first.
import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { SidehandError } from '../../contract/errors.js';
import { escapeHtml } from '../../contract/text.js';
import { cellTypers, type CellParser, type CellTyper } from './typed-cells.js';

const EXCEL_LIMITS = { rows: 1_048_576, cellChars: 32_767 };
const CHUNK_CHARS = 2 ** 16;
/** The rows that decide each column's type. A later cell that does not fit it is text. */
const ROWS_SAMPLED = 2_000;
/** How many styles precede those of numbers and dates, and the first id that a custom number format may have. */
const FIXED_STYLES = 3;
const FIRST_FORMAT = 164;

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

const contentType = (part: string, type: string): string =>
  `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
const relationships = (...targets: [type: string, target: string][]): string =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map(
      ([type, target], index) => `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
    )
    .join('')}</Relationships>`;
const style = (format: number, font = 0): string =>
  `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
/** So that a cell which a person corrects keeps its leading zeros too. */
const TEXT_FORMAT = 49;
const FONT = '<sz val="11"/><name val="Calibri"/>';

const FIXED_PARTS = {
  '[Content_Types].xml':
    `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
    `${contentType('workbook', 'sheet.main')}${contentType('worksheets/sheet1', 'worksheet')}${contentType('styles', 'styles')}</Types>`,
  '_rels/.rels': relationships(['officeDocument', 'xl/workbook.xml']),
  'xl/_rels/workbook.xml.rels': relationships(['worksheet', 'worksheets/sheet1.xml'], ['styles', 'styles.xml']),
  'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets><sheet name="Rows" sheetId="1" r:id="rId1"/></sheets></workbook>`,
};

function stylesXml(formats: string[]): string {
  const codes = formats.map(
    (code, index) => `<numFmt numFmtId="${FIRST_FORMAT + index}" formatCode="${escapeHtml(code)}"/>`,
  );
  const styles = [
    style(0),
    style(TEXT_FORMAT),
    style(TEXT_FORMAT, 1),
    ...formats.map((_, index) => style(FIRST_FORMAT + index)),
  ];
  return (
    `<styleSheet ${MAIN}>${codes.length > 0 ? `<numFmts>${codes.join('')}</numFmts>` : ''}` +
    `<fonts><font>${FONT}</font><font><b/>${FONT}</font></fonts>` +
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
    '<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>' +
    `<cellXfs>${styles.join('')}</cellXfs>` +
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
  );
}

const SHEET_START =
  `<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">` +
  '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>' +
  '<sheetFormatPr defaultColWidth="22" defaultRowHeight="15"/><sheetData>';

function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

/** XML cannot hold control characters, so a workbook writes them, and whatever looks like that, as _x0000_. */
function xmlText(text: string): string {
  return escapeHtml(text.toWellFormed()).replace(
    /(?![\t\n])[\p{Cc}\ufffe\uffff]|_(?=x[\da-f]{4}_)/giu,
    (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
}

/** Adds the formats that it uses to `formats`. */
function rowXml(cells: string[], line: number, typers: (CellTyper | undefined)[], formats: string[]): string {
  if (line > EXCEL_LIMITS.rows || cells.some(({ length }) => length > EXCEL_LIMITS.cellChars)) {
    const message = `A sheet holds ${EXCEL_LIMITS.rows} rows and ${EXCEL_LIMITS.cellChars} characters in a cell, which row ${line} exceeds.`;
    throw new SidehandError('limit_exceeded', message, 'Use a CSV file.');
  }
  const cellXml = (text: string, index: number): string => {
    const address = `${columnLetters(index)}${line}`;
    const typed = line > 1 && typers[index]?.(text);
    if (typed) {
      if (!formats.includes(typed.format)) formats.push(typed.format);
      return `<c r="${address}" s="${FIXED_STYLES + formats.indexOf(typed.format)}"><v>${typed.number}</v></c>`;
    }
    const start = `<c r="${address}" s="${line === 1 ? 2 : 1}"`;
    return text ? `${start} t="inlineStr"><is><t xml:space="preserve">${xmlText(text)}</t></is></c>` : `${start}/>`;
  };
  return `<row r="${line}">${cells.map(cellXml).join('')}</row>`;
}

/** Each row with the typers of its columns. */
function* withTypers(
  rows: Iterable<string[]>,
  parseOwn?: CellParser,
): Generator<[string[], (CellTyper | undefined)[]]> {
  const sample: string[][] = [];
  let typers: (CellTyper | undefined)[] | undefined;
  for (const cells of rows) {
    if (typers) yield [cells, typers];
    else if (sample.push(cells) === ROWS_SAMPLED) {
      typers = cellTypers(sample, parseOwn);
      for (const early of sample.splice(0)) yield [early, typers];
    }
  }
  typers ??= cellTypers(sample, parseOwn);
  for (const cells of sample) yield [cells, typers];
}

function* sheetXml(rows: Iterable<string[]>, formats: string[], parseOwn?: CellParser): Generator<string> {
  let xml = DECLARATION + SHEET_START;
  let line = 0;
  for (const [cells, typers] of withTypers(rows, parseOwn)) {
    xml += rowXml(cells, ++line, typers, formats);
    if (xml.length < CHUNK_CHARS) continue;
    yield xml;
    xml = '';
  }
  yield `${xml}</sheetData></worksheet>`;
}

export function xlsxOf(rows: Iterable<string[]>, parseOwn?: CellParser): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  // yazl reads the parts one after another, and does not pass their errors on.
  const add = (name: string, chunks: () => Iterable<string>): void =>
    zip.addReadStreamLazy(name, { compressionLevel: 1 }, (give) =>
      give(
        null,
        Readable.from(chunks(), { objectMode: false }).on('error', (error) => output.destroy(error)),
      ),
    );
  for (const [name, xml] of Object.entries(FIXED_PARTS)) add(name, () => [DECLARATION + xml]);
  const formats: string[] = [];
  add('xl/worksheets/sheet1.xml', () => sheetXml(rows, formats, parseOwn));
  // Last, because the sheet collects the formats as it is written.
  add('xl/styles.xml', () => [DECLARATION + stylesXml(formats)]);
  zip.end();
  return output;
}

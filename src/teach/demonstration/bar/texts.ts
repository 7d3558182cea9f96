// What the bar says, in English and in Simplified Chinese.
import type { Pointable } from '../../../browser/page/demonstration/reports.js';
import type { DraftStep } from '../../draft/step.js';
import type { BarState } from './state.js';

export type BarLanguage = 'en' | 'zh-CN';

export type Hint =
  | Pointable
  | 'begin'
  | 'add'
  | 'lookUp'
  | 'found'
  | 'refused'
  | 'tookTable'
  | 'tookRow'
  | 'tookValue'
  | 'noList'
  | 'noValue'
  | 'secondList'
  | 'undone'
  | 'undoneWrite';

interface Texts {
  title: string;
  labels: BarState['labels'];
  hints: Record<Hint, string>;
  steps: Partial<Record<DraftStep['action'] | 'table' | 'rows', string>>;
  recording: string;
}

export const TEXTS: Record<BarLanguage, Texts> = {
  en: {
    title: 'Sidehand is recording',
    labels: {
      table: 'Take this table',
      row: 'Do this for each row of this list',
      value: 'Keep this value',
      undo: 'Undo',
      finish: 'Finish',
    },
    hints: {
      begin: 'Do the job once, as you always do. Then press Finish.',
      add: 'Show one more thing: a row that is refused, a record that is not there, or how you look one up.',
      table: 'Click the table. Or choose with the arrow keys and Enter. Esc cancels.',
      row: 'Click a row of the list. Or choose with the arrow keys and Enter. Esc cancels.',
      value: 'Click the value. Or choose with the arrow keys and Enter. Esc cancels.',
      lookUp: 'Once it is saved, look the record up, as you would to check it. Every row will be checked that way.',
      found: 'The site shows the record, so every row can be checked here. Press Finish if that is all.',
      refused: 'The site seems to have refused that.',
      tookTable: 'The table will be saved as a workbook, with all its pages.',
      tookRow: 'Now do the job for that row. It will be done for every row, on all pages.',
      tookValue: 'It goes into the results, and wherever you enter it from now on.',
      noList: 'Nothing tells that list from the rest of the page. Point at another, or press Esc.',
      noValue: 'Nothing on the page says what that value is. Point at one that has a label, or press Esc.',
      secondList: 'A job takes its rows from one list, before it saves or takes anything. Undo back to there first.',
      undone: 'That step is out of the recording. What you typed is still on the page.',
      undoneWrite: 'That step is out of the recording, but the site has received it.',
    },
    steps: {
      navigate: 'Open',
      fill: 'Fill',
      click: 'Click',
      double_click: 'Double-click',
      right_click: 'Right-click',
      hover: 'Point at',
      press: 'Press',
      upload: 'Attach to',
      download: 'Download',
      read: 'Keep',
      table: 'Take the table',
      rows: 'For each row of',
    },
    recording: 'Recording',
  },
  'zh-CN': {
    title: 'Sidehand 正在录制',
    labels: { table: '提取此表格', row: '对此列表的每一行执行', value: '保留此值', undo: '撤销', finish: '完成' },
    hints: {
      begin: '像平时一样把这项工作做一遍，然后点“完成”。',
      add: '再演示一种情况：被拒绝的一行、找不到的记录，或者怎样查找记录。',
      table: '请点击表格，或用方向键和 Enter 选择。按 Esc 取消。',
      row: '请点击列表中的一行，或用方向键和 Enter 选择。按 Esc 取消。',
      value: '请点击要保留的值，或用方向键和 Enter 选择。按 Esc 取消。',
      lookUp: '保存之后，请像平时核对那样查出这条记录。以后每一行都会这样核对。',
      found: '网站已显示这条记录，每一行都可以在这里核对。没有其他操作就点“完成”。',
      refused: '网站似乎拒绝了这次提交。',
      tookTable: '此表格的所有分页都会保存到一个工作簿中。',
      tookRow: '现在请对这一行做一遍。之后会对所有分页的每一行照做。',
      tookValue: '此值会写入结果；之后您在哪里输入它，哪里就会用到它。',
      noList: '无法把该列表与页面其他部分区分开。请另选一个，或按 Esc。',
      noValue: '页面上没有说明该值是什么。请选择带标签的值，或按 Esc。',
      secondList: '一项工作只能从一个列表取行，且须在保存或提取之前。请先撤销到那一步。',
      undone: '已从录制中删除该步骤。已输入的内容仍留在页面上。',
      undoneWrite: '已从录制中删除该步骤，但网站已经收到了它。',
    },
    steps: {
      navigate: '打开',
      fill: '填写',
      click: '点击',
      double_click: '双击',
      right_click: '右击',
      hover: '指向',
      press: '按键',
      upload: '上传到',
      download: '下载',
      read: '保留',
      table: '提取表格',
      rows: '逐行处理',
    },
    recording: '正在录制',
  },
};

/** The first of these that the bar speaks and that is not its default. */
export const barLanguage = (tags: string[]): BarLanguage => (tags.some((tag) => /^zh\b/i.test(tag)) ? 'zh-CN' : 'en');

import { catalogue } from './language.js';

/** `it` is what the step acts on, in quotation marks, and `as` the name that it gives. */
type Wording = (it: string, as: string) => string;
type Action =
  | 'navigate'
  | 'fill'
  | 'lines'
  | 'type'
  | 'click'
  | 'double_click'
  | 'right_click'
  | 'hover'
  | 'press'
  | 'upload'
  | 'download'
  | 'read'
  | 'copy'
  | 'paste'
  | 'table'
  | 'pdf'
  | 'screenshot'
  | 'expect'
  | 'ask'
  | 'tab'
  | 'if'
  | 'each'
  | 'fail'
  | 'site'
  | 'app'
  | 'menu';

const actions = (wordings: Record<Action, Wording>): Partial<Record<string, Wording>> => wordings;

export const steps = catalogue({
  en: {
    actions: actions({
      navigate: (it) => `Go to ${it}`,
      fill: () => 'Fill in',
      lines: () => 'Fill in one line for each item',
      type: () => 'Type',
      click: (it) => `Click ${it}`,
      double_click: (it) => `Double-click ${it}`,
      right_click: (it) => `Right-click ${it}`,
      hover: (it) => `Point at ${it}`,
      press: (it) => `Press the key ${it}`,
      upload: (it) => `Attach a file ${it && `at ${it}`}`,
      download: (it) => `Download ${it}`,
      read: (it, as) => `Keep the value of ${it} as ${as}`,
      copy: (it) => `Copy ${it}`,
      paste: (it) => `Paste into ${it}`,
      table: (it, as) => `Save the table with ${it} as ${as}`,
      pdf: (it, as) => `Save the page as the PDF ${it || as}`,
      screenshot: (it, as) => `Save a picture of the page as ${it || as}`,
      expect: (it) => (it ? `Wait until the page shows ${it}` : 'Wait for the page'),
      ask: (it) => `Ask you: ${it}`,
      tab: () => 'Go on in another tab',
      if: (it) => `If there is ${it}`,
      each: () => 'For each item',
      fail: (it) => `Give up on the row: ${it}`,
      site: (it) => `Switch to the site ${it}`,
      app: (it) => `Switch to the program ${it}`,
      menu: (it) => `Choose ${it} from the menu`,
    }),
    other: (it: string) => `Another kind of step ${it}`,
    expectAbsent: (it: string) => `Wait until ${it} has gone`,
    expectAddress: (it: string, isAbsent: boolean) =>
      `Wait until the page’s address ${isAbsent ? 'no longer has' : 'has'} ${it}`,
    ifAddress: (it: string, isAbsent: boolean) => `If the page’s address ${isAbsent ? 'doesn’t have' : 'has'} ${it}`,
    ifAbsent: (it: string) => `If there is no ${it}`,
    within: (step: string, place: string) => `${step}, in ${place}`,
    otherwise: 'Otherwise',
    saves: 'Saves the row',
    when: (value: string) => `Only if ${value} is filled in and doesn’t say no`,
    optional: 'If it is there',
    column: (name: string) => `Column “${name}”`,
    read: (name: string) => `The value kept as “${name}”`,
    secret: 'Your sign-in details',
    empty: 'Left empty',
    setup: 'First, once',
    setupDetail: 'Before the first row, such as signing in.',
    each: 'For each row',
    once: 'The steps',
    start: (site: string) => `Starts on ${site}.`,
    readsBack: 'Afterwards Sidehand looks the record up on the site, and compares it with the row.',
    noReadBack: 'This job trusts the site’s own message. It doesn’t look the record up afterwards.',
    lookFirst: 'Look each row up first, and leave it out if the site has it',
    lookFirstDetail:
      'Without this, a record that somebody else has entered is entered again. With it, each row takes longer.',
    change: (field: string) => `Change ${field}`,
    changeTitle: (field: string) => `What goes into “${field}”?`,
    source: 'Take it from',
    fromColumn: 'A column of the spreadsheet',
    fixed: 'The same value every time',
    leave: 'Nothing: leave this field alone',
    columnLabel: 'Column',
    valueLabel: 'Value',
    remove: 'Remove',
    removeStep: (step: string) => `Remove the step: ${step}`,
    removeTitle: 'Remove this step?',
    removeDetail: (step: string) => `${step}. To get it back, you would teach the job again.`,
    toRun: 'Go on to run it',
    noKey: 'None: only rows that are exactly alike are the same',
    useKey: 'Save this choice',
    keyLater:
      'This can be changed once the job is not running, and its rows in the inbox have been corrected or skipped.',
  },
  zh: {
    actions: actions({
      navigate: (it) => `前往${it}`,
      fill: () => '填写',
      lines: () => '为每项明细填写一行',
      type: () => '输入',
      click: (it) => `点击${it}`,
      double_click: (it) => `双击${it}`,
      right_click: (it) => `右键点击${it}`,
      hover: (it) => `把鼠标移到${it}`,
      press: (it) => `按${it}键`,
      upload: (it) => `${it && `在${it}`}上传文件`,
      download: (it) => `下载${it}`,
      read: (it, as) => `把${it}的值记为${as}`,
      copy: (it) => `复制${it}`,
      paste: (it) => `粘贴到${it}`,
      table: (it, as) => `把含有${it}的表格保存为${as}`,
      pdf: (it, as) => `把页面保存为 PDF${it || as}`,
      screenshot: (it, as) => `把页面截图保存为${it || as}`,
      expect: (it) => (it ? `等待页面显示${it}` : '等待页面'),
      ask: (it) => `请你协助：${it}`,
      tab: () => '切换到另一个标签页',
      if: (it) => `如果有${it}`,
      each: () => '对每项明细',
      fail: (it) => `放弃这一行：${it}`,
      site: (it) => `切换到网站${it}`,
      app: (it) => `切换到程序${it}`,
      menu: (it) => `在菜单中选择${it}`,
    }),
    other: (it) => `其他步骤${it}`,
    expectAbsent: (it) => `等待${it}消失`,
    expectAddress: (it, isAbsent) => `等待网址${isAbsent ? '不再' : ''}包含${it}`,
    ifAddress: (it, isAbsent) => `如果网址${isAbsent ? '不' : ''}包含${it}`,
    ifAbsent: (it) => `如果没有${it}`,
    within: (step, place) => `${step}（在${place}中）`,
    otherwise: '否则',
    saves: '保存这一行',
    when: (value) => `仅当 ${value} 不为空且不是“否”时`,
    optional: '如果存在',
    column: (name) => `“${name}”列`,
    read: (name) => `记为“${name}”的值`,
    secret: '你的登录信息',
    empty: '留空',
    setup: '开始前做一次',
    setupDetail: '在第一行之前完成，比如登录。',
    each: '对每一行',
    once: '步骤',
    start: (site) => `从 ${site} 开始。`,
    readsBack: '之后 Sidehand 会在网站上查找这条记录，并与表格比对。',
    noReadBack: '这个任务以网站自己的提示为准，之后不会再回查记录。',
    lookFirst: '录入前先查找，网站上已有的就不再录入',
    lookFirstDetail: '不勾选时，别人已录入的记录会被再录入一次；勾选后每一行会多花一些时间。',
    change: (field) => `更改 ${field}`,
    changeTitle: (field) => `“${field}”应该填什么？`,
    source: '内容来自',
    fromColumn: '表格中的一列',
    fixed: '每次都填同一个值',
    leave: '不填，保持原样',
    columnLabel: '列',
    valueLabel: '值',
    remove: '删除',
    removeStep: (step) => `删除步骤：${step}`,
    removeTitle: '删除这一步？',
    removeDetail: (step) => `${step}。删除后如需恢复，要重新示范任务。`,
    toRun: '去运行',
    noKey: '不指定：只有完全相同的行才算同一行',
    useKey: '保存选择',
    keyLater: '等任务不在运行、“待处理”中的行都已改正或跳过之后，才能更改。',
  },
});

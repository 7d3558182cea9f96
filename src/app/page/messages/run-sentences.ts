import type { Sentence } from './sentences.js';

/** What is said of a whole run or job, and what a person is asked. */
export const RUN_SENTENCES: readonly Sentence[] = [
  // The run
  ['The run was interrupted.', 'The run was stopped.', '运行已被停止。'],
  ['The run stopped after {} rows in a row went wrong.', null, '连续 {} 行出错，运行已停止。'],
  ['The run stopped after {} went wrong.', null, '出错的行数已达上限，运行已停止。'],
  ['The site is unavailable, and asks for a pause of {}.', null, '网站暂时不可用，要求等待 {}。'],
  ['The site is unavailable or busy, so the run pauses for {}.', null, '网站不可用或正忙，运行暂停 {}。'],
  ['The site signed the browser out during this row.', null, '处理这一行时，网站退出了登录。'],
  ['The run stopped on a sign-in page, {}.', 'The site asks to sign in.', '网站要求登录。'],
  ['The sign-in failed: {}.', 'Signing in failed.', '登录失败。'],
  ['The setup failed.', 'Signing in failed.', '登录失败。'],
  ['It was not tried again, so as not to lock the account.', null, '为避免账号被锁定，没有再次尝试。'],
  ['Check the secrets.', 'Check the user name and the password.', '请检查用户名和密码。'],
  ['Check the user name and the password.', null, '请检查用户名和密码。'],
  ['Nobody did the step within {}.', null, '{} 内没有人完成这一步。'],
  ['{} could not be loaded: {}.', '{1} could not be opened.', '无法打开 {1}。'],
  ['{} returned HTTP {}.', '{} answered with error {}.', '{} 返回了错误 {}。'],
  [
    "The page's request {} failed: {}.",
    'Part of the page could not be loaded ({2}).',
    '页面的部分内容加载失败（{2}）。',
  ],
  ['What the page shows cannot be relied on.', null, '页面显示的内容不可靠。'],
  ['Check the URL and the site.', 'Check the address, and that the site works.', '请检查网址，并确认网站能正常访问。'],
  ['The browser has exited.', 'The browser was closed.', '浏览器已关闭。'],
  ['The tab has crashed.', null, '标签页崩溃了。'],
  [
    'No Chrome, Edge or Chromium was found.',
    'No Chrome, Edge or Chromium was found. Install one of them.',
    '没有找到 Chrome、Edge 或 Chromium，请先安装其中之一。',
  ],
  ['The journal cannot be written: {}.', 'Progress cannot be saved: {}.', '无法保存进度：{}。'],
  ['Finished', null, '已结束'],

  // Several systems
  ['It is saved in {}.', null, '它已保存到 {}。'],
  ['It has not been entered in {} yet.', null, '它还没有录入 {}。'],
  ['The app rejected it: {}', 'The program rejected it: {}', '程序拒绝了这一行：{}'],
  ['The app says: {}', 'The program says: {}', '程序提示：{}'],
  ['{} cannot be opened.', null, '无法打开 {}。'],
  ['The run stopped before the row was finished.', null, '这一行还没做完，运行就中断了。'],
  [
    'A person worked in the app during this row, and may have entered it.',
    null,
    '处理这一行时有人操作了程序，可能已经录入了它。',
  ],

  // The person's own browser
  ['Remote debugging is off in the browser.', null, '浏览器没有开启远程调试。'],
  [
    'In that browser (version 144 or later), open {} and tick {}.',
    null,
    '请在该浏览器（144 或更高版本）中打开 {}，并勾选 {}。',
  ],
  ['Then try again, and choose Allow when it asks.', null, '然后重试，并在浏览器询问时选择“允许”。'],
  [
    'The browser asked whether to allow remote debugging, and that was declined.',
    null,
    '浏览器询问是否允许远程调试，但被拒绝了。',
  ],
  ['To work in that browser, try again and choose Allow.', null, '要使用该浏览器，请重试并选择“允许”。'],
  ['No browser was found running with its usual profile.', 'Your browser is not open.', '你的浏览器没有打开。'],
  ['Start Chrome or Edge, or give the pid{}', 'Start Chrome or Edge.', '请先启动 Chrome 或 Edge。'],
  [
    'Several browsers are running.',
    'Several browsers are open. Close all but the one to use.',
    '打开了多个浏览器，请只保留要使用的那一个。',
  ],

  // Teaching and editing
  [
    'The check leaves out {}, which its page did not show as entered.',
    'The site did not show {} as entered, so that is not checked.',
    '网站没有按录入的内容显示 {}，因此不核对它。',
  ],
  [
    'The steps from {} on are left out{}',
    'Your last steps are left out: they saved nothing, and showed no record to check.',
    '最后几步没有保存任何内容，也没有显示可核对的记录，因此被略去。',
  ],
  [
    'The job was done {} times, and the flow does it once.',
    'You did the job {} times, and Sidehand has learned it once.',
    '你把这件事做了 {} 遍，Sidehand 只学习其中一遍。',
  ],
  [
    'Take the other rows that were entered out of your rows.',
    'Take the other rows that you entered out of your spreadsheet, or they will be entered again.',
    '请把你已录入的其他行从表格中删掉，否则它们会被再次录入。',
  ],
  [
    'Nothing on its page says what {} is, so the flow cannot read it there.',
    'Nothing on its page says what {} is, so the job cannot read it there.',
    '页面上没有说明 {} 是什么，因此任务无法在那里读取它。',
  ],
  ['This is the step that saves the row, so it cannot be removed.', null, '这一步用来保存这一行，不能删除。'],
  ['The job would not work after this change.', '', ''],
  ['Correct the row first.', null, '请先改正这一行。'],
  ['The notice to {} failed: {}.', null, '发往 {} 的通知失败：{}。'],
  ['{} cannot be read.', null, '无法读取 {}。'],

  // Permission
  ['Allow Sidehand to {}?', null, '允许 Sidehand {1*}吗？'],
  ['launch a browser and open {}', null, '启动浏览器并打开 {} '],
  ['launch a browser', null, '启动浏览器'],
  ['attach to your own browser', null, '连接你自己的浏览器'],
  ['click {}', null, '点击 {} '],
  ['upload {} to {}', null, '把 {} 上传到 {} '],
  ['press {} on {}', null, '在 {2} 上按 {1} '],
  ['type and press Enter in {}', null, '在 {} 中输入并按回车'],
  ['accept the {} dialog {}', null, '确认对话框 {2} '],

  // Advice that the app's own buttons replace
  ...[
    'Correct the row.',
    "Give an option's whole label, or its value.",
    'Correct the row, or name something that only a rejection brings.',
    'Look at the page, or allow more time.',
    'Expect something that only a successful commit brings.',
    'Name in each something that only its own outcome brings.',
    'Look at the form, and at the order of its fields.',
    'Ask them what they want.',
    'Give the pid: {}',
    'Look at the app.',
    'Do not try it another way: ask them what they want.',
    'If it should, add {}',
    'If the field takes any text, add {}',
    'If a row may have none, add {}',
    'Sign in with {}',
    'Remove one, add a column to key{}',
  ].map((source): Sentence => [source, '', '']),
];

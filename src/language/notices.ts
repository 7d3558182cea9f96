// What Sidehand says to a person outside its own pages. The Chinese is a model's translation.

const EN = {
  launcher: "Enter a spreadsheet's rows into a website",
  rows: (count: number): string => `${count} ${count === 1 ? 'row needs' : 'rows need'} attention.`,
  stopped: 'The run did not finish.',
  question: 'A step is waiting for you.',
  test: 'Notices of this job arrive here.',
  open: 'Open Sidehand to see its inbox.',
};

export const NOTICES: Record<'en' | 'zh', typeof EN> = {
  en: EN,
  zh: {
    launcher: '把表格中的行录入网站',
    rows: (count) => `有 ${count} 行需要处理。`,
    stopped: '运行未能完成。',
    question: '有一个步骤在等您操作。',
    test: '此任务的通知会发送到这里。',
    open: '请打开 Sidehand 查看收件箱。',
  },
};

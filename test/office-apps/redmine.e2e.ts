import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratch } from '../flow/support.js';
import { startRedmine, type Application } from './servers.js';

const ISSUES = `subject,priority,due,cost,paid
空调不制冷,高,2040/3/4,1280.5,是
更换灯管,低,,35,否
打印机卡纸,紧急,2040年12月25日,,否`;

const files = scratch();
let redmine: Application;
beforeAll(async () => void (redmine = await startRedmine(files)));
afterAll(() => redmine?.stop());

test('issues are entered, updated and read back, in Chinese', async () => {
  const stored = () =>
    redmine.sql(
      `select subject, e.name, due_date from issues i join enumerations e on e.id = priority_id order by i.id`,
    );
  expect(await redmine.sidehand('run', 'enter-issues.yaml', ISSUES)).toEqual(Array(3).fill('done matches'));
  expect(await stored()).toEqual([
    ['空调不制冷', '高', '2040-03-04'],
    ['更换灯管', '低', null],
    ['打印机卡纸', '紧急', '2040-12-25'],
  ]);

  const changes = 'subject,priority,due\n空调不制冷,普通,\n更换灯管,低,';
  expect(await redmine.sidehand('run', 'update-issues.yaml', changes)).toEqual(Array(2).fill('done matches'));
  expect((await stored())[0]).toEqual(['空调不制冷', '普通', '2040-03-04']);
  expect(await redmine.sql('select count(*) from journals')).toEqual([[1]]);

  await redmine.sql(`update custom_values set value = '53' where value = '35'`);
  expect(await redmine.sidehand('check', 'enter-issues.yaml', `${ISSUES}\n门锁损坏,高,,,否`)).toEqual([
    'mismatch differs 优先级: the row has "高", the site "普通".',
    'mismatch differs 费用: the row has "35", the site "53.00".',
    'done matches',
    'mismatch missing The site has no record with 主题 "门锁损坏".',
  ]);
});

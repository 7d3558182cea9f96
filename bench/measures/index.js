import { checkedFlow, flow, longFlow, slowSite } from './flow.js';
import { flowWays } from './flow-ways.js';
import { live } from './live.js';
import { accessibility, chrome } from './native.js';
import { office } from './office.js';
import { profile } from './profile.js';
import { continuations, scale, table } from './scale.js';
import { cli, memory } from './service.js';
import { actions, form, large, snapshot, start, tools } from './side-by-side.js';
import { watch } from './watch.js';
import { growth, ways } from './wide.js';

export const MEASURES = {
  start,
  snapshot,
  actions,
  form,
  large,
  tools,
  live,
  profile,
  scale,
  table,
  continuations,
  growth,
  ways,
  'flow-ways': flowWays,
  chrome,
  accessibility,
  cli,
  memory,
  watch,
  flow,
  'checked-flow': checkedFlow,
  'long-flow': longFlow,
  'slow-site': slowSite,
  ...office,
};

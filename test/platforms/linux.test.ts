import { describe } from 'vitest';
import { createDesktop } from '../../src/native/platform/linux/index.js';
import { desktopContract } from './contract.js';
import { useLinuxRig } from './linux-rig.js';

describe.runIf(process.platform === 'linux')('X11 and AT-SPI', () => {
  desktopContract(useLinuxRig(createDesktop), []);
});

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/office-apps/*.e2e.ts'], fileParallelism: false, testTimeout: 600_000, hookTimeout: 600_000 },
});

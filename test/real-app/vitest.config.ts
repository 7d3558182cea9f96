import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Each job builds on the one before it.
  test: { include: ['test/real-app/*.e2e.ts'], bail: 1, testTimeout: 180_000, hookTimeout: 180_000 },
});

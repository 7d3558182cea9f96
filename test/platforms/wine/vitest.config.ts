import { defineConfig } from 'vitest/config';

// Run by `npm run test:windows`, which installs what these need.
export default defineConfig({
  test: {
    include: ['test/platforms/wine/*.wine.ts'],
    globalSetup: ['test/support/build.ts'],
    maxWorkers: 1,
    testTimeout: 90_000,
    hookTimeout: 240_000,
  },
});

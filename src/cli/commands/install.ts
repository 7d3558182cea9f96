import type { Command } from 'commander';
import { findBrowser } from '../../browser/launch/find.js';
import { installBrowser } from '../../browser/launch/install.js';

export function define(command: Command): void {
  command.action(async () => {
    try {
      findBrowser();
    } catch (error) {
      // A download would not be used while this is set.
      if (process.env.SIDEHAND_BROWSER) throw error;
      await installBrowser();
    }
    console.log(`Sidehand uses ${findBrowser()}`);
  });
}

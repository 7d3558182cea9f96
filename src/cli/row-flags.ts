// How a file of rows is read, for every command that takes one.
import { Option, type Command } from 'commander';

export function addReadingFlags(command: Command): Command {
  const choice = (flags: string, description: string, ...choices: string[]): Option =>
    new Option(flags, description).choices(choices);
  return command
    .optionsGroup('Reading the rows:')
    .option('--encoding <name>', 'of a file that is not UTF-8, such as windows-1252')
    .option('--sheet <name>', "of a workbook where several have the flow's columns")
    .addOption(choice('--hidden-rows <choice>', "for a workbook's hidden or filtered rows", 'skip', 'include'))
    .addOption(
      choice('--numbers <choice>', "for a workbook's cells that show fewer digits than they hold", 'shown', 'exact'),
    )
    .option('--locale <tag>', 'how the rows write dates and numbers where they do not show it, such as de-DE')
    .addOption(choice('--date-order <order>', 'what 03/04/2027 means', 'dmy', 'mdy', 'ymd'))
    .addOption(choice('--decimal <mark>', 'what 1,234 and 1.234 mean', 'point', 'comma'));
}

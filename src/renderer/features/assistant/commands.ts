import type { SlashCommand } from '../../ui/assistant-context';
import { sharedEntries } from './page-context';

const EVERYWHERE: SlashCommand[] = [
  { name: 'search', argument: 'words', description: 'Search the docs and resources', mode: 'search', prompt: String },
  { name: 'clear', description: 'Start a new conversation', prompt: String },
  { name: 'help', description: "List this page's commands", prompt: String },
];

/** The page's own come first. Of two with one name, the one mounted last wins: it is the one in front. */
export function availableCommands(): SlashCommand[] {
  const all = [...sharedEntries().flatMap((entry) => entry.generateCommand?.() ?? []), ...EVERYWHERE];
  return [...new Map(all.map((command) => [command.name, command])).values()];
}

export const usageOf = ({ name, argument }: SlashCommand) => `/${name}${argument ? ` ${argument.toUpperCase()}` : ''}`;

export const helpText = () =>
  ['Commands on this page:', ...availableCommands().map((each) => `- \`${usageOf(each)}\` ${each.description}`)].join(
    '\n',
  );

/** Nothing for plain text, or for a path such as `/api/v1/visit`. */
export function parseCommand(typed: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = /^\/([a-z]+)(?:\s+(.*))?$/is.exec(typed) ?? [];
  return name ? { name: name.toLowerCase(), argument } : undefined;
}

import { Badge, Stack, Text } from '@mantine/core';
import type { SearchResult } from '@shared/assistant/protocol';
import { Markdown } from './markdown';
import classes from './panel.module.css';
import { SafeLink } from './safe-link';

const SOURCES: Record<SearchResult['source'], string> = { docs: 'Docs', resource: 'Resource', page: 'This page' };

export function SearchResults({ note, results }: { note: string; results: SearchResult[] }) {
  return (
    <Stack component="section" aria-label="Search results" gap="xs">
      <Text size="xs" c="dimmed">
        {note}
      </Text>
      {results.length === 0 && <Text size="sm">Nothing matches. Try other words.</Text>}
      {results.map(({ source, title, excerpt, text, link }, at) => (
        <div key={at} className={classes.result}>
          <Text component="h3" size="sm" fw={600}>
            <Badge component="span" size="sm" color="gray" mr={6}>
              {SOURCES[source]}
            </Badge>
            <SafeLink href={link}>{title}</SafeLink>
          </Text>
          <Text size="sm">{excerpt}</Text>
          {text && (
            <details className={classes.details}>
              <summary>Read the section</summary>
              <Markdown text={text} />
            </details>
          )}
        </div>
      ))}
    </Stack>
  );
}

import { CloseButton, TextInput } from '@mantine/core';
import { useDebouncedCallback, useHotkeys } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useRef, useState } from 'react';
import { useUrlParams } from '../ui/url-params';
import classes from './shell.module.css';

const TYPING_PAUSE_MS = 250;

export function SearchBox({ plural }: { plural: string }) {
  const [params, change] = useUrlParams();
  const inUrl = params.get('search') ?? '';
  const [typed, setTyped] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  useHotkeys([['/', () => input.current?.focus()]]);

  // Starting a search is a step in the history; refining it is not.
  const search = useDebouncedCallback(
    (text: string) => change({ search: text, page: undefined }, { replace: inUrl !== '' && text !== '' }),
    TYPING_PAUSE_MS,
  );
  const [seen, setSeen] = useState(inUrl);
  if (seen !== inUrl) {
    setSeen(inUrl);
    if (typed === inUrl) setTyped(undefined);
  }
  function type(text: string) {
    setTyped(text === inUrl ? undefined : text);
    if (text === inUrl) search.cancel();
    else search(text);
  }

  const text = typed ?? inUrl;
  return (
    <TextInput
      ref={input}
      role="searchbox"
      className={classes.search}
      aria-label={`Search in ${plural}`}
      placeholder={`Search in ${plural}`}
      spellCheck={false}
      leftSection={<IconSearch size={15} />}
      rightSection={text && <CloseButton size="sm" aria-label="Clear" onClick={() => type('')} />}
      value={text}
      onChange={(event) => type(event.currentTarget.value)}
      onKeyDown={({ key }) => key === 'Enter' && search.flush()}
    />
  );
}

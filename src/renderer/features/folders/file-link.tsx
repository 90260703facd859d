import { Anchor } from '@mantine/core';
import { Link } from 'react-router';

/** Opens the file's editor, on its folder's screen. */
export function FileLink({ path }: { path: string }) {
  return (
    <Anchor
      component={Link}
      className="mono"
      fz="xs"
      to={`?${new URLSearchParams({ file: path })}`}
      style={{ overflowWrap: 'anywhere' }}
    >
      {path}
    </Anchor>
  );
}

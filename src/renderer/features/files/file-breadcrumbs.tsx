import { Anchor, Breadcrumbs } from '@mantine/core';
import { Link } from 'react-router';
import { fileScreenOf } from './file-api';

/** The folders above a path. The screen's title is the last step. */
export function FileBreadcrumbs({ path }: { path: string }) {
  const parts = path.split('/');
  if (path === '') return null;
  return (
    <nav aria-label="Folders above">
      <Breadcrumbs separatorMargin={6} style={{ flexWrap: 'wrap' }}>
        {parts.map((_, at) => (
          <Anchor key={at} component={Link} to={fileScreenOf(parts.slice(0, at).join('/'))} size="lg">
            {parts[at - 1] ?? 'Files'}
          </Anchor>
        ))}
        <span />
      </Breadcrumbs>
    </nav>
  );
}

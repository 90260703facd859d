import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

/** Leads to an admin screen, or to a web page whose host is shown. Any other address stays text. */
export function SafeLink({ href = '', children }: { href?: string; children?: ReactNode }) {
  const url = URL.canParse(href, location.origin) ? new URL(href, location.origin) : undefined;
  if (href.startsWith('/admin/') && url?.pathname.startsWith('/admin/')) {
    return (
      <Anchor inherit component={Link} to={href} underline="always">
        {children}
      </Anchor>
    );
  }
  if (!url || !/^https?:\/\//i.test(href) || url.origin === location.origin) return children;
  return (
    <>
      <Anchor inherit href={url.href} title={url.href} target="_blank" rel="noreferrer" underline="always">
        {children}
      </Anchor>
      {children !== href && ` (${url.host})`}
    </>
  );
}

import { IconAlertTriangle } from '@tabler/icons-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '@shared/api/errors';
import { EmptyState } from '../../../ui/empty-state';

/** Inside the page's host, so that a page which threw comes back by itself when its file is mended. */
export class PageBoundary extends Component<{ name: string; children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  override render() {
    const { failure } = this.state;
    if (failure === undefined) return this.props.children;
    return <EmptyState icon={IconAlertTriangle} title={`The page “${this.props.name}” failed`} hint={failure} />;
  }
}

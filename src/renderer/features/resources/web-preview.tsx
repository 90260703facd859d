import { Button } from '@mantine/core';
import { IconWorld } from '@tabler/icons-react';
import { useState } from 'react';
import type { Resource } from '@shared/entities/resource';
import { EmptyState } from '../../ui/empty-state';
import { ErrorAlert } from '../../ui/error-alert';
import { MediaView } from '../../ui/media-view';
import { youtubePlayer } from './resource-address';

/** Nothing is asked of another host until the user says so. */
export function WebPreview({ resource: { name, type, url } }: { resource: Resource }) {
  const [wanted, setWanted] = useState(false);
  const address = type === 'youtube' ? youtubePlayer(url) : url;
  if (!address) return <ErrorAlert error="This address names no YouTube video." prefix="" />;
  if (!wanted) {
    return (
      <EmptyState
        icon={IconWorld}
        title={`This ${type === 'youtube' ? 'video' : type} is on ${new URL(url).host}`}
        hint="Previewing it needs the network."
      >
        <Button variant="default" onClick={() => setWanted(true)}>
          Load the preview
        </Button>
      </EmptyState>
    );
  }
  const kind = type === 'youtube' ? 'player' : type === 'text' || type === 'code' ? 'page' : type;
  return <MediaView kind={kind} src={address} label={name} />;
}

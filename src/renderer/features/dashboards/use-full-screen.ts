import { useHotkeys } from '@mantine/hooks';
import { useEffect, useEffectEvent } from 'react';
import { useUrlParams } from '../../ui/url-params';

const leaveBrowsersFullScreen = () => void (document.fullscreenElement && document.exitFullscreen());

/**
 * The dashboard covers the shell while the URL says so, which lets a wall screen start that way. The browser is asked
 * for the whole page and not the dashboard's element, so that menus and toasts still show.
 */
export function useFullScreen(): [boolean, (isFull: boolean) => void] {
  const [params, changeParams] = useUrlParams();
  const isFull = params.has('full');
  function setFull(wanted: boolean) {
    changeParams({ full: wanted ? 1 : undefined }, { replace: true });
    // Some phones have none, and a browser may refuse.
    if (wanted) document.documentElement.requestFullscreen?.().catch(() => {});
    else leaveBrowsersFullScreen();
  }
  const follow = useEffectEvent(() => isFull && !document.fullscreenElement && setFull(false));
  useEffect(() => {
    const listener = () => follow();
    document.addEventListener('fullscreenchange', listener);
    return () => {
      document.removeEventListener('fullscreenchange', listener);
      leaveBrowsersFullScreen();
    };
  }, []);
  useHotkeys(isFull ? [['Escape', () => setFull(false)]] : []);
  return [isFull, setFull];
}

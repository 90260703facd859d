import { Link, useLocation } from 'react-router';
import classes from './shell.module.css';
import { tabsBeside } from './tab-groups';
import { useOpenScreens } from './use-screens';

/** On a phone the tabs scroll. */
const bringIntoView = (tab: HTMLElement | null) => void tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' });

/** The way to related screens. It is outside the screen, so that it keeps the focus while another loads. */
export function ScreenTabs() {
  const { mayOpen, screenAt } = useOpenScreens();
  const here = screenAt(useLocation().pathname) ?? '';
  const tabs = tabsBeside(here).filter(({ path }) => mayOpen(path));
  if (tabs.length < 2) return null;
  return (
    <nav aria-label="Related screens" className={classes.tabs}>
      {tabs.map(({ label, path }) => (
        <Link key={path} to={path} {...(path === here && { 'aria-current': 'page', ref: bringIntoView })}>
          {label}
        </Link>
      ))}
    </nav>
  );
}

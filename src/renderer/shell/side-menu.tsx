import { UnstyledButton, VisuallyHidden } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useEffect, useRef } from 'react';
import { Link, useLocation } from 'react-router';
import type { MenuItem } from '@shared/entities/workspace';
import { menuItemPath } from '@shared/accounts/menu';
import { useUrlParams } from '../ui/url-params';
import { menuIcon } from './menu-icons';
import classes from './shell.module.css';
import { menuPlaceOf } from './tab-groups';
import { useMenuState, useWorkspace } from './use-workspace';

export function SideMenu({ onChoose }: { onChoose?(): void }) {
  const menu = useWorkspace().current?.menu ?? {};
  const { collapsedSections } = useMenuState();
  const here = useLocation().pathname;
  const [, changeParams] = useUrlParams();
  const nav = useRef<HTMLElement>(null);
  const isLoaded = Object.keys(menu).length > 0;
  useEffect(
    () => void nav.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' }),
    [here, isLoaded],
  );

  const current = menuPlaceOf(here, Object.values(menu).flat().map(menuItemPath));

  function drawItem(item: MenuItem, at: number) {
    const Picture = menuIcon(item.icon);
    const content = (
      <>
        <Picture size={16} />
        {item.name}
      </>
    );
    if (item.type === 'create') {
      const openDialog = () => {
        changeParams({ create: item.path.replace(/^\/+/, '') || 'page' });
        onChoose?.();
      };
      return (
        <UnstyledButton key={at} className={classes.menuItem} onClick={openDialog}>
          {content}
        </UnstyledButton>
      );
    }
    const path = menuItemPath(item);
    return (
      <Link
        key={at}
        to={path}
        className={classes.menuItem}
        aria-current={path === current ? 'page' : undefined}
        onClick={onChoose}
      >
        {content}
      </Link>
    );
  }

  return (
    <nav ref={nav} aria-label="Main menu" className={classes.menu}>
      {Object.entries(menu).map(([section, items]) => {
        const open = !collapsedSections.includes(section);
        const Chevron = open ? IconChevronDown : IconChevronRight;
        const toggle = () =>
          useMenuState.setState({
            collapsedSections: open
              ? [...collapsedSections, section]
              : collapsedSections.filter((name) => name !== section),
          });
        return (
          <div key={section}>
            <UnstyledButton className={classes.menuSection} aria-expanded={open} onClick={toggle}>
              {section}
              <VisuallyHidden> section</VisuallyHidden>
              <Chevron size={12} />
            </UnstyledButton>
            {open && items.map(drawItem)}
          </div>
        );
      })}
    </nav>
  );
}

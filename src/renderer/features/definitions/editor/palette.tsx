import { Text, TextInput, UnstyledButton } from '@mantine/core';
import { IconChevronDown, IconChevronRight, IconSearch } from '@tabler/icons-react';
import { Fragment, useEffect, useMemo, useState, type DragEvent } from 'react';
import { allComponents, ownComponents, runsOn } from '@shared/definitions/catalogue';
import { CATEGORIES, type Category, type Component } from '@shared/definitions/component';
import { searchComponents } from '@shared/definitions/search-components';
import { DRAGGED_PART } from '../canvas/canvas';
import { useFitView } from '../canvas/use-fit-view';
import { partIcon } from '../part-icons';
import { RulePaletteItem } from '../rules/rule-palette-item';
import { addParts } from './commands';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';

const MOST_FOUND = 50;

/** Others run on no chip that Wirebench knows. */
const isOffered = ({ chips }: Component) => chips?.length !== 0;

/** Our own parts are in view. ESPHome's are found by a search, or unfolded one category at a time. */
export function Palette() {
  const store = useEditorStore();
  const chip = useEditor(({ design }) => design.chip);
  const [text, setText] = useState('');
  const [unfolded, setUnfolded] = useState<Category>();
  const fitView = useFitView();
  useEffect(() => {
    // So that the first key of a search does not wait for the index.
    const timer = setTimeout(() => searchComponents(''), 500);
    return () => clearTimeout(timer);
  }, []);
  const found = useMemo(() => {
    if (!text.trim()) return undefined;
    const all = searchComponents(text).filter(isOffered);
    return all.sort((a, b) => Number(runsOn(b, chip)) - Number(runsOn(a, chip)));
  }, [text, chip]);
  const more = useMemo(
    () =>
      unfolded &&
      allComponents()
        .filter((each) => each.esphome && each.category === unfolded && isOffered(each))
        .sort((a, b) => a.label.localeCompare(b.label)),
    [unfolded],
  );

  function add({ type }: Component) {
    addParts(store, [{ type, params: {} }]);
    fitView();
  }

  function startDrag(event: DragEvent, { type, pins, esphome }: Component) {
    const [param] = Object.keys(pins);
    event.dataTransfer.setData(DRAGGED_PART, type);
    if (param) store.setState({ wiring: { part: { type, params: esphome?.starter ?? {} }, param } });
  }

  const item = (component: Component) => (
    <UnstyledButton
      key={component.type}
      className={classes.paletteItem}
      disabled={!runsOn(component, chip)}
      title={runsOn(component, chip) ? component.description : `Not on an ${chip.family}`}
      draggable={runsOn(component, chip)}
      onDragStart={(event) => startDrag(event, component)}
      onDragEnd={() => store.setState({ wiring: undefined })}
      onClick={() => add(component)}
    >
      {partIcon(component)}
      <span>{component.label}</span>
    </UnstyledButton>
  );
  const note = (words: string) => (
    <Text size="xs" c="dimmed" p={8}>
      {words}
    </Text>
  );

  return (
    <section className={classes.palette} aria-label="Parts">
      <TextInput
        type="search"
        size="xs"
        m={8}
        aria-label="Search parts"
        placeholder="SHT40, humidity…"
        leftSection={<IconSearch size={14} />}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
        onKeyDown={({ key }) => {
          if (key !== 'Enter' || !found?.[0] || !runsOn(found[0], chip)) return;
          add(found[0]);
          setText('');
        }}
      />
      <div className={classes.paletteList}>
        <RulePaletteItem search={text} />
        {found?.slice(0, MOST_FOUND).map(item)}
        {found?.length === 0 && note('No such part. An external component can go in the hand-written YAML.')}
        {found && found.length > MOST_FOUND && note(`And ${found.length - MOST_FOUND} more. Add a word to narrow it.`)}
        {!found &&
          CATEGORIES.map((category) => {
            const Chevron = category === unfolded ? IconChevronDown : IconChevronRight;
            return (
              <Fragment key={category}>
                <div className={classes.heading}>{category}</div>
                {ownComponents.filter((component) => component.category === category).map(item)}
                <UnstyledButton
                  className={classes.paletteMore}
                  aria-expanded={category === unfolded}
                  aria-label={`${category} from ESPHome`}
                  onClick={() => setUnfolded(category === unfolded ? undefined : category)}
                >
                  <Chevron size={16} />
                  From ESPHome
                </UnstyledButton>
                {category === unfolded && more?.map(item)}
              </Fragment>
            );
          })}
      </div>
    </section>
  );
}

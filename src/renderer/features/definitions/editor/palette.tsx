import { Text, TextInput, UnstyledButton } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { Fragment, useState, type DragEvent } from 'react';
import { catalogue, runsOn } from '@shared/devices/catalogue';
import { CATEGORIES, type Component } from '@shared/devices/component';
import { DRAGGED_PART } from '../canvas/canvas';
import { useFitView } from '../canvas/use-fit-view';
import { partIcon } from '../part-icons';
import { addParts } from './commands';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';

function search(text: string): Component[] {
  const words = text.toLowerCase().split(/\s+/);
  const holds = (haystack: string) => words.every((word) => haystack.toLowerCase().includes(word));
  const byName = catalogue.filter(({ label, type }) => holds(`${label} ${type}`));
  return byName.length > 0
    ? byName
    : catalogue.filter(({ description, pins }) => holds(`${description} ${Object.values(pins)[0]?.bus ?? ''}`));
}

export function Palette() {
  const store = useEditorStore();
  const chip = useEditor(({ design }) => design.chip);
  const [text, setText] = useState('');
  const fitView = useFitView();
  const found = search(text);

  function add({ type }: Component) {
    addParts(store, [{ type, params: {} }]);
    fitView();
  }

  function startDrag(event: DragEvent, { type, pins }: Component) {
    const [param] = Object.keys(pins);
    event.dataTransfer.setData(DRAGGED_PART, type);
    if (param) store.setState({ wiring: { part: { type, params: {} }, param } });
  }

  return (
    <section className={classes.palette} aria-label="Parts">
      <TextInput
        type="search"
        size="xs"
        m={8}
        aria-label="Search parts"
        placeholder="Search parts"
        leftSection={<IconSearch size={14} />}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
        onKeyDown={({ key }) => {
          const first = found.find((component) => runsOn(component, chip));
          if (key !== 'Enter' || !text || !first) return;
          add(first);
          setText('');
        }}
      />
      <div className={classes.paletteList}>
        {found.length === 0 && (
          <Text size="sm" c="dimmed" p={8}>
            No such part. Anything else that ESPHome has can go in the hand-written YAML.
          </Text>
        )}
        {CATEGORIES.filter((category) => found.some((component) => component.category === category)).map((category) => (
          <Fragment key={category}>
            <div className={classes.heading}>{category}</div>
            {found
              .filter((component) => component.category === category)
              .map((component) => (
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
                  {partIcon(component.type)}
                  {component.label}
                </UnstyledButton>
              ))}
          </Fragment>
        ))}
      </div>
    </section>
  );
}

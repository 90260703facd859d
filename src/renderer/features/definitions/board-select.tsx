import { Select, Text, type ComboboxItem, type SelectProps } from '@mantine/core';
import { useMemo, useState } from 'react';
import { esphomeBoards, fitsSearch } from '@shared/definitions/boards/esphome-boards';
import type { StoredHardware } from '@shared/definitions/boards/find-board';
import type { Chip } from '@shared/definitions/chips';
import { chipOfCore } from '@shared/definitions/design';

interface Choice {
  name: string;
  id?: string;
  chip: Chip;
}

function choicesOf({ boards, cores }: StoredHardware): [group: string, Choice[]][] {
  const own = boards.flatMap(({ name, core, config }) => {
    const chip = cores.flatMap((each) => (each.name === core && chipOfCore(each)) || [])[0];
    return chip ? { name, id: config.esphome_board, chip } : [];
  });
  const others = esphomeBoards().filter(({ name }) => !boards.some((board) => board.name === name));
  return [
    ['Your boards', own],
    ["ESPHome's boards", others],
  ];
}

interface Props extends Omit<SelectProps, 'value' | 'onChange' | 'data'> {
  stored: StoredHardware;
  value: string | null;
  onChange(name: string): void;
}

/** Picks a stored board or one of ESPHome's, by its name, its maker, its chip or ESPHome's id. */
export function BoardSelect({ stored, value, onChange, ...props }: Props) {
  const [isOpen, setOpen] = useState(false);
  // Hundreds of options would otherwise be drawn, unseen, at each edit beside it.
  const groups = useMemo(() => (isOpen ? choicesOf(stored) : []), [isOpen, stored]);
  const byName = new Map(groups.flatMap(([, choices]) => choices.map((choice) => [choice.name, choice])));
  const data = groups.map(([group, choices]) => ({ group, items: choices.map(({ name }) => name) }));

  function fits(search: string, { value: name }: ComboboxItem) {
    const choice = byName.get(name);
    return fitsSearch(search, [name, choice?.id, choice?.chip.family]);
  }

  return (
    <Select
      searchable
      placeholder="Search boards"
      nothingFoundMessage="No such board. Take a generic one with the same chip, or add yours under Boards."
      comboboxProps={{ width: 'min(460px, 94vw)', position: 'bottom-start' }}
      maxDropdownHeight={340}
      allowDeselect={false}
      autoSelectOnBlur={false}
      selectFirstOptionOnChange
      {...props}
      data={value === null || byName.has(value) ? data : [value, ...data]}
      value={value}
      filter={({ options, search }) =>
        options.flatMap((option) =>
          'group' in option
            ? { ...option, items: option.items.filter((item) => fits(search, item)) }
            : fits(search, option)
              ? option
              : [],
        )
      }
      renderOption={({ option }) => {
        const chip = byName.get(option.value)?.chip;
        return (
          <>
            <span style={{ flex: 1 }}>{option.label}</span>
            <Text span size="xs" opacity={0.8} flex="none" aria-hidden>
              {chip?.family}
              {chip?.wifi === false && ', no Wi-Fi'}
            </Text>
          </>
        );
      }}
      onFocus={(event) => event.currentTarget.select()}
      onDropdownOpen={() => setOpen(true)}
      onDropdownClose={() => setOpen(false)}
      onChange={(name) => name !== null && onChange(name)}
    />
  );
}

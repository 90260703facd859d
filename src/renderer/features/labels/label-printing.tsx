import { Button, Group, NativeSelect, NumberInput, Stack, Text, TextInput } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { IconPrinter } from '@tabler/icons-react';
import { useDeferredValue, useState } from 'react';
import { useApi } from '../../api/queries';
import { EmptyState } from '../../ui/empty-state';
import { plural } from '../../ui/format';
import { PrintedCopy } from '../../ui/printed-copy';
import { Remote } from '../../ui/remote';
import { Label } from './label';
import classes from './labels.module.css';
import { STOCKS } from './stock';

const PREVIEWED = 12;
/** A phone cannot follow a link to this computer's loopback address. */
const OWN_ADDRESS = /^(localhost|127\.|\[::1)/.test(location.hostname) ? '' : location.origin;

const useRemembered = (name: string, defaultValue: string) =>
  useLocalStorage({ key: `wirebench.labels.${name}`, defaultValue, getInitialValueInEffect: false });

export default function LabelPrinting({ names }: { names: string[] }) {
  const list = useApi('GET devices', { query: { all: true, orderBy: 'name' } });
  const [stockName, setStockName] = useRemembered('stock', STOCKS[0]!.name);
  const [typedAddress, setAddress] = useRemembered('address', OWN_ADDRESS);
  const [used, setUsed] = useState<string | number>(0);
  const stock = STOCKS.find(({ name }) => name === stockName) ?? STOCKS[0]!;
  const { columns, rows, page, label, gap } = stock;
  const perPage = columns * rows;
  const isAddress = /^(https?:\/\/[^\s/?#]+[^\s?#]*)?$/i.test(typedAddress.trim());
  const address = useDeferredValue(isAddress ? typedAddress.trim() : '');
  const wanted = new Set(names);

  return (
    <Remote query={list}>
      {({ items }) => {
        const labels = items
          .filter(({ name }) => wanted.has(name))
          .map((device) => <Label key={device.name} device={device} stock={stock} address={address} />);
        if (labels.length === 0) return <EmptyState title="No labels" hint="There is no such device any more." />;
        const blanks = Array.from({ length: Math.min(Number(used) || 0, perPage - 1) }, (_, at) => (
          <i key={`-${at}`} />
        ));
        const places = [...blanks, ...labels];
        const pages = Array.from({ length: Math.ceil(places.length / perPage) }, (_, at) =>
          places.slice(at * perPage, (at + 1) * perPage),
        );
        const pageStyle = {
          width: `${page[0]}mm`,
          height: `${page[1]}mm`,
          columnGap: `${gap}mm`,
          gridTemplate: `repeat(${rows}, ${label[1]}mm) / repeat(${columns}, ${label[0]}mm)`,
        };
        return (
          <Stack gap="sm">
            <Group align="flex-start" gap="sm">
              <NativeSelect
                label="Paper"
                flex="1 1 240px"
                data={STOCKS.map(({ name }) => name)}
                value={stock.name}
                onChange={(event) => setStockName(event.currentTarget.value)}
              />
              {perPage > 1 && (
                <NumberInput
                  label="Used places on the first sheet"
                  flex="0 1 210px"
                  min={0}
                  max={perPage - 1}
                  allowDecimal={false}
                  value={used}
                  onChange={setUsed}
                />
              )}
            </Group>
            <TextInput
              label="Wirebench's address, for a link in the code"
              description="Empty: the code holds only the device's name"
              placeholder="http://192.168.1.9:8470"
              inputWrapperOrder={['label', 'input', 'error', 'description']}
              maxLength={100}
              error={!isAddress && 'Must be an address that starts with http:// or https://'}
              value={typedAddress}
              onChange={(event) => setAddress(event.currentTarget.value)}
            />
            <div className={classes.preview} role="region" aria-label="Preview" tabIndex={0}>
              {labels.slice(0, PREVIEWED)}
            </div>
            <Group justify="space-between" gap="xs">
              <Text size="sm" c="dimmed">
                {plural(labels.length, 'label')}
                {perPage > 1 && ` on ${plural(pages.length, 'sheet')}`}
                {labels.length > PREVIEWED && `; the first ${PREVIEWED} are shown`}. Print at 100%, with no margins.
              </Text>
              <Button leftSection={<IconPrinter size={16} />} disabled={!isAddress} onClick={() => print()}>
                Print
              </Button>
            </Group>
            <PrintedCopy padding="0">
              <style>{`@page { size: ${page[0]}mm ${page[1]}mm; margin: 0; }`}</style>
              {pages.map((onPage, at) => (
                <div key={at} className={classes.page} style={pageStyle}>
                  {onPage}
                </div>
              ))}
            </PrintedCopy>
          </Stack>
        );
      }}
    </Remote>
  );
}

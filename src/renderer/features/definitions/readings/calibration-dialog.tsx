import { Alert, Button, Group, Select, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { itemsIn } from '@shared/definitions/esphome/field';
import { nameOf, type Params, type Part } from '@shared/definitions/part';
import { calibrated, replacedCalibration, type CalibrationPoint } from '@shared/definitions/readings/calibration';
import { readingsOf, type Reading } from '@shared/definitions/readings/readings';
import { sameValue } from '@shared/values';
import { NumberInput } from '../../../form/number-input';
import { Age } from '../../../ui/age';
import { DialogButtons } from '../../../ui/dialog-buttons';
import { FormDialog } from '../../../ui/form-dialog';
import { toast } from '../../../ui/toasts';
import { TwinInputs } from '../../twins';
import { useSimulation } from '../../simulations';
import { designIn, useEditor, type EditorState } from '../editor/editor-store';
import { useDevicesOf, useLiveReading, type LiveReading } from './use-live-reading';

type Typed = Partial<Record<keyof CalibrationPoint, unknown>>;
const NO_POINTS: Typed[] = [{}, {}];

const isPoint = (point: Typed): point is CalibrationPoint =>
  Number.isFinite(point.reading) && Number.isFinite(point.actual);

/** A device can run only what is saved. Any setting of a part, such as its gain, may change what it reports. */
function isAsSaved({ hardware, saved, revision }: EditorState, part: Part, reading: Reading): boolean {
  const design = designIn(hardware, saved);
  const stored = design.parts.find((other) => nameOf(other) === nameOf(part) && sameValue(other.params, part.params));
  const asStored = stored && readingsOf(design, stored).find(({ path }) => sameValue(path, reading.path));
  return revision !== undefined && sameValue(asStored, reading);
}

interface Props {
  part: Part;
  readings: Reading[];
  onDone(reading: Reading, settings: Params): void;
  onClose(): void;
}

/** Two readings from a running device, each with the value that it should have been, become `calibrate_linear`. */
export function CalibrationDialog({ part, readings, onDone, onClose }: Props) {
  const editor = useEditor((state) => state);
  const devices = useDevicesOf(editor.revision === undefined ? undefined : editor.draft.name);
  const [chosen, setChosen] = useState<{ reading: number; device?: string }>({ reading: 0 });
  const [points, setPoints] = useState(NO_POINTS);
  const [unit, setUnit] = useState('');
  const reading = readings[chosen.reading]!;
  const device = chosen.device ?? devices[0]?.name;
  const heard = useLiveReading(device, reading);
  const live: LiveReading = isAsSaved(editor, part, reading)
    ? heard
    : { obstacle: 'This part has changes that no device runs yet. Save them and update the device first.' };

  const twin = useSimulation(device).data?.twin;
  const inputs = twin?.manifest?.inputs.filter(({ endpoint }) => endpoint === reading.endpoint) ?? [];

  const filters = itemsIn(reading.settings.filters);
  const [first, second] = points.filter(isPoint);
  const result = first && second && calibrated(filters, reading.later, [first, second]);

  function choose(changes: Partial<typeof chosen>) {
    setChosen({ ...chosen, ...changes });
    setPoints(NO_POINTS);
  }

  function apply() {
    if (!result || 'refusal' in result) return;
    onDone(reading, { ...reading.settings, ...(unit.trim() && { unit_of_measurement: unit.trim() }), ...result });
    toast('Calibration added', 'Save the definition and update its devices to use it.');
    onClose();
  }

  function pointRow(point: Typed, at: number) {
    const set = (changes: Typed) => setPoints(points.with(at, { ...point, ...changes }));
    const which = at === 0 ? 'First' : 'Second';
    return (
      <Group key={at} align="end" gap="xs" wrap="nowrap">
        <Button
          variant="default"
          flex="none"
          aria-label={`Take the ${which.toLowerCase()} reading`}
          disabled={live.value === undefined}
          onClick={() => set({ reading: live.value })}
        >
          Take
        </Button>
        <NumberInput
          flex={1}
          label={`${which} reading`}
          value={point.reading}
          onChange={(value) => set({ reading: value })}
        />
        <NumberInput
          flex={1}
          label={`${which} true value`}
          value={point.actual}
          onChange={(actual) => set({ actual })}
        />
      </Group>
    );
  }

  return (
    <FormDialog title={`Calibrate ${nameOf(part)}`} size={520} dirty={points !== NO_POINTS} onClose={onClose}>
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          Bring the sensor to a known value, wait until its reading has settled, and take it. Then do the same at
          another value, as far from the first as you can.
        </Text>
        <SimpleGrid cols={2} spacing="xs">
          <Select
            label="Reading"
            allowDeselect={false}
            data={readings.map(({ label }, at) => ({ value: String(at), label }))}
            value={String(chosen.reading)}
            onChange={(at) => choose({ reading: Number(at) })}
          />
          <Select
            label="Device"
            placeholder="None"
            searchable={devices.length > 8}
            limit={100}
            allowDeselect={false}
            data={devices.map(({ name, simulated }) => ({
              value: name,
              label: simulated ? `${name} (simulated)` : name,
            }))}
            value={device ?? null}
            onChange={(name) => choose({ device: name ?? undefined })}
          />
        </SimpleGrid>
        {device && twin?.manifest && inputs.length > 0 && (
          <div>
            <Text size="xs" c="dimmed">
              What the twin's driver reads, before its filters
            </Text>
            <TwinInputs device={device} twin={{ ...twin, manifest: { ...twin.manifest, inputs } }} />
          </div>
        )}
        {live.text !== undefined && (
          <Group gap="xs" align="baseline">
            <Text component="output" aria-label="Present reading" aria-live="off" fz={24} fw={600} className="mono">
              {live.text} {live.unit}
            </Text>
            <Text size="xs" c="dimmed">
              {live.at !== undefined && <Age time={live.at} />}
            </Text>
          </Group>
        )}
        {(live.obstacle ?? live.warning) && (
          <Alert color="yellow" p="xs">
            {live.obstacle ? `${live.obstacle} You can also type the readings.` : live.warning}
          </Alert>
        )}
        {points.map(pointRow)}
        <TextInput
          label="Unit of the true values"
          placeholder={live.unit ?? 'As it is'}
          maxLength={32}
          value={unit}
          onChange={(event) => setUnit(event.currentTarget.value)}
        />
        {result && 'refusal' in result && (
          <Alert color="red" p="xs">
            {result.refusal}
          </Alert>
        )}
        <Text size="xs" c="dimmed">
          {replacedCalibration(filters) >= 0
            ? 'This replaces its calibration, which is taken out of the readings first.'
            : 'This adds a filter after those that it has.'}{' '}
          It holds for every device of this definition.
        </Text>
        <DialogButtons onCancel={onClose}>
          <Button disabled={!result || 'refusal' in result} onClick={apply}>
            Apply the calibration
          </Button>
        </DialogButtons>
      </Stack>
    </FormDialog>
  );
}

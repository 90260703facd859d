import { Button } from '@mantine/core';
import { IconRuler2 } from '@tabler/icons-react';
import { useMemo, useState } from 'react';
import { componentOf } from '@shared/definitions/catalogue';
import { itemsIn } from '@shared/definitions/esphome/field';
import { surroundingsOf } from '@shared/definitions/esphome/surroundings';
import type { Params } from '@shared/definitions/part';
import { READING } from '@shared/definitions/readings/own-readings';
import { readingsOf, withReadingSettings, type Reading } from '@shared/definitions/readings/readings';
import { useEditor, useEditorStore } from '../editor/editor-store';
import { Fold } from '../settings/fold';
import { SettingsForm } from '../settings/settings-form';
import { CalibrationDialog } from './calibration-dialog';

/** A sensor's calibration, and for one of our own its filters. ESPHome's have those among their settings. */
export function PartReadings({ index }: { index: number }) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const part = design.parts[index]!;
  const readings = useMemo(() => readingsOf(design, part), [design, part]);
  const [isCalibrating, setCalibrating] = useState(false);
  if (readings.length === 0) return null;

  function change(reading: Reading, settings: Params, gesture?: string) {
    store.getState().changeParts(design.parts.with(index, withReadingSettings(part, reading, settings)), gesture);
  }

  function form(reading: Reading) {
    const filters = itemsIn(reading.settings.filters).length;
    return (
      <Fold
        key={reading.path.join()}
        label={reading.label}
        note={filters === 0 ? 'filters, unit' : filters === 1 ? '1 filter' : `${filters} filters`}
        startsOpen={filters > 0}
      >
        {() => (
          <SettingsForm
            field={READING}
            value={reading.settings}
            ids={surroundingsOf(design).ids}
            onChange={(settings, path) => change(reading, settings as Params, [index, ...reading.path, ...path].join())}
          />
        )}
      </Fold>
    );
  }

  return (
    <>
      {!componentOf(part).esphome && readings.map(form)}
      <Button
        variant="default"
        size="xs"
        w="fit-content"
        flex="none"
        leftSection={<IconRuler2 size={14} />}
        onClick={() => setCalibrating(true)}
      >
        Calibrate
      </Button>
      {isCalibrating && (
        <CalibrationDialog
          part={part}
          readings={readings}
          onClose={() => setCalibrating(false)}
          onDone={(reading, settings) => {
            change(reading, settings);
            // The forms hold what was typed into them, and must start again from the new filters.
            store.setState(({ epoch }) => ({ epoch: epoch + 1 }));
          }}
        />
      )}
    </>
  );
}

import type { Assembly } from './assembly';
import { placeIn, Places, type Edit, type Files } from './import/places';
import { valueAt } from './import/source';
import { rangeOf, settingCommandEndpoint, settingEndpoint, settingEntityName, type Setting } from './settings';
import { lambda } from './yaml/writing';
import { isRecord } from './yaml/reading';

const idOf = ({ name }: Setting) => `setting_${name}`;

/** Stores a new value before it tells it, so that what is reported outlasts a power cut. */
const reporting = (setting: Setting) => `static float stored = NAN, told = NAN;
const float value = id(${idOf(setting)}).state;
if (value != stored) global_preferences->sync();
stored = value;
auto *client = mqtt::global_mqtt_client;
if (!client->is_connected()) told = NAN;
else if (value != told) {
  char text[24];
  const int length = snprintf(text, sizeof(text), "%.9g", value);
  if (client->publish(client->get_topic_prefix() + "/${settingEndpoint(setting.name)}", text, length, 0, true)) told = value;
}`;

/** A stored value comes before its target is set up, and `component.resume` does nothing until then. */
const applyingInterval = ({ target }: Setting) => [
  { lambda: `id(${target}).set_update_interval(x * 1000);` },
  { 'component.resume': target },
];

/** Each is an internal number that keeps its value, with a topic to set it and one on which it is reported. */
export function addSettings(assembly: Assembly, settings: Setting[] = []): void {
  for (const setting of settings) {
    const [id, [min_value, max_value]] = [idOf(setting), rangeOf(setting)];
    assembly.add('number', {
      platform: 'template',
      id,
      name: settingEntityName(setting.name),
      internal: true,
      optimistic: true,
      restore_value: true,
      initial_value: setting.default,
      min_value,
      max_value,
      step: 0.001,
      on_value: setting.sets === 'interval' ? applyingInterval(setting) : undefined,
    });
    const topic = assembly.entityTopic(settingCommandEndpoint(setting.name));
    if (!topic) continue;
    const on_value = [{ 'number.set': { id, value: lambda('return x;') } }];
    assembly.add('sensor', { platform: 'mqtt_subscribe', id: `${id}_wanted`, topic, qos: 1, on_value });
    // oxlint-disable-next-line unicorn/no-thenable -- ESPHome's key
    assembly.add('interval', { interval: '100ms', then: [{ lambda: reporting(setting) }] });
  }
}

/** Offsets and factors come after a sensor's own filters, in the order of the settings. */
export function withCalibrations(files: Files, settings: Setting[] = []): Files {
  const calibrations = settings.filter(({ sets }) => sets === 'offset' || sets === 'factor');
  if (calibrations.length === 0) return files;
  const places = new Places(files);
  const entries = places.entriesOf('sensor').filter(({ value }) => isRecord(value));
  const readings = entries.flatMap((entry) => [
    entry,
    ...Object.keys(entry.value as object).map((key) => placeIn(entry, key)),
  ]);
  return places.edited(
    readings.flatMap((reading): Edit[] => {
      const filters = calibrations
        .filter(({ target }) => isRecord(reading.value) && valueAt(reading.value, 'id') === target)
        .map((setting) => ({
          [setting.sets === 'offset' ? 'offset' : 'multiply']: lambda(`return id(${idOf(setting)}).state;`),
        }));
      return filters.length > 0 ? [[placeIn(reading, 'filters'), filters]] : [];
    }),
  );
}

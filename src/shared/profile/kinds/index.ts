import type { EntityKind } from '../entity-builder';
import { action } from './action';
import { alarmControlPanel } from './alarm-control-panel';
import { binarySensor } from './binary-sensor';
import { button } from './button';
import { climate } from './climate';
import { cover } from './cover';
import { date, datetime, time } from './datetime';
import { event } from './event';
import { fan } from './fan';
import { light } from './light';
import { lock } from './lock';
import { mediaPlayer } from './media-player';
import { number } from './number';
import { select } from './select';
import { sensor } from './sensor';
import { onOffSwitch } from './switch';
import { text } from './text';
import { textSensor } from './text-sensor';
import { update } from './update';
import { waterHeater } from './water-heater';

/** By ESPHome's name for each. */
export const kinds: Record<string, EntityKind> = {
  alarm_control_panel: alarmControlPanel,
  binary_sensor: binarySensor,
  button,
  climate,
  cover,
  date,
  datetime,
  event,
  fan,
  light,
  lock,
  media_player: mediaPlayer,
  number,
  select,
  sensor,
  switch: onOffSwitch,
  text,
  text_sensor: textSensor,
  time,
  update,
  valve: cover,
  water_heater: waterHeater,
};

/** A user-defined action is no entity to ESPHome, but is listed with them, and is a subsystem here. */
export const kindNamed = (name = ''): EntityKind | undefined =>
  Object.hasOwn(kinds, name) ? kinds[name] : name === 'action' ? action : undefined;

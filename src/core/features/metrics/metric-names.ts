import type { Exposition } from './exposition';

export const METRIC_HELP = {
  wirebench_reading: "A device's latest reading. On is 1 and off is 0.",
  wirebench_reading_info: "A device's latest reading that is no number, in the label text.",
  wirebench_reading_timestamp_seconds: 'When the latest reading arrived.',
  wirebench_device_info: "A device's definition, site and firmware version.",
  wirebench_device_online: 'Whether the device is connected.',
  wirebench_device_presence: '1 for the state that the device is in, and 0 for the others.',
  wirebench_device_last_seen_timestamp_seconds: 'When the device was last heard.',
  wirebench_device_battery_ratio: "The battery's charge, from 0 to 1.",
  wirebench_device_battery_volts: "The battery's voltage.",
  wirebench_device_signal_dbm: "The strength of the device's Wi-Fi signal.",
  wirebench_device_start_time_seconds: 'When the device last started.',
  wirebench_device_free_memory_bytes: "The device's free memory.",
  wirebench_device_reset_info: 'Why the device last started, in the label reason.',
  wirebench_device_alerts: "How many of the device's alerts are firing.",
  wirebench_build_info: "Wirebench's version.",
  wirebench_devices: 'How many devices there are.',
  wirebench_broker_up: 'Whether the built-in broker listens, or the external one is connected.',
  wirebench_broker_retained_messages: 'How many retained messages the broker holds.',
  wirebench_broker_clients: 'Connections to the built-in broker.',
  wirebench_data_free_bytes: 'Free space on the disk that holds the data folder.',
  process_start_time_seconds: 'When the process started.',
  process_cpu_seconds_total: 'Processor time that the process has used.',
  process_resident_memory_bytes: 'Memory that the process holds.',
};

export type Metrics = Exposition<keyof typeof METRIC_HELP>;

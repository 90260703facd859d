/** Whether ESPHome takes a setting for true, whatever YAML made of it. */
export const isYes = (value: unknown) => /^(true|yes|on|enable)$/i.test(String(value));

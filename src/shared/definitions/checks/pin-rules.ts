import { ESP8266_A0, ESP8266_RTC_PIN, isEsp8266, pinName } from '../chips';
import type { PinNeed } from '../pin-need';
import { freeUarts, portOf, type Design } from '../design';
import type { Params } from '../part';
import { esphomeNameOf } from '../esphome/esphome-component';

export interface PinFault {
  rule: string;
  severity: 'error' | 'warning';
  message: string;
}

/** Why this pin of the board cannot, or had better not, do the job, whatever else is wired to it. */
export function pinFault(design: Design, need: PinNeed, params: Params, gpio: number): PinFault | undefined {
  const { chip, board, parts } = design;
  const pin = pinName(chip, gpio);
  const port = portOf(board, gpio);
  const error = (rule: string, reason: string): PinFault => ({ rule, severity: 'error', message: `${pin} ${reason}.` });
  const warning = (rule: string, reason: string): PinFault => ({ ...error(rule, reason), severity: 'warning' });
  const has = (type: string) => parts.some((part) => part.type === type);
  const drives = need.use === 'output' || need.use === 'pwm' || need.use === 'both';
  const pull = need.pull?.(params) ?? 'none';

  if (!chip.gpios.includes(gpio)) return error('no-such-pin', `does not exist on an ${chip.family}`);
  if (chip.flash.includes(gpio)) return error('flash', 'is wired to the flash memory; using it crashes the board');
  if (!port) return error('not-on-board', `is not brought out on the ${board.name}`);
  if (drives && (chip.inputOnly.includes(gpio) || port.type === 'I'))
    return error('input-only', 'is input only, so it cannot drive anything');
  if (need.use === 'analog') {
    if (!chip.adc1.includes(gpio) && !chip.adc2.includes(gpio))
      return error('not-analog', 'is digital only, so it cannot measure a voltage');
    if (chip.adc2.includes(gpio) && chip.wifi && has('wifi'))
      return error('adc2', 'is on ADC2, which cannot be read while Wi-Fi is on');
    if (chip.adc2.includes(gpio) && chip.hasUnreliableAdc2)
      return error('adc2', 'is on ADC2, which is unreliable on this chip');
  }
  if (need.only?.[esphomeNameOf(chip)]?.includes(gpio) === false && need.use !== 'wake')
    return error('not-for-this', 'is not one of the pins that the chip can do this on');
  if (need.use === 'wake' && !chip.wake.includes(gpio)) {
    return error(
      'not-rtc',
      isEsp8266(chip) ? 'cannot wake an ESP8266: only a reset can' : 'is not an RTC pin, so it cannot wake the board',
    );
  }
  if (pull !== 'none' && chip.inputOnly.includes(gpio) && !isEsp8266(chip)) {
    return error('no-pull', 'has no pull resistors. Use another pin, or fit a resistor and set the pull to none');
  }
  if (isEsp8266(chip)) {
    if (gpio === ESP8266_A0 && need.use !== 'analog') return error('analog-only', 'is analog only');
    if (gpio === ESP8266_RTC_PIN) {
      if (has('deep_sleep')) return error('wakes-board', 'must be wired to RST for deep sleep');
      if (need.use !== 'input' && need.use !== 'output')
        return error('plain-only', 'can only be a plain input or output');
      if (pull === 'up') return error('no-pull', 'has no pull-up resistor');
    } else if (pull === 'down') return error('no-pull', 'has no pull-down resistor; on an ESP8266 only GPIO16 has');
  }
  if (port.unsure) return warning('unnamed', `has no name on the ${board.name}, which may not bring it out`);
  if (chip.psram?.includes(gpio))
    return warning('psram', `is taken by the memory on modules with ${chip.psram.length > 1 ? 'octal ' : ''}PSRAM`);
  // A board that logs on its own USB means the pins that it marks TX and RX for a part.
  const isSpareUart =
    (need.bus === 'uart' || need.bus === 'modbus') &&
    [chip.busPins?.tx_pin, chip.busPins?.rx_pin].includes(gpio) &&
    chip.hasUsb &&
    freeUarts(design) === chip.uarts;
  if (chip.console.includes(gpio) && !isSpareUart)
    return warning('console', 'carries USB or the serial console, which flashing and the log use');
  if (chip.strapping.includes(gpio))
    return warning(
      'strapping',
      'is a strapping pin: held at the wrong level during a reset, it keeps the board from starting',
    );
  return undefined;
}

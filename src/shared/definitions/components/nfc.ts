import { defineComponent } from '../component';
import { I2C_PINS } from '../pin-need';
import { i2cAddress, updateInterval } from '../param-kinds';
import { lambda } from '../yaml/writing';

export const nfc = defineComponent({
  type: 'nfc',
  label: 'NFC reader',
  category: 'Inputs',
  description: 'A PN532 in I2C mode. Reports the id of a tag, and an empty text when the tag is taken away.',
  supply: '3.3 V',
  params: { address: i2cAddress(0x24), update_interval: updateInterval('1s') },
  pins: I2C_PINS,
  imports: [{ section: 'pn532_i2c', fields: { address: 'address', update_interval: 'update_interval' } }],
  build(part, { update_interval }) {
    const { at, keys, state_topic } = part.entity('text_sensor', 'tag');
    const publish = (state: unknown) => [{ 'text_sensor.template.publish': { id: keys.id, state } }];
    part.monitor('tag', 'The id of the tag on the reader', at?.state, { kind: 'text' });
    part.add('text_sensor', { platform: 'template', ...keys, state_topic, update_interval: 'never' });
    part.add('pn532_i2c', {
      id: part.id(),
      ...part.i2c(),
      update_interval,
      on_tag: publish(lambda('return x;')),
      on_tag_removed: publish(''),
    });
    part.waitsForEvents();
  },
});

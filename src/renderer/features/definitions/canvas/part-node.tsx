import { Tooltip } from '@mantine/core';
import { IconAlertCircle, IconAlertTriangle } from '@tabler/icons-react';
import { use, useEffect } from 'react';
import { Handle, Position, useUpdateNodeInternals, type NodeProps } from 'reactflow';
import { componentOf, paramsOf } from '@shared/devices/catalogue';
import { gpioOfPin } from '@shared/devices/checks/pin-uses';
import { pinName } from '@shared/devices/chips';
import { nameOf, type Part } from '@shared/devices/part';
import { canEdit, canWire } from '@shared/devices/wiring';
import { PressButton, signalAt } from '../../twins';
import { useEditor } from '../editor/editor-store';
import { partIcon } from '../part-icons';
import classes from './canvas.module.css';
import { partHeight, SIZES } from './layout';
import { LiveTwin } from './live-twin';

export function PartNode({ id, data: { part }, xPos, selected }: NodeProps<{ part: Part }>) {
  const design = useEditor((state) => state.design);
  const wiring = useEditor((state) => state.wiring);
  const problems = useEditor((state) => state.problems).filter(
    (problem) => problem.part === Number(id) && !problem.acknowledged,
  );
  const component = componentOf(part);
  const params = paramsOf(part, design.chip);
  const live = use(LiveTwin);
  const signals = Object.keys(component.pins).map((pin) => live && signalAt(live.twin, params[pin] as number));
  const pressable = signals.find((signal) => signal?.input)?.input;
  const facing = xPos + SIZES.partWidth / 2 < SIZES.boardWidth / 2 ? Position.Right : Position.Left;
  const severity = problems[0]?.severity;
  const Mark = severity === 'error' ? IconAlertCircle : IconAlertTriangle;
  const detail = component.single ? params.ssid || params.broker || params.interval : component.label;
  const measureHandles = useUpdateNodeInternals();
  useEffect(() => measureHandles(id), [measureHandles, id, facing, part.type]);

  return (
    <div
      className={classes.part}
      style={{ width: SIZES.partWidth, height: partHeight(part) }}
      data-part={nameOf(part)}
      data-selected={selected || undefined}
      data-severity={severity}
      data-active={signals.some((signal) => signal?.isActive) || undefined}
    >
      <div className={classes.partHeader} style={{ height: SIZES.partHeader }}>
        {partIcon(part.type)}
        <div>
          <b>{component.single ? component.label : nameOf(part)}</b>
          {detail ? <span>{String(detail)}</span> : null}
        </div>
        {live && pressable && <PressButton isOnCanvas device={live.device} input={pressable} />}
        {severity && (
          <Tooltip label={problems.map(({ message }) => message).join(' ')} openDelay={0}>
            <Mark size={16} className={classes.mark} role="img" aria-label={problems[0]!.message} />
          </Tooltip>
        )}
      </div>
      {Object.entries(component.pins).map(([param, { label }]) => {
        const gpio = gpioOfPin(design, part, param);
        const isEditable = canEdit(design, part, param);
        const fit =
          wiring && 'gpio' in wiring ? (canWire(design, part, param, wiring.gpio) ? 'good' : 'no') : undefined;
        return (
          <div
            key={param}
            className={`${classes.pin} ${classes.partPin}`}
            data-param={param}
            data-fit={fit}
            data-used={gpio !== undefined || undefined}
          >
            <span>{label}</span>
            {gpio === undefined ? <span>{isEditable ? 'not wired' : 'in the file'}</span> : pinName(design.chip, gpio)}
            <Handle
              type="source"
              id={param}
              position={facing}
              isConnectable={isEditable}
              isConnectableStart={isEditable}
            />
          </div>
        );
      })}
    </div>
  );
}

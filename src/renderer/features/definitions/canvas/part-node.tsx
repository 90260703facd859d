import { Tooltip } from '@mantine/core';
import { IconAlertCircle, IconAlertTriangle } from '@tabler/icons-react';
import { use, useEffect } from 'react';
import { Handle, Position, useUpdateNodeInternals, type NodeProps } from 'reactflow';
import { componentOf, paramsOf } from '@shared/definitions/catalogue';
import { gpioOfPin } from '@shared/definitions/checks/pin-uses';
import { expanderUses, pinsOfferedBy } from '@shared/definitions/expanders';
import { nameOf, type Part } from '@shared/definitions/part';
import { wireName, type Wire } from '@shared/definitions/wires';
import { canEdit, canWire } from '@shared/definitions/wiring';
import { PressButton, signalAt } from '../../twins';
import { useEditor } from '../editor/editor-store';
import { partIcon } from '../part-icons';
import classes from './canvas.module.css';
import { partHeight, SIZES } from './layout';
import { LiveTwin } from './live-twin';
import { USED, USES } from './part-links';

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
  const detail = component.single
    ? !component.esphome && (params.ssid || params.broker || params.interval)
    : component.label;
  const behind = facing === Position.Left ? Position.Right : Position.Left;
  const offered = pinsOfferedBy(part).map((pin) => {
    const user = expanderUses(design).find((each) => each.expander === part && each.pin.number === pin.number)?.part;
    // A wire that ran behind the node would seem to end at another pin.
    return { pin, user, side: user ? (user.position!.x < xPos ? Position.Left : Position.Right) : behind };
  });
  const handles = `${Object.keys(component.pins).join()} ${offered.map(({ side }) => side).join()}`;
  const measureHandles = useUpdateNodeInternals();
  useEffect(() => measureHandles(id), [measureHandles, id, facing, handles]);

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
        {partIcon(component)}
        <Handle type="source" id={USES} position={facing} isConnectable={false} className={classes.anchor} />
        <Handle type="target" id={USED} position={behind} isConnectable={false} className={classes.anchor} />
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
      {Object.entries(component.pins).map(([param, { label, isOpaque }]) => {
        const wire = gpioOfPin(design, part, param) ?? (params[param] as Wire | undefined);
        const isEditable = canEdit(design, part, param);
        const fit =
          wiring && 'gpio' in wiring ? (canWire(design, part, param, wiring.gpio) ? 'good' : 'no') : undefined;
        return (
          <div
            key={param}
            className={`${classes.pin} ${classes.partPin}`}
            data-param={param}
            data-fit={fit}
            data-used={wire !== undefined || undefined}
          >
            <span>{label}</span>
            {wire === undefined ? (
              <span>{isEditable && !isOpaque ? 'not wired' : 'in the file'}</span>
            ) : (
              wireName(design.chip, wire)
            )}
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
      {offered.map(({ pin, user, side }) => (
        <div
          key={pin.number}
          className={`${classes.pin} ${classes.partPin}`}
          data-gpio={pin.number}
          data-fit={
            wiring && 'part' in wiring ? (canWire(design, wiring.part, wiring.param, pin) ? 'good' : 'no') : undefined
          }
          data-used={user ? true : undefined}
        >
          P{pin.number}
          <span>{user && nameOf(user)}</span>
          <Handle type="target" id={String(pin.number)} position={side} />
        </div>
      ))}
    </div>
  );
}

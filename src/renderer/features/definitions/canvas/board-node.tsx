import { use, useEffect, useMemo } from 'react';
import { Handle, Position, useUpdateNodeInternals, type NodeProps } from 'reactflow';
import { esphomeBoard } from '@shared/definitions/boards/esphome-boards';
import { isPinList, listedIdOf } from '@shared/definitions/boards/plain-board';
import { pinUses } from '@shared/definitions/checks/pin-uses';
import { gpioOf } from '@shared/definitions/design';
import { isUsable, pinOptions } from '@shared/definitions/wiring';
import type { Port } from '@shared/entities/device-board';
import { signalAt } from '../../twins';
import { useEditor } from '../editor/editor-store';
import classes from './canvas.module.css';
import { boardHeight, portsOn, SIZES } from './layout';
import { LiveTwin } from './live-twin';

export function BoardNode({ id }: NodeProps) {
  const design = useEditor((state) => state.design);
  const wiring = useEditor((state) => state.wiring);
  const live = use(LiveTwin);
  const { board } = design;
  const uses = useMemo(() => pinUses(design), [design]);
  const options = wiring && 'part' in wiring ? pinOptions(design, wiring.part, wiring.param, uses) : undefined;
  const names = esphomeBoard(listedIdOf(board))?.pins ?? {};
  const measureHandles = useUpdateNodeInternals();
  useEffect(() => measureHandles(id), [measureHandles, id, board]);

  function pinRow(port: Port, row: number) {
    const gpio = gpioOf(port);
    const option = options?.find((each) => each.gpio === gpio);
    const fit = options && (option && isUsable(option) ? (option.fault ? 'risky' : 'good') : 'no');
    const users = uses.filter((use) => use.gpio === gpio).map(({ owner }) => owner);
    const facts = [
      gpio !== undefined && `GPIO${gpio}`,
      ...Object.keys(names).filter((name) => names[name] === gpio && !port.description.includes(name)),
      port.unsure && 'may not be brought out',
      port.type === 'I' && 'input only',
      port.analog && 'analog',
      port.rtc && 'RTC',
      port.description,
    ];
    const title = [facts.filter(Boolean).join(' · '), users.length > 0 && `Used by ${users.join(', ')}`]
      .filter(Boolean)
      .join('\n');
    const signal = live && signalAt(live.twin, gpio);
    const isSpare = gpio === undefined || port.unsure || design.chip.flash.includes(gpio);
    return (
      <div
        key={row}
        className={classes.pin}
        title={title}
        data-gpio={gpio}
        data-fit={fit}
        data-used={users.length > 0 || undefined}
        data-spare={isSpare || undefined}
      >
        <span className={classes.portName}>{port.name}</span>
        {signal && (
          <b className={classes.signal} data-active={signal.isActive || undefined}>
            {signal.text}
          </b>
        )}
        {gpio === undefined ? (
          <i data-type={port.type} />
        ) : (
          <Handle type="target" id={String(gpio)} position={port.side === 'left' ? Position.Left : Position.Right} />
        )}
      </div>
    );
  }

  return (
    <div
      className={classes.board}
      data-list={isPinList(board) || undefined}
      style={{ width: SIZES.boardWidth, height: boardHeight(board) }}
    >
      <div className={classes.boardName} style={{ height: SIZES.boardHeader }} title={board.name}>
        <span>{board.name}</span>
      </div>
      {!design.chip.wifi && <div className={classes.boardBadge}>No Wi-Fi</div>}
      <div data-side="left">{portsOn(board, 'left').map(pinRow)}</div>
      <div data-side="right">{portsOn(board, 'right').map(pinRow)}</div>
      {isPinList(board) ? (
        <div className={classes.listNote}>A pin list, not the real layout</div>
      ) : (
        <div className={classes.usb}>USB</div>
      )}
    </div>
  );
}

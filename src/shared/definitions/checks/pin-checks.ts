import { componentOf, paramsOf } from '../catalogue';
import { pinName } from '../chips';
import type { Design } from '../design';
import { bestPin, canEdit, importedEntryOf, rewired, withParams } from '../wiring';
import { pinFault, type PinFault } from './pin-rules';
import { isSameLine, pinUses, type PinUse } from './pin-uses';
import type { Problem } from './problem';

export function checkPins(design: Design): Problem[] {
  const uses = pinUses(design);
  return design.parts.flatMap((part, index) => {
    const params = paramsOf(part, design.chip);
    return Object.entries(componentOf(part).pins).flatMap(([param, need]): Problem | [] => {
      const use = uses.find((candidate) => candidate.part === part && candidate.param === param);
      const isEditable = canEdit(design, part, param);
      if (!use && (need.optional || need.isOpaque || !isEditable || params[param] !== undefined)) return [];
      const alone = use && pinFault(design, need, params, use.gpio);
      const fault: PinFault | undefined = use
        ? ((alone?.severity === 'error' ? alone : undefined) ??
          (need.mayShare ? undefined : clash(design, use, uses)) ??
          alone)
        : { rule: 'unwired', severity: 'error', message: `${need.label} is not wired.` };
      if (!fault) return [];

      const asRead = importedEntryOf(design, part)?.part;
      // The file may be right: its real board can differ from the one that stands in for it.
      const isAsImported =
        design.imported?.board === design.board.name &&
        use &&
        asRead &&
        paramsOf(asRead, design.chip)[param] === use.gpio;
      const severity = isAsImported ? 'warning' : fault.severity;
      const key = severity === 'warning' ? `${fault.rule}:${use?.gpio}` : undefined;
      const problem = {
        ...fault,
        severity,
        part: index,
        param,
        key,
        acknowledged: !!key && part.acknowledged?.includes(key),
      };
      if (!isEditable || problem.acknowledged) return problem;

      const better = bestPin(design, part, param, use ? [...uses, { ...use, part: undefined, bus: undefined }] : uses);
      if (better && (!better.fault || severity === 'error')) {
        const label = `${use ? 'Move' : 'Wire'} to ${pinName(design.chip, better.gpio)}`;
        return { ...problem, mend: { label, apply: () => rewired(design, index, param, better.gpio) } };
      }
      const unwire = () => design.parts.with(index, withParams(part, { [param]: undefined }));
      return need.optional ? { ...problem, mend: { label: 'Unwire it', apply: unwire } } : problem;
    });
  });
}

/** Only the later of two users is at fault, so that one mend settles it. */
function clash({ chip }: Design, use: PinUse, uses: PinUse[]): PinFault | undefined {
  const rival = uses.slice(0, uses.indexOf(use)).find((other) => {
    const isImportedBus = use.part?.origin && use.bus && (!other.part || (other.part.origin && other.bus));
    return other.gpio === use.gpio && !isImportedBus && !(isSameLine(use, other) && other.busKey === use.busKey);
  });
  const message = `${pinName(chip, use.gpio)} is already used by ${rival?.owner}.`;
  return rival && { rule: 'pin-used-twice', severity: 'error', message };
}

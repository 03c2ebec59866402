import { own } from "../../json";

const least = 120;
const steps = { ArrowUp: 40, ArrowDown: -40 };

/** The top edge of a pane, which a drag or the arrow keys move. */
export function HeightGrip({ label, height, set }: { label: string; height: number; set: (height: number) => void }) {
  const most = Math.round(innerHeight * 0.75);
  const resize = (wanted: number) => set(Math.round(Math.max(least, Math.min(wanted, most))));
  return (
    <div
      className="height-grip"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-valuemin={least}
      aria-valuemax={most}
      aria-valuenow={height}
      onKeyDown={({ key }) => resize(height + (own(steps, key) ?? 0))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientY }) => {
        const bottom = currentTarget.parentElement?.getBoundingClientRect().bottom ?? innerHeight;
        if (currentTarget.hasPointerCapture(pointerId)) resize(bottom - clientY);
      }}
    />
  );
}

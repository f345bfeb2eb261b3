type Point = { x: number; y: number };
type Box = Point & { width: number };

/** The numbers of one dot, or of several that overlap. `isFar` means that it needs a line to its dot. */
export type Label = Box & { text: string; dot: Point; isFar: boolean };

const OVERLAP = 9;
const CHARACTER_WIDTH = 7.5;
const HEIGHT = 12;
const MOST_NAMED = 4;
/** From the middle of a dot to the edge of its label. Only the first needs no line. */
const GAPS = [7, 20, 34];
/** How far a label stays from every other dot, so that its own is plainly the nearest. */
const CLEARANCE = 13;
/** Corners first, since a dot's interval runs up and down from it. */
const DIRECTIONS = [1, -1, 3, -3, 0, 4, 2, -2].map((eighths) => (eighths * Math.PI) / 4);

/** Places each dot's number where it can't be taken for another's. All lengths are in pixels. */
export function labelsFor(dots: (Point & { number: number })[], frame: { from: Point; to: Point }): Label[] {
  const groups = new Map<Point, typeof dots>();
  for (const dot of dots) {
    const first = [...groups.keys()].find(({ x, y }) => Math.hypot(x - dot.x, y - dot.y) < OVERLAP) ?? dot;
    groups.set(first, [...(groups.get(first) ?? []), dot]);
  }
  const labels: Label[] = [];
  for (const [dot, group] of groups) {
    const others = dots.filter((other) => !group.includes(other));
    const room = (box: Box): number =>
      isInside(box, frame) && !labels.some((label) => overlap(box, label))
        ? Math.min(CLEARANCE, ...others.map((other) => distance(box, other)))
        : -1;
    const places = placesAround(dot, textOf(group.map(({ number }) => number)));
    labels.push(places.reduce((best, place) => (room(place) > room(best) ? place : best)));
  }
  return labels;
}

function textOf(numbers: number[]): string {
  const hidden = numbers.length - MOST_NAMED;
  return numbers.slice(0, MOST_NAMED).join(", ") + (hidden > 0 ? ` +${hidden}` : "");
}

function placesAround(dot: Point, text: string): Label[] {
  const width = text.length * CHARACTER_WIDTH;
  return GAPS.flatMap((gap, ring) =>
    DIRECTIONS.map((angle) => {
      const [across, down] = [Math.cos(angle), Math.sin(angle)];
      const x = dot.x + across * gap + (Math.round(across) * width) / 2;
      const y = dot.y + down * gap + (Math.round(down) * HEIGHT) / 2;
      return { x, y, width, text, dot, isFar: ring > 0 };
    }),
  );
}

function distance(box: Box, { x, y }: Point): number {
  return Math.hypot(Math.max(0, Math.abs(x - box.x) - box.width / 2), Math.max(0, Math.abs(y - box.y) - HEIGHT / 2));
}

function overlap(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 + CHARACTER_WIDTH && Math.abs(a.y - b.y) < HEIGHT;
}

function isInside({ x, y, width }: Box, { from, to }: { from: Point; to: Point }): boolean {
  return x - width / 2 >= from.x && x + width / 2 <= to.x && y - HEIGHT / 2 >= from.y && y + HEIGHT / 2 <= to.y;
}

import { useCallback, useState } from "react";

/** In pixels: the least in which a tile reads well. */
const NARROWEST = 86;
/** Even on a phone, where fewer would make the figure long and the chart's line too short to follow. */
const FEWEST_THAT_FIT = 4;

/** How many columns fit the element that gets `ref`. Unknown until the browser has laid it out, which is never forced. */
export function useMostColumns() {
  const [most, setMost] = useState<number>();
  const ref = useCallback((element: HTMLElement | null) => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setMost(Math.max(Math.floor(contentRect.width / NARROWEST), FEWEST_THAT_FIT)),
    );
    observer.observe(element as HTMLElement);
    return () => observer.disconnect();
  }, []);
  return { ref, most };
}

/** The fewest rows that `count` words fit in, filled evenly. */
export const columnsFor = (count: number, most: number): number => Math.ceil(count / Math.ceil(count / most));

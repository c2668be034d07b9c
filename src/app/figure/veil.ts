/** The browser stretches the veil smoothly from this size. */
export const VEIL_SIDE = 56;
/** The blur's standard deviation, in places of the grid. */
const BLUR = 0.75;
const DARKEST = 0.45;
const WHITEST = 0.8;

/** For each pixel along one side, each place's part in it. Normalising these would brighten the places at the edge. */
function bells(places: number): number[][] {
  return Array.from({ length: VEIL_SIDE }, (_, pixel) => {
    const centre = ((pixel + 0.5) / VEIL_SIDE) * places - 0.5;
    return Array.from({ length: places }, (_, place) => Math.exp(-(((place - centre) / BLUR) ** 2) / 2));
  });
}

const knownBells: number[][][] = [];

/** Smooths each row and writes it as a column, so that two passes make a picture. */
function smoothAndTranspose(values: ArrayLike<number>, rows: number, columns: number): Float32Array {
  const turned = new Float32Array(VEIL_SIDE * rows);
  knownBells[columns] ??= bells(columns);
  for (let pixel = 0; pixel < VEIL_SIDE; pixel++) {
    const weights = knownBells[columns][pixel];
    for (let row = 0; row < rows; row++) {
      let sum = 0;
      for (let column = 0; column < columns; column++) sum += weights[column] * values[row * columns + column];
      turned[pixel * rows + row] = sum;
    }
  }
  return turned;
}

/** RGBA to lay over the photo: white where this word's attention peaks, shading to dark where it has none. */
export function veilOf(attention: number[], [rows, columns]: [number, number]): Uint8ClampedArray<ArrayBuffer> {
  const smooth = smoothAndTranspose(smoothAndTranspose(attention, rows, columns), VEIL_SIDE, rows);
  const peak = smooth.reduce((highest, value) => Math.max(highest, value));
  const pixels = new Uint8ClampedArray(4 * smooth.length);
  for (let pixel = 0; pixel < smooth.length; pixel++) {
    const strength = smooth[pixel] / peak;
    const white = WHITEST * strength;
    const opacity = white + DARKEST * (1 - strength);
    const grey = (255 * white) / opacity;
    for (let channel = 0; channel < 3; channel++) pixels[4 * pixel + channel] = grey;
    pixels[4 * pixel + 3] = 255 * opacity;
  }
  return pixels;
}

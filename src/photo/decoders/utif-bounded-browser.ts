import { inflateSync } from "fflate";
import UTIF from "utif2";
import { MAX_SIDE } from "../header.ts";
import { LAYOUT_READERS } from "../layouts.ts";

// UTIF lets a strip unpack to any size, whatever the picture's. It calls these two through its object, so they can be wrapped.
const { _decompress: unpack, _addNtimes: addRun } = UTIF.decode;

const [UNCOMPRESSED, ZLIB_HEADER] = [1, 2];
export const JPEG_COMPRESSION = 7;
const DEFLATE = [8, 32946];
/** Three kinds of fax, LZW, the first form of JPEG, and PackBits. UTIF leaves the picture black for one that it lacks. */
const OTHERS = [UNCOMPRESSED, 2, 3, 4, 5, 6, JPEG_COMPRESSION, 32773];
/** A JPEG's sides may be rounded up to whole blocks. */
const JPEG_BLOCK = 32;

UTIF.decode._decompress = (directory, all, file, start, length, compression, target, at, bitOrder, width, height) => {
  const part = file.subarray(start, start + length);
  if (DEFLATE.includes(compression)) {
    inflateSync(part.subarray(ZLIB_HEADER), { out: target.subarray(at) });
    // With no bytes to copy, this only undoes the byte order and the predictor.
    return unpack(directory, all, file, start, 0, UNCOMPRESSED, target, at, bitOrder, width, height);
  }
  if (!OTHERS.includes(compression)) throw new Error("unsupported compression");
  if (compression === JPEG_COMPRESSION) {
    const frame = LAYOUT_READERS.jpeg(part);
    if (frame.width > width + JPEG_BLOCK || frame.height > height + JPEG_BLOCK)
      throw new RangeError("a part is too large");
  }
  unpack(directory, all, file, start, length, compression, target, at, bitOrder, width, height);
};

UTIF.decode._addNtimes = (line, count, value) => {
  if (line.length > MAX_SIDE) throw new RangeError("a line of the fax has no end");
  addRun(line, count, value);
};

export default UTIF;

// The kernels, in AssemblyScript. `npm run build` compiles them to dist/kernels.wasm.
export { crc32c } from './checksum';
export { gather } from './copy';
export { indexedLines, indexRecords, sameOrigins } from './json';
export { frameRecords } from './kafka';
export { findLineEnds, wrapLines } from './lines';
export { findSigns } from './search';

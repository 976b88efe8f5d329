export { sarifOf } from './sarif.ts';
export { scanWorkspace } from './scan.ts';
export { renderScan } from './text.ts';

export { stampOfArchive, whyNotReplaceable } from '../../archive/writing/replaced.js';

import { expect, it } from 'vitest';
import { dicomFragmentsFilter } from '../../../../src/engine/wrappers/dicom-fragments/filter.js';

it('refuses a frame without fragments, which it would rebuild as one empty fragment', () => {
  expect(() => dicomFragmentsFilter.unwrap(new Uint8Array(), [], 100)).toThrow('no fragment');
});

import { expect, test } from 'vitest';
import { checkLayout } from '../../src/engine/index.js';
import {
  fieldsOf,
  layoutOf,
  NUMBER_FIELDS,
  SAMPLE_TYPES,
  type LayoutFields,
} from '../../src/renderer/screens/plan/layout-fields.js';

test.each([
  'int16le,channels=64,rate=30000.5,offset=12',
  'uint8,columns=640,rows=480,components=3',
  'float32be,columns=2,rows=3',
  'int16le,channels=8,run=512,stamp=20,repeat=3,offset=16,trailer=9',
  'int32be,runs=64x128+3x32+1,stamp=4',
])('%s goes through the fields unchanged', (layout) => {
  expect(layoutOf(fieldsOf(layout))).toBe(layout);
});

test('the engine accepts all that the fields allow', () => {
  for (const type of Object.keys(SAMPLE_TYPES) as LayoutFields['type'][]) {
    for (const holds of ['recording', 'uneven', 'image'] as const) {
      for (const end of ['min', 'max'] as const) {
        const amounts = NUMBER_FIELDS[holds].map(({ name, limits }) => [name, limits[end]]);
        const fields = {
          ...fieldsOf(null),
          type,
          holds,
          runs: '2x3+1',
          ...Object.fromEntries(amounts),
        };
        expect(() => checkLayout(layoutOf(fields))).not.toThrow();
      }
    }
  }
});

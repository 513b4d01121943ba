import { product } from '../../layout/box.js';
import { Btree2 } from './btree2.js';
import { check, paddedTo8, textOf, UNSET } from './cursor.js';
import { dataspaceIn } from './dataspace.js';
import { datatypeIn } from './datatype.js';
import { FractalHeap } from './fractal-heap.js';
import { HEAP_ID_BYTES, SHARED, Type, type Message, type SharedMessages } from './object-header.js';
import type { Reader } from './reader.js';
import { Values } from './values.js';

const [SHARES_DATATYPE, SHARES_DATASPACE] = [0x01, 0x02];

export function findAttribute(
  reader: Reader,
  shared: SharedMessages,
  messages: Message[],
  name: string,
): Values | undefined {
  function ifNamed(body: Buffer): Values | undefined {
    const fields = reader.over(body);
    const [version, flags] = [fields.uint(1), fields.uint(1)];
    check(version >= 1 && version <= 3);
    const [nameBytes, typeBytes, spaceBytes] = [fields.uint(2), fields.uint(2), fields.uint(2)];
    const take = (length: number): Buffer =>
      fields.take(version === 1 ? paddedTo8(length) : length);
    fields.skip(version === 3 ? 1 : 0);
    if (textOf(take(nameBytes).subarray(0, name.length + 1)) !== name) return undefined;
    const part = (type: number, length: number, flag: number): Buffer =>
      shared.bodyOf({ type, flags: version > 1 && flags & flag ? SHARED : 0, body: take(length) });
    const type = datatypeIn(reader.over(part(Type.datatype, typeBytes, SHARES_DATATYPE)));
    const { sizes } = dataspaceIn(reader.over(part(Type.dataspace, spaceBytes, SHARES_DATASPACE)));
    return new Values(reader, type, fields.take(product(sizes) * type.elementBytes));
  }

  function amongDense(body: Buffer): Values | undefined {
    const info = reader.over(body);
    const tracksOrder = info.skip(1).uint(1) & 1;
    const heapAddress = info.skip(tracksOrder ? 2 : 0).address();
    if (heapAddress === UNSET) return undefined;
    const heap = new FractalHeap(reader, heapAddress);
    for (const record of new Btree2(reader, info.address()).records()) {
      const [id, flags] = [record.take(HEAP_ID_BYTES), record.uint(1)];
      const found = reader.attempt(() =>
        ifNamed(flags & SHARED ? shared.inHeap(Type.attribute, id) : heap.object(id)),
      );
      if (found) return found;
    }
    return undefined;
  }

  for (const message of messages) {
    if (message.type !== Type.attribute && message.type !== Type.attributeInfo) continue;
    const find = message.type === Type.attribute ? ifNamed : amongDense;
    const found = reader.attempt(() => find(shared.bodyOf(message)));
    if (found) return found;
  }
  return undefined;
}

import { millimetresIn } from '../../volume-facts.js';
import { usableStep, type Convention, type Meaning } from './convention.js';

/** A file may hold several images, each with a number after the first. */
const CHANNEL = /^\/DataSet(\d*)\/ResolutionLevel \d+\/TimePoint \d+\/Channel \d+$/;
const AXES = ['X', 'Y', 'Z'];

/** A dataset is padded to whole chunks, so its group says how many voxels span the image's extent. */
function factsOfImage(suffix: string): Meaning['facts'] {
  return (_data, channel) => {
    const image = channel.find(`/DataSetInfo${suffix}/Image`);
    const unit = millimetresIn(image?.attribute('Unit')?.text() || 'um');
    const stated = (name: string): number => image?.attribute(name)?.number() ?? NaN;
    const steps = AXES.map((letter, axis) => {
      const extent = Math.abs(stated(`ExtMax${axis}`) - stated(`ExtMin${axis}`));
      return usableStep(
        (unit * extent) / (channel.attribute(`ImageSize${letter}`)?.number() ?? NaN),
      );
    });
    return { spacing: steps.reverse() };
  };
}

export const IMARIS: Convention = {
  format: 'Imaris',
  matches: ({ links }) => links.has('DataSet') && links.has('DataSetInfo'),
  meaningOf({ name, group, sizes }) {
    const suffix =
      name === 'Data' && sizes.length === 3 ? CHANNEL.exec(group.path)?.[1] : undefined;
    return suffix === undefined ? undefined : { role: 'volume', facts: factsOfImage(suffix) };
  },
};

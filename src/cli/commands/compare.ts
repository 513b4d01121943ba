export const compareCommand: CliCommand<[string[]], CompareOptions> = {
  usage: 'compare <source...>',
  description: 'show the size and time of every mode that applies',
  flags: COMPARE_OPTIONS,
  async run([sources], flags) {
    const trials = await compare(sources.map(diskPath), flags);
    return {
      json: { trials },
      summary: trials.length > 0 ? trialTable(trials) : ['There is no data to code.'],
    };
  },
};

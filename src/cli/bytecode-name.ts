/** Bytecode is safe only for the build of Node that made it. */
export const BYTECODE_NAME = `cli.${process.platform}-${process.arch}-${process.version}.bytecode`;

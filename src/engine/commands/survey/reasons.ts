/** Ends the reason of a file that has no header, and could be given a layout. */
export const NO_LAYOUT = 'No layout could be inferred for it.';

import type { Driver } from './driver.js';

/** Only a real drop yields a path, so this enters where the desktop's "Open with" does. */
export function drop({ app }: Driver, path: string) {
  return app.evaluate(
    (electron, dropped) => electron.app.emit('open-file', { preventDefault() {} }, dropped),
    path,
  );
}

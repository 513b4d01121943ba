import { npm, prepareApp, prepareEngine } from './setup.js';

prepareEngine();
npm('run', '--silent', 'test:engine');

if (process.env.COLDFRAME_WINDOW_TESTS) {
  prepareApp();
  npm('run', '--silent', 'test:window');
} else {
  console.log('The window tests were skipped: set COLDFRAME_WINDOW_TESTS=1 to run them.');
}
if (!process.env.COLDFRAME_CORPUS) {
  console.log('The tests on real data were skipped: set COLDFRAME_CORPUS to its folder.');
}

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { app, net, protocol, session } from 'electron';

const SCHEME = 'app';
const ORIGIN = `${SCHEME}://coldframe/`;
export const PAGE_URL = `${ORIGIN}index.html`;
/** Chromium gives every URL a capital drive letter, however the app's own path was typed. */
const MAIN_FOLDER = import.meta.dirname.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
const PAGE_FOLDER = `${pathToFileURL(join(MAIN_FOLDER, '../renderer')).href}/`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** The part of the lockdown that must come before the app is ready. */
export function lockDownEarly(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true } },
  ]);
  // Chromium's own services bypass the request filter, but not the resolver.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');
  app.on('session-created', (created) => {
    created.setSpellCheckerEnabled(false);
    created.setSpellCheckerLanguages([]);
  });
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

/** Serves the page, and refuses every other request and every permission. */
export function lockDownSession(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => {
    answer({ cancel: !url.startsWith(ORIGIN) && !url.startsWith(PAGE_FOLDER) });
  });
  protocol.handle(SCHEME, async ({ url }) => {
    const file = await net.fetch(new URL(`.${new URL(url).pathname}`, PAGE_FOLDER).href);
    const headers = new Headers(file.headers);
    headers.set('Content-Security-Policy', CONTENT_SECURITY_POLICY);
    return new Response(file.body, { headers });
  });
}

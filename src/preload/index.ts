import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, CHANNELS } from '../contract/bridge.js';
import type { AppEvent } from '../contract/events.js';

const bridge: Bridge = {
  request: (name, input) => ipcRenderer.invoke(CHANNELS.request, name, input),
  drop(files) {
    const paths = files.map((file) => webUtils.getPathForFile(file)).filter((path) => path !== '');
    ipcRenderer.send(CHANNELS.drop, paths);
  },
  listen(listener) {
    ipcRenderer.on(CHANNELS.event, (_sender, event: AppEvent) => listener(event));
  },
};

contextBridge.exposeInMainWorld('coldframe', bridge);

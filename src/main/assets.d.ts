/** electron-vite copies a file imported like this beside the bundle, and gives its path. */
declare module '*?asset' {
  const path: string;
  export default path;
}

appId: org.coldframe.app
directories:
  output: release
  buildResources: assets
icon: assets/icon.png
# The addon uses Node-API, so one build serves Node and Electron.
npmRebuild: false
files:
  - out/**
  - dist/*.{cjs,js,bytecode}
  - '!dist/engine.cjs'
  - build/Release/coldframe{.node,-gpu,-mount}
  # These are in the bundles. The package depends on them only for its types.
  - '!node_modules/{lru-cache,zod}/**'
  - '!node_modules/zstd-napi/{deps,src}/**'
  - '!node_modules/zstd-napi/build/!(Release){,/**}'
  - '!node_modules/zstd-napi/build/Release/!(*.node){,/**}'
# The service turns ASAR support off, so that a user's own .asar file is a file like any other.
# So it, and all that it and its worker threads load, must be real files. So must the command line.
asarUnpack:
  - package.json
  - dist/**
  - build/**
  - node_modules/**
# See scripts/command-line.js.
extraResources:
  - from: build/command-line
    to: .
fileAssociations:
  - ext: cfa
    name: Coldframe archive
    mimeType: application/x-coldframe
    role: Editor
electronFuses:
  runAsNode: false
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Flipping a fuse breaks the signature, and Apple Silicon kills a program without one. Where there
  # is a certificate, the app is signed with it afterwards.
  resetAdHocDarwinSignature: true
linux:
  target: [AppImage, tar.gz]
  category: Science
win:
  target: nsis
nsis:
  include: packaging/installer.nsh
mac:
  target: dmg
  category: public.app-category.utilities
publish: null

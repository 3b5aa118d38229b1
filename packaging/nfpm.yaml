name: uefs
arch: ${GOARCH}
version: ${VERSION}
version_schema: none
section: utils
priority: optional
maintainer: The uefs authors
license: MIT
description: |
  read-only filesystem for Unreal Engine game data
  Shows a game's IoStore containers and paks as one directory tree, with tables
  as JSON, textures as PNG, sounds as WAV or Ogg, models as glTF and Blueprints
  as text. It also lists, extracts, verifies and compares them.
depends: [libc6]
recommends: [fuse3]
contents:
  - {src: dist/stage/uefs, dst: /usr/bin/uefs, file_info: {mode: 0755}}
  - {src: dist/stage/share/man/man1/*.gz, dst: /usr/share/man/man1/}
  - {src: dist/stage/share/bash-completion/completions/uefs, dst: /usr/share/bash-completion/completions/uefs}
  - {src: dist/stage/share/zsh/site-functions/_uefs, dst: /usr/share/zsh/vendor-completions/_uefs}
  - {src: dist/stage/share/fish/vendor_completions.d/uefs.fish, dst: /usr/share/fish/vendor_completions.d/uefs.fish}
  - {src: dist/stage/LICENSE, dst: /usr/share/doc/uefs/copyright}
  - {src: dist/stage/NOTICES, dst: /usr/share/doc/uefs/NOTICES}
  - {src: dist/stage/README.md, dst: /usr/share/doc/uefs/README.md}
  - {src: dist/stage/docs/*, dst: /usr/share/doc/uefs/docs/}

version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # Imports point only down the layers of docs/architecture.md. Tests may look up.
    depguard:
      rules:
        support:
          list-mode: lax
          files: ["${config-path}/internal/ecb/**", "${config-path}/internal/parallel/**", "${config-path}/internal/recent/**", "${config-path}/internal/version/**", "${config-path}/internal/wire/**", "${config-path}/internal/decompress/**", "${config-path}/internal/progress/**", "${config-path}/internal/warning/**", "${config-path}/internal/nearest/**", "!$test"]
          deny: &ours [{pkg: github.com/uefs/uefs, desc: that would point up the layers}]
        oodle:
          list-mode: lax
          files: ["${config-path}/oodle/**", "${config-path}/internal/oodlestream/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/oodle
            - github.com/uefs/uefs/internal/oodlestream
        tree:
          list-mode: lax
          files: ["${config-path}/internal/tree/**", "${config-path}/internal/diskfile/**", "${config-path}/internal/facts/**", "${config-path}/internal/oodlelib/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/diskfile
            - github.com/uefs/uefs/internal/parallel
            - github.com/uefs/uefs/internal/version
        sources:
          list-mode: lax
          files: ["${config-path}/container/**", "${config-path}/lin/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/container
            - github.com/uefs/uefs/lin
            - github.com/uefs/uefs/oodle
            - github.com/uefs/uefs/internal/oodlestream
            - github.com/uefs/uefs/internal/decompress
            - github.com/uefs/uefs/internal/ecb
            - github.com/uefs/uefs/internal/wire
            - github.com/uefs/uefs/internal/recent
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/diskfile
            - github.com/uefs/uefs/internal/parallel
        asset:
          list-mode: lax
          files: ["${config-path}/internal/asset/**", "!$test", "!**/*test/*"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/decompress
            - github.com/uefs/uefs/internal/wire
            - github.com/uefs/uefs/internal/recent
            - github.com/uefs/uefs/oodle
        formats:
          list-mode: lax
          files: ["${config-path}/internal/media/**", "${config-path}/internal/blueprint/**", "!$test", "!**/*test/*"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/media
            - github.com/uefs/uefs/internal/blueprint
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/decompress
            - github.com/uefs/uefs/internal/wire
            - github.com/uefs/uefs/internal/recent
            - github.com/uefs/uefs/internal/parallel
        convert:
          list-mode: lax
          files: ["${config-path}/convert/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/convert
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/media
            - github.com/uefs/uefs/internal/recent
        install:
          list-mode: lax
          files: ["${config-path}/internal/install/**", "${config-path}/internal/layout/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/layout
            - github.com/uefs/uefs/container
            - github.com/uefs/uefs/lin
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/diskfile
            - github.com/uefs/uefs/internal/oodlelib
            - github.com/uefs/uefs/internal/parallel
        catalog:
          list-mode: lax
          files: ["${config-path}/internal/catalog/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/install
            - github.com/uefs/uefs/internal/layout
            - github.com/uefs/uefs/internal/facts
            - github.com/uefs/uefs/container
            - github.com/uefs/uefs/convert
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/parallel
        views:
          list-mode: lax
          files: ["${config-path}/internal/views/**", "${config-path}/internal/generate/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/views
            - github.com/uefs/uefs/internal/catalog
            - github.com/uefs/uefs/internal/layout
            - github.com/uefs/uefs/internal/facts
            - github.com/uefs/uefs/convert
            - github.com/uefs/uefs/lin
            - github.com/uefs/uefs/internal/media
            - github.com/uefs/uefs/internal/blueprint
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/diskfile
            - github.com/uefs/uefs/internal/recent
            - github.com/uefs/uefs/internal/parallel
        game:
          list-mode: lax
          files: ["${config-path}/internal/game/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/install
            - github.com/uefs/uefs/internal/catalog
            - github.com/uefs/uefs/internal/views
            - github.com/uefs/uefs/internal/generate
            - github.com/uefs/uefs/internal/facts
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/warning
            - github.com/uefs/uefs/internal/version
        operations:
          list-mode: lax
          files: ["${config-path}/internal/extract/**", "${config-path}/internal/verify/**", "${config-path}/internal/diff/**", "${config-path}/internal/references/**", "${config-path}/internal/conflicts/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/diff
            - github.com/uefs/uefs/internal/facts
            - github.com/uefs/uefs/convert
            - github.com/uefs/uefs/internal/game
            - github.com/uefs/uefs/internal/install
            - github.com/uefs/uefs/internal/catalog
            - github.com/uefs/uefs/internal/layout
            - github.com/uefs/uefs/internal/views
            - github.com/uefs/uefs/internal/media
            - github.com/uefs/uefs/internal/blueprint
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/container
            - github.com/uefs/uefs/lin
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/diskfile
            - github.com/uefs/uefs/internal/progress
            - github.com/uefs/uefs/internal/warning
            - github.com/uefs/uefs/internal/parallel
        fsnode:
          list-mode: lax
          files: ["${config-path}/fsnode/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/parallel
        mount:
          list-mode: lax
          files: ["${config-path}/internal/mount/**", "!$test", "!**/*test/*"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/mount
            - github.com/uefs/uefs/fsnode
            - github.com/uefs/uefs/internal/game
            - github.com/uefs/uefs/internal/install
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/diskfile
            - github.com/uefs/uefs/internal/parallel
        library:
          list-mode: lax
          files: ["${config-path}/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/game
            - github.com/uefs/uefs/internal/install
            - github.com/uefs/uefs/internal/views
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/container
            - github.com/uefs/uefs/lin
            - github.com/uefs/uefs/internal/tree
        program:
          list-mode: lax
          files: ["${config-path}/cmd/**", "!$test"]
          deny:
            - {pkg: github.com/uefs/uefs/internal/synth, desc: writers are for tests}
            - {pkg: github.com/uefs/uefs/internal/fixture, desc: fixtures are for tests}
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt

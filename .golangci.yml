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
    # Imports point only up the layers of docs/architecture.md. Tests may look down.
    depguard:
      rules:
        oodle:
          list-mode: lax
          files: ["${config-path}/oodle/**", "${config-path}/internal/oodlestream/**", "!$test"]
          deny: &ours [{pkg: github.com/uefs/uefs, desc: that would point down the layers}]
          allow:
            - github.com/uefs/uefs/oodle
            - github.com/uefs/uefs/internal/oodlestream
        support:
          list-mode: lax
          files: ["${config-path}/internal/ecb/**", "${config-path}/internal/oodlelib/**", "${config-path}/internal/parallel/**", "${config-path}/internal/recent/**", "${config-path}/internal/version/**", "!$test"]
          deny: *ours
        tree:
          list-mode: lax
          files: ["${config-path}/internal/tree/**", "${config-path}/internal/diskfile/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/parallel
        container:
          list-mode: lax
          files: ["${config-path}/container/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/container
            - github.com/uefs/uefs/oodle
            - github.com/uefs/uefs/internal/oodlestream
            - github.com/uefs/uefs/internal/ecb
            - github.com/uefs/uefs/internal/decompress
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/diskfile
            - github.com/uefs/uefs/internal/parallel
        lin:
          list-mode: lax
          files: ["${config-path}/lin/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/lin
            - github.com/uefs/uefs/internal/recent
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/diskfile
            - github.com/uefs/uefs/internal/parallel
        asset:
          list-mode: lax
          files: ["${config-path}/internal/asset/**", "!$test", "!**/assettest/*"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/decompress
            - github.com/uefs/uefs/internal/recent
            - github.com/uefs/uefs/oodle
        convert:
          list-mode: lax
          files: ["${config-path}/convert/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/convert
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/recent
        game:
          list-mode: lax
          files: ["${config-path}/internal/game/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/game
            - github.com/uefs/uefs/container
            - github.com/uefs/uefs/lin
            - github.com/uefs/uefs/convert
            - github.com/uefs/uefs/internal/asset
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/diskfile
            - github.com/uefs/uefs/internal/oodlelib
            - github.com/uefs/uefs/internal/parallel
            - github.com/uefs/uefs/internal/version
        operations:
          list-mode: lax
          files: ["${config-path}/internal/extract/**", "${config-path}/internal/verify/**", "${config-path}/internal/diff/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/diff
            - github.com/uefs/uefs/internal/game
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/parallel
        fsnode:
          list-mode: lax
          files: ["${config-path}/fsnode/**", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/tree
            - github.com/uefs/uefs/internal/parallel
        library:
          list-mode: lax
          files: ["${config-path}/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/uefs/uefs/internal/game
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

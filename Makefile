PREFIX ?= /usr/local
VERSION ?= $(shell packaging/version.sh)
LDFLAGS = -s -w -X github.com/uefs/uefs/internal/version.release=$(VERSION)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
SOURCES := go.mod $(shell find . -name '*.go' -o -name '*.s')
DECODERS = ./internal/oodlestream/... ./internal/ecb ./internal/media/pixel ./internal/media/bink
WITH_ASSEMBLY = $(DECODERS) ./internal/media/picture

.PHONY: all build demo test test-libfuse test-arm64 bench lint soak sample install uninstall dist clean

all: bin/uefs bin/share

# TAGS=static leaves out --oodle-lib, and with it the need for glibc.
build bin/uefs: $(SOURCES)
	CGO_ENABLED=0 go build -trimpath -tags '$(TAGS)' -ldflags '$(LDFLAGS)' -o bin/uefs ./cmd/uefs
	@touch bin/uefs

bin/share: $(SOURCES)
	rm -rf $@
	CGO_ENABLED=0 go run -trimpath ./cmd/uefs/manual $@

demo: build
	@testdata/demo.sh bin/uefs

test:
	go test $(TESTFLAGS) ./...
	go test -tags noasm $(WITH_ASSEMBLY)
	go test -tags static ./internal/oodlelib

# The front end for Windows, really mounted on Linux. It needs libfuse-dev.
test-libfuse:
	CGO_ENABLED=1 go test -tags libfuse $(TESTFLAGS) ./internal/mount/winfsp

# It needs qemu-user. Without the tag, a test would need glibc for arm64.
test-arm64:
	CGO_ENABLED=0 GOARCH=arm64 go test -tags static -exec qemu-aarch64 $(DECODERS)

# BENCH='cat grep' runs some suites; BENCH=-h lists them and the flags.
bench: build
	go build -o bin/bench ./bench
	bin/bench $(BENCH)

lint:
	go build ./...
	golangci-lint run
	CGO_ENABLED=0 GOOS=windows golangci-lint run --tests=false ./cmd/uefs/... ./internal/mount/... ./internal/diskfile

soak:
	go test ./cmd/uefs -v -run TestSoak -timeout 20m -soak 10m

sample:
	go run ./internal/synth/sample testdata/sample
	go run ./internal/synth/linear/sample testdata/lin

# After `make`, this builds nothing, so root needs no Go.
install: all
	mkdir -p '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/uefs '$(DESTDIR)$(PREFIX)/bin/uefs'
	(cd bin && find share -type f) | while read -r file; do \
		mkdir -p '$(DESTDIR)$(PREFIX)'/"$${file%/*}" && install -m 644 "bin/$$file" '$(DESTDIR)$(PREFIX)'/"$$file" || exit; \
	done

uninstall:
	cd '$(DESTDIR)$(PREFIX)' && rm -f bin/uefs share/man/man1/uefs.1 share/man/man1/uefs-*.1 \
		share/bash-completion/completions/uefs share/zsh/site-functions/_uefs share/fish/vendor_completions.d/uefs.fish

dist: bin/share
	VERSION='$(VERSION)' PLATFORMS='$(PLATFORMS)' LDFLAGS='$(LDFLAGS)' packaging/dist.sh

clean:
	rm -rf bin dist

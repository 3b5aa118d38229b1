VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS := -s -w -X github.com/uefs/uefs/internal/version.release=$(VERSION)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build demo test lint cross sample clean

# TAGS=static leaves out --oodle-lib, and with it the need for glibc.
build:
	CGO_ENABLED=0 go build -trimpath -tags '$(TAGS)' -ldflags '$(LDFLAGS)' -o bin/uefs ./cmd/uefs

demo: build
	@testdata/demo.sh bin/uefs

test:
	go test $(TESTFLAGS) ./...
	go test -tags noasm ./oodle/... ./internal/ecb
	go test -tags static ./internal/oodlelib

lint:
	go build ./...
	golangci-lint run

cross:
	@for platform in $(PLATFORMS); do \
		echo "building for $$platform"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -trimpath -o /dev/null ./cmd/uefs || exit; \
	done

sample:
	go run ./internal/synth/sample testdata/sample

clean:
	rm -rf bin dist

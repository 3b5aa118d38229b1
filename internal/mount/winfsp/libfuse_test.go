//go:build linux && cgo && libfuse

package winfsp

import (
	"testing"

	"github.com/uefs/uefs/internal/mount/mounttest"
)

func TestFrontEnd(t *testing.T) { mounttest.RunMounted(t, FrontEnd{}) }

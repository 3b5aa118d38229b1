//go:build static

package oodlelib

import (
	"strings"
	"testing"
)

func TestStaticBuildSaysWhy(t *testing.T) {
	if _, err := Load("testdata/fake.c"); err == nil || !strings.Contains(err.Error(), "without the static tag") {
		t.Fatalf("got %v", err)
	}
}

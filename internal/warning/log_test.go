package warning

import (
	"errors"
	"fmt"
	"slices"
	"testing"
)

func TestACauseThatManyFilesShareIsOneLine(t *testing.T) {
	var lines []string
	log := NewLog(func(err error) { lines = append(lines, err.Error()) }, true)
	for i := range 2000 {
		log.WarnOfFile(fmt.Errorf("G/T%03d.json: a.ucas: it ends before byte %d", i%1000, i%1000*77))
	}
	log.WarnOfFile(errors.New("G/U.json: b2.ucas: it ends before byte 5"))
	log.Flush()
	want := []string{"G/T000.json: a.ucas: it ends before byte 0 (1000 files in all)", "G/U.json: b2.ucas: it ends before byte 5"}
	if !slices.Equal(lines, want) {
		t.Errorf("got %q", lines)
	}
}

func TestAMountNamesTheFirstFilesAtOnce(t *testing.T) {
	reported := 0
	log := NewLog(func(error) { reported++ }, false)
	for i := range 500 {
		log.WarnOfFile(fmt.Errorf("G/T%03d.png: unknown format", i))
	}
	if texts := log.Texts(); reported != maxNamed || texts[len(texts)-1] != "G/T000.png: unknown format (500 files in all)" {
		t.Errorf("%d were reported, and the status has %q", reported, texts)
	}
}

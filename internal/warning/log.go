// Package warning passes on what is amiss but stops nothing: each thing once, and
// a cause that many files share as one line with a count.
package warning

import (
	"fmt"
	"sync"
)

// maxWarnings keeps a game full of damage from filling memory or a terminal.
const maxWarnings = 1000

// A Log is safe for concurrent use.
type Log struct {
	report func(error)
	// batch holds back the warnings about files until Flush.
	batch bool

	mu    sync.Mutex
	seen  map[string]bool
	texts []string
	files Tally
}

// NewLog returns a log that calls report, unless that is nil. With batch set,
// warnings about files wait for Flush, by when their number is known.
func NewLog(report func(error), batch bool) *Log {
	return &Log{report: report, batch: batch, seen: map[string]bool{}}
}

// Warn records a warning, unless the same one was given before.
func (l *Log) Warn(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add(err)
}

// WarnOfFile is Warn for a message of the form "PATH: cause" that many files may share.
func (l *Log) WarnOfFile(err error) {
	if count := l.files.Add(err); !l.batch && count > 0 && count <= named(err) {
		l.Warn(err)
	}
}

// Flush gives the warnings that were held back.
func (l *Log) Flush() {
	for _, line := range l.files.Lines() {
		l.Warn(line)
	}
}

// Texts returns the warnings so far, with those that are held back.
func (l *Log) Texts() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	texts := append([]string{}, l.texts...)
	for _, line := range l.files.Lines() {
		if !l.seen[line.Error()] && len(texts) < maxWarnings {
			texts = append(texts, line.Error())
		}
	}
	return texts
}

func (l *Log) add(err error) {
	if len(l.texts) > maxWarnings || l.seen[err.Error()] {
		return
	}
	if len(l.texts) == maxWarnings {
		err = fmt.Errorf("more than %d warnings; the rest are not shown", maxWarnings)
	}
	l.seen[err.Error()] = true
	l.texts = append(l.texts, err.Error())
	if l.report != nil {
		l.report(err)
	}
}

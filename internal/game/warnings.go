package game

import (
	"fmt"
	"sync"
)

// maxWarnings keeps a game full of damage from filling memory or a terminal.
const maxWarnings = 1000

// warnings passes on each distinct warning once, and keeps it for status.json.
type warnings struct {
	report func(error)
	mu     sync.Mutex
	seen   map[string]bool
	texts  []string
}

// warn records a warning, unless the same one was given before.
func (g *Game) warn(err error) {
	w := &g.warnings
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.texts) > maxWarnings || w.seen[err.Error()] {
		return
	}
	if len(w.texts) == maxWarnings {
		err = fmt.Errorf("more than %d warnings; the rest are not shown", maxWarnings)
	}
	if w.seen == nil {
		w.seen = map[string]bool{}
	}
	w.seen[err.Error()] = true
	w.texts = append(w.texts, err.Error())
	if w.report != nil {
		w.report(err)
	}
}

// Warnings returns the warnings so far.
func (g *Game) Warnings() []string {
	g.warnings.mu.Lock()
	defer g.warnings.mu.Unlock()
	return append([]string{}, g.warnings.texts...)
}

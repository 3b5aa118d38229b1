package console

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

const barRefresh = 100 * time.Millisecond

// A Bar shows bytes done, rate and time left, but only on a terminal.
type Bar struct {
	console *Console
	label   string
	done    atomic.Int64
	stop    chan struct{}
	drawing sync.WaitGroup
}

// Bar returns a bar that appears at its Start and goes at its Close.
func (c *Console) Bar(label string) *Bar {
	return &Bar{console: c, label: label, stop: make(chan struct{})}
}

// Start draws the bar.
func (b *Bar) Start(total int64) {
	if !IsTerminal(b.console.stderr) || total == 0 {
		return
	}
	progress := mpb.New(mpb.WithOutput(b.console.stderr), mpb.WithRefreshRate(barRefresh))
	// With no total at first, the bar does not end by itself while lines may still come.
	bar := progress.AddBar(0,
		mpb.PrependDecorators(decor.Name(b.label+" "), decor.CountersKibiByte("% .1f / % .1f")),
		mpb.AppendDecorators(decor.AverageSpeed(decor.SizeB1024(0), "% .1f"), decor.Name("  "), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	bar.SetTotal(total, false)
	b.console.mu.Lock()
	b.console.to = progress
	b.console.mu.Unlock()
	// Workers only add to a counter: handing each step to the bar would slow them.
	b.drawing.Go(func() {
		for ticks := time.Tick(barRefresh); ; {
			select {
			case <-ticks:
				bar.SetCurrent(b.done.Load())
			case <-b.stop:
				b.console.mu.Lock()
				defer b.console.mu.Unlock()
				bar.SetCurrent(b.done.Load())
				bar.Abort(false)
				progress.Wait()
				b.console.to = b.console.stderr
				return
			}
		}
	})
}

// Advance counts bytes as done.
func (b *Bar) Advance(bytes int64) { b.done.Add(bytes) }

// Close draws the bar for the last time.
func (b *Bar) Close() {
	close(b.stop)
	b.drawing.Wait()
}

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

// A timing is the best of many runs.
type timing struct{ best time.Duration }

func (t *timing) add(run time.Duration) { t.best = min(cmp.Or(t.best, math.MaxInt64), run) }

func (t timing) String() string {
	if t.best < time.Second {
		return fmt.Sprintf("%.0f ms", t.best.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", t.best.Seconds())
}

func (t timing) speed(bytes int64) string {
	return megabytesPerSecond(float64(bytes) / 1e6 / t.best.Seconds())
}

func megabytesPerSecond(speed float64) string { return fmt.Sprintf("%.0f MB/s", speed) }

func megabytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

// interleave runs each contender once a round. The order rotates, so that none
// always inherits the same state of the machine.
func (l *lab) interleave(rounds int, contenders ...func()) {
	for round := range min(rounds, cmp.Or(l.rounds, rounds)) {
		for i := range contenders {
			check(l.ctx.Err())
			contenders[(round+i)%len(contenders)]()
		}
	}
}

// compare makes a row of two timings. The ratio is one of times for an upper
// bound, and of speeds for a lower one. With report.NoTarget it is not shown.
func compare(work string, ours timing, against string, theirs timing, target report.Target) report.Row {
	row := report.Row{Work: work, Ours: ours.String(), Against: against, Target: target}
	if theirs.best > 0 {
		row.Theirs, row.Value = theirs.String(), ours.best.Seconds()/theirs.best.Seconds()
		if !target.IsUpper {
			row.Value = 1 / row.Value
		}
	}
	return row
}

func unless(reason string, row report.Row) report.Row {
	row.Unmeasured = reason
	return row
}

func (l *lab) command(name string, args ...string) *exec.Cmd {
	c := exec.CommandContext(l.ctx, name, args...)
	c.Env = append(os.Environ(), "LC_ALL=C", "UEFS_KEY="+corpus.Key, "XDG_CACHE_HOME="+l.cache, "XDG_STATE_HOME="+l.scratch("state"))
	return c
}

func (l *lab) uefs(args ...string) *exec.Cmd { return l.command(l.program, args...) }

// timed runs a command that must succeed. Its output goes to the null device,
// unless it has been given another place.
func timed(c *exec.Cmd) time.Duration { return timedExit(c, 0) }

func timedExit(c *exec.Cmd, status int) time.Duration {
	var complaints bytes.Buffer
	c.Stderr = &complaints
	start := time.Now()
	err := c.Run()
	elapsed := time.Since(start)
	if c.ProcessState.ExitCode() != status {
		check(fmt.Errorf("%s: wanted exit status %d, got %w: %.500s", c, status, cmp.Or(err, errSucceeded), &complaints))
	}
	return elapsed
}

var errSucceeded = errors.New("exit status 0")

// captured is timedExit with the output. That goes through a file, as draining
// a pipe would take a core from the command.
func (l *lab) captured(c *exec.Cmd, status int) (time.Duration, []byte) {
	file := must(os.Create(l.scratch("output")))
	defer os.Remove(file.Name())
	defer file.Close()
	c.Stdout = file
	return timedExit(c, status), must(os.ReadFile(file.Name()))
}

// listed times a command that must print at least so many lines.
func (l *lab) listed(c *exec.Cmd, lines int) time.Duration { return l.listedExit(c, lines, 0) }

func (l *lab) listedExit(c *exec.Cmd, lines, status int) time.Duration {
	elapsed, output := l.captured(c, status)
	if got := bytes.Count(output, []byte("\n")); got < lines {
		check(fmt.Errorf("%s: printed %d lines, fewer than the %d expected", c, got, lines))
	}
	return elapsed
}

// peakCommand makes this program run another and print its peak memory. A child
// starts with its parent's peak, so the parent must be a fresh, small process.
const peakCommand = "peak-of"

func printPeak(args []string) (status int) {
	c := exec.Command(args[0], args[1:]...)
	c.Stderr = os.Stderr
	if err := c.Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	fmt.Print(peakOf(c.ProcessState))
	return 0
}

// peak returns the most memory that a run of uefs held, or 0 if the system does
// not tell.
func (l *lab) peak(args ...string) int64 {
	_, output := l.captured(l.command(must(os.Executable()), append([]string{peakCommand, l.program}, args...)...), 0)
	return must(strconv.ParseInt(string(output), 10, 64))
}

func memoryRow(work string, bytes int64, limitInMB float64) report.Row {
	row := report.Row{Work: work, Ours: megabytes(bytes), Value: float64(bytes) / 1e6, Target: report.Under(limitInMB, "MB")}
	if bytes == 0 {
		row.Ours, row.Unmeasured = "", needsLinux
	}
	return row
}

const needsLinux = "needs Linux"

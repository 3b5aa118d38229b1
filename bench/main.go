// Command bench measures uefs against its targets. docs/performance.md has the
// method and the current results.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/uefs/uefs/bench/internal/report"
)

// A suite measures the targets that share a corpus and a set of runs.
type suite struct {
	name string
	run  func(*lab) []report.Row
}

var suites = []suite{
	{"codecs", codecs}, {"aes", aes},
	{"cat", coldCat}, {"grep", grep}, {"daemon", daemonMemory}, {"find", listings}, {"scale", scale}, {"million", oneContainer},
	{"extract", extract}, {"table", longTable}, {"legacy", legacy}, {"diff", diff},
	{"disk", coldDisk}, {"growth", growth}, {"registry", assetRegistry},
	{"pixels", pixelDecoders}, {"png", pngExtraction}, {"png-mount", pngMount}, {"audio", audioSuite}, {"models", models},
	{"blueprints", blueprints}, {"finding", finding}, {"libfuse", libfuseGrep}, {"cue4parse", everyTable},
	{"lin", linReplay}, {"trace", linTrace},
}

const peers = `Peers on the path: squashfuse_ll with mksquashfs, jq, openssl, strace, astcenc, python3 with Pillow
Peers named by a variable: UEFS_OOZ (a library), UEFS_VGMSTREAM, UEFS_UMODEL, UEFS_CUE4PARSE
`

type settings struct {
	program, before, fixtures, dir, chart string
	keep                                  bool
	rounds                                int
}

func main() {
	if len(os.Args) > 2 && os.Args[1] == peakCommand {
		os.Exit(printPeak(os.Args[2:]))
	}
	var s settings
	flag.StringVar(&s.program, "uefs", "bin/uefs", "the `program` to measure")
	flag.StringVar(&s.before, "before", "", "run each suite on this earlier `program` too")
	flag.StringVar(&s.fixtures, "fixtures", "../shared/fixtures", "the `folder` of engine-made files")
	flag.StringVar(&s.dir, "dir", os.TempDir(), "build the corpus below this `folder`; it takes 6 GB")
	flag.BoolVar(&s.keep, "keep", false, "leave the corpus in uefs-bench below that folder, and use one left there")
	flag.IntVar(&s.rounds, "rounds", 0, "run everything at most this many times")
	flag.StringVar(&s.chart, "chart", "", "draw the results in this SVG `file`")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, "Usage: make bench [BENCH='[flags] [SUITE...]']\n\nSuites:")
		for _, s := range suites {
			fmt.Fprint(os.Stderr, " ", s.name)
		}
		fmt.Fprint(os.Stderr, "\n", peers, "\n")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(s, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(s settings, names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			return fmt.Errorf("there is no suite %q; -h lists them", name)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	l, err := newLab(ctx, s)
	if err != nil {
		return err
	}
	defer l.close()

	var rows []report.Row
	var failures []error
	for _, s := range suites {
		if ctx.Err() == nil && (len(names) == 0 || slices.Contains(names, s.name)) {
			fmt.Fprintf(os.Stderr, "%s ... ", s.name)
			start := time.Now()
			found, err := l.tryEach(s)
			rows = append(rows, found...)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
			}
			fmt.Fprintf(os.Stderr, "%.0f s\n", time.Since(start).Seconds())
		}
	}
	fmt.Printf("\n%s\n%s\n", report.Table(rows), strings.Join(l.describe(), "\n"))
	if s.chart != "" {
		failures = append(failures, os.WriteFile(s.chart, []byte(report.Chart(rows)), 0o644))
	}
	return errors.Join(append(failures, ctx.Err())...)
}

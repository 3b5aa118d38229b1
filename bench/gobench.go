package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/uefs/uefs/bench/internal/report"
)

// metrics are what one Go benchmark reported, by unit.
type metrics map[string]float64

var resultLine = regexp.MustCompile(`(?m)^Benchmark(\S+?)(?:-\d+)?\s+\d+\s+(.*)$`)

// goBenchmark runs a package's benchmark, for work too short to time from
// outside. Results are by name, without "Benchmark".
func (l *lab) goBenchmark(pkg, name, benchtime string, flags ...string) map[string]metrics {
	args := append([]string{"test", pkg, "-run", "^$", "-bench", name, "-benchtime", benchtime}, flags...)
	c := exec.CommandContext(l.ctx, "go", args...)
	_, output := l.captured(c, 0)
	results := parseBenchmarks(string(output))
	if len(results) == 0 {
		check(fmt.Errorf("%s: measured nothing: %.500s", c, output))
	}
	return results
}

func parseBenchmarks(output string) map[string]metrics {
	results := map[string]metrics{}
	for _, match := range resultLine.FindAllStringSubmatch(output, -1) {
		results[match[1]] = metrics{}
		for fields := strings.Fields(match[2]); len(fields) >= 2; fields = fields[2:] {
			results[match[1]][fields[1]] = must(strconv.ParseFloat(fields[0], 64))
		}
	}
	return results
}

// speedRow reads the metrics "MB/s" and "PEER-MB/s".
func speedRow(work string, m metrics, peer string, times float64) report.Row {
	ours, theirs := m["MB/s"], m[peer+"-MB/s"]
	if ours == 0 {
		check(fmt.Errorf("%s: its benchmark reported no speed", work))
	}
	row := report.Row{Work: work, Ours: megabytesPerSecond(ours), Against: peer, Target: report.Faster(times)}
	if theirs == 0 {
		return unless("no "+peer, row)
	}
	row.Theirs, row.Value = megabytesPerSecond(theirs), ours/theirs
	return row
}

func codecs(l *lab) (rows []report.Row) {
	if os.Getenv("UEFS_OOZ") == "" {
		l.note("Not found: ooz; set UEFS_OOZ to the absolute path of a build of it as a shared library")
	}
	const pkg = "./internal/oodlestream"
	results := l.goBenchmark(pkg, "AgainstOoz", "3s")
	for _, c := range []struct {
		work, benchmark string
		target          float64
	}{
		{"Kraken, Silesia", "Kraken/silesia", 1.5},
		{"Kraken, the engine's 64 KiB blocks", "Kraken/unreal-64KiB", 1.75},
		{"Kraken, the engine's blocks of 2 to 16 KiB", "Kraken/unreal-small", 1.4},
		{"Kraken, assorted blocks", "Kraken/assorted", 0},
		{"Leviathan, Silesia", "Leviathan/silesia", 1.3},
		{"Leviathan, assorted blocks", "Leviathan/assorted", 0},
		{"Mermaid, Silesia", "Mermaid/silesia", 1.2},
		{"Mermaid, assorted blocks", "Mermaid/assorted", 1.2},
		{"Selkie, Silesia", "Selkie/silesia", 1.05},
		{"Selkie, assorted blocks", "Selkie/assorted", 1.05},
	} {
		rows = append(rows, speedRow(c.work, results["AgainstOoz/"+c.benchmark], "ooz", c.target))
	}
	const plain = "AgainstOoz/Kraken/unreal-64KiB"
	results = l.goBenchmark(pkg, plain, "3s", "-tags", "noasm")
	return append(rows, speedRow("Kraken in plain Go, the engine's 64 KiB blocks", results[plain], "ooz", 1))
}

func aes(l *lab) []report.Row {
	l.lacks("openssl", "version")
	results := l.goBenchmark("./internal/ecb", "AgainstOpenSSL", "1x")
	return []report.Row{speedRow("AES-256-ECB", results["AgainstOpenSSL"], "openssl", 0.9)}
}

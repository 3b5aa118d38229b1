//go:build unix

package ecb

import (
	"os/exec"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"
)

const benchmarkSize = 64 << 10

// BenchmarkAgainstOpenSSL alternates with `openssl speed`, where that is on the
// path. Both sides count bytes per second of CPU time, and the best run of each stands.
func BenchmarkAgainstOpenSSL(b *testing.B) {
	const rounds = 3
	c, buf := New([32]byte{1}), make([]byte, benchmarkSize)
	_, missing := exec.LookPath("openssl")
	var ours, theirs float64
	for b.Loop() {
		for range rounds {
			start, done := cpuTime(b), 0
			for cpuTime(b)-start < time.Second/2 {
				for range 100 {
					c.Decrypt(buf)
					done += len(buf)
				}
			}
			ours = max(ours, float64(done)/(cpuTime(b)-start).Seconds())
			if missing == nil {
				theirs = max(theirs, openSSLSpeed(b))
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/1e6, "MB/s")
	if missing == nil {
		b.ReportMetric(theirs/1e6, "openssl-MB/s")
		b.ReportMetric(ours/theirs, "x-openssl")
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano())
}

func openSSLSpeed(b *testing.B) float64 {
	output, err := exec.Command("openssl", "speed", "-mr", "-seconds", "1", "-bytes", strconv.Itoa(benchmarkSize),
		"-decrypt", "-evp", "aes-256-ecb").Output()
	match := regexp.MustCompile(`(?m)^\+F:.*:([0-9.]+)$`).FindSubmatch(output)
	if err != nil || match == nil {
		b.Fatalf("openssl speed: %v: %s", err, output)
	}
	speed, err := strconv.ParseFloat(string(match[1]), 64)
	if err != nil {
		b.Fatal(err)
	}
	return speed
}

package imagediff_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"assay/internal/engine/imagediff"
	"assay/internal/engine/replay"
)

const odiffVersion = "4.5.0"

// BenchmarkAgainstOdiff has both compare the same two screenshot files, in turn.
func BenchmarkAgainstOdiff(b *testing.B) {
	peer, photograph := installOdiff(b), camera(b)
	for _, height := range []int{720, 10000} {
		before := photograph(height, "")
		for _, change := range []struct{ name, style string }{
			{"one_cell", "tr:nth-child(9) td:last-child {color: red}"},
			{"all_moved", "table {position: relative; top: 7px}"},
		} {
			after := photograph(height, change.style)
			for work, overlay := range map[string]string{"count": "", "overlay": filepath.Join(b.TempDir(), "overlay.png")} {
				b.Run(fmt.Sprintf("1280x%d/%s/%s", height, change.name, work), func(b *testing.B) {
					var ours, theirs time.Duration
					for b.Loop() {
						start := time.Now()
						if compareFiles(b, before, after, overlay) == 0 {
							b.Fatal("Assay found no difference")
						}
						ours += time.Since(start)
						theirs += timeOdiff(b, peer, before, after, overlay)
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(1000*ours.Seconds()/float64(b.N), "assay-ms")
					b.ReportMetric(1000*theirs.Seconds()/float64(b.N), "odiff-ms")
					b.ReportMetric(ours.Seconds()/theirs.Seconds(), "ratio")
				})
			}
		}
		b.Run(fmt.Sprintf("1280x%d/identical", height), func(b *testing.B) {
			for b.Loop() {
				compareFiles(b, before, before, "")
			}
		})
	}
}

// compareFiles counts the changed pixels. Given a path for the overlay, it does all that a report needs.
func compareFiles(b *testing.B, before, after, overlay string) int {
	beforePNG, err := os.ReadFile(before)
	must(b, err)
	afterPNG, err := os.ReadFile(after)
	must(b, err)
	diff, err := imagediff.Compare(beforePNG, afterPNG, 0)
	must(b, err)
	if overlay != "" {
		_, _ = diff.Hash(), diff.Shift()
		marks, err := diff.Overlay()
		must(b, err)
		must(b, os.WriteFile(overlay, marks, 0o600))
	}
	return diff.Pixels
}

// camera gives a function that saves Chromium's screenshot of a page full of orders.
func camera(b *testing.B) func(height int, style string) (path string) {
	driver, chromium, err := replay.Launch(b.Context())
	must(b, err)
	b.Cleanup(func() { _ = driver.Stop() })
	tab, err := chromium.NewPage()
	must(b, err)
	return func(height int, style string) string {
		var page strings.Builder
		fmt.Fprintf(&page, "<style>table {width: 100%%} td {padding: 8px} tr:nth-child(odd) {background: #eef} %s</style><table>", style)
		for i := range height / 30 {
			fmt.Fprintf(&page, "<tr><td>Order %d<td>Lamp, shade and %d bulbs<td><button>Refund</button><td>%d.00", 1000+i, i%7, i*37%900)
		}
		must(b, tab.SetViewportSize(1280, height))
		must(b, tab.SetContent(page.String()))
		screenshot, err := tab.Screenshot()
		must(b, err)
		path := filepath.Join(b.TempDir(), "page.png")
		must(b, os.WriteFile(path, screenshot, 0o600))
		return path
	}
}

func installOdiff(b *testing.B) string {
	cache, err := os.UserCacheDir()
	must(b, err)
	dir := filepath.Join(cache, "assay", "odiff-"+odiffVersion)
	program := filepath.Join(dir, "node_modules", "@odiff", runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1), "odiff")
	if _, err := os.Stat(program); err != nil {
		install := exec.CommandContext(b.Context(), "npm", "install", "--ignore-scripts", "--no-audit", "--prefix", dir, "odiff-bin@"+odiffVersion)
		if output, err := install.CombinedOutput(); err != nil {
			b.Fatalf("cannot install odiff: %v\n%s", err, output)
		}
	}
	return program
}

// timeOdiff gives the time of one comparison, less that of starting the program.
func timeOdiff(b *testing.B, program, before, after, overlay string) time.Duration {
	const pixelsDiffer = 22
	args := []string{before, after, "--threshold=0"}
	if overlay != "" {
		args = []string{before, after, overlay, "--threshold=0", "--diff-mask"}
	}
	start := time.Now()
	must(b, exec.CommandContext(b.Context(), program, "--version").Run())
	starting := time.Since(start)

	comparing := exec.CommandContext(b.Context(), program, args...)
	start = time.Now()
	if output, _ := comparing.CombinedOutput(); comparing.ProcessState.ExitCode() != pixelsDiffer {
		b.Fatalf("odiff found no difference: %s", output)
	}
	return time.Since(start) - starting
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// Package version says which build of Assay this is.
package version

import (
	"cmp"
	_ "embed"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// source is the release that this source is, or leads to.
//
//go:embed VERSION
var source string

// `make dist` sets these with -ldflags.
var release, commit string

// Build describes the running program.
type Build struct {
	// Version ends in -dev unless the program was built as a release.
	Version string `json:"version"`
	// Commit ends in -dirty if the checkout had edits. It is empty if the build did not record it.
	Commit   string `json:"commit"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Current reads what the linker, or else the Go tool, recorded.
func Current() Build {
	info, known := debug.ReadBuildInfo()
	if !known {
		info = &debug.BuildInfo{}
	}
	return describe(release, commit, info)
}

func describe(release, commit string, info *debug.BuildInfo) Build {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	recorded := fmt.Sprintf("%.12s", settings["vcs.revision"])
	if settings["vcs.modified"] == "true" {
		recorded += "-dirty"
	}
	number := strings.TrimSpace(source)
	if info.Main.Version != "v"+number { // Go records a tag only for a clean checkout of it
		number += "-dev"
	}
	return Build{Version: cmp.Or(release, number), Commit: cmp.Or(commit, recorded), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
}

func (b Build) String() string {
	if b.Commit == "" {
		return fmt.Sprintf("%s (%s, %s)", b.Version, b.Go, b.Platform)
	}
	return fmt.Sprintf("%s (commit %s, %s, %s)", b.Version, b.Commit, b.Go, b.Platform)
}

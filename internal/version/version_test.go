package version

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestOnlyAReleaseLacksTheDevSuffix(t *testing.T) {
	t.Parallel()
	number := strings.TrimSpace(source)
	recorded := func(version, modified string) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Version: version}, Settings: []debug.BuildSetting{
			{Key: "vcs.revision", Value: "0123456789abcdef0123"}, {Key: "vcs.modified", Value: modified},
		}}
	}
	for want, got := range map[string]Build{
		number + "-dev (go":                         describe("", "", &debug.BuildInfo{Main: debug.Module{Version: "(devel)"}}),
		number + "-dev (commit 0123456789ab, ":      describe("", "", recorded("v0.0.0-20260101000000-0123456789ab", "false")),
		number + "-dev (commit 0123456789ab-dirty,": describe("", "", recorded("v"+number+"+dirty", "true")),
		number + " (commit 0123456789ab, ":          describe("", "", recorded("v"+number, "false")),
		"2.0.0 (commit abc,":                        describe("2.0.0", "abc", recorded("(devel)", "true")),
	} {
		if !strings.HasPrefix(got.String(), want) {
			t.Errorf("got %q, want it to start with %q", got, want)
		}
	}
}

package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/engine/check"
	"assay/internal/engine/replay/install"
	"assay/internal/engine/report"
	"assay/internal/engine/sandbox"
)

// tool is something that Assay needs on the machine.
type tool struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Optional is set for what only a server wants, and can do without.
	Optional bool `json:"optional,omitempty"`
	// Detail is what was found, or else what is wrong and how to put it right.
	Detail string `json:"detail"`
}

func doctorCommand() *cobra.Command {
	var shouldInstall bool
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Say what this machine lacks, and how to get it",
		Example: "  assay doctor\n  assay doctor --install",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if shouldInstall {
				showStep(cmd, "Getting the browser and its driver")
				if err := install.All(cmd.Context(), progress(cmd)); err != nil {
					fmt.Fprintln(progress(cmd), "assay:", err)
				}
			}
			tools, status := examine(cmd.Context())
			err := answer(cmd, map[string]any{"status": status, "tools": tools}, func(w io.Writer) {
				for _, t := range tools {
					verdict := "ok"
					if !t.OK {
						verdict = "missing"
					}
					report.WriteStatus(w, verdict, 8)
					fmt.Fprintf(w, " %-9s %s\n", t.Name, t.Detail)
				}
			})
			if err != nil {
				return err
			}
			return exitFor(status)
		},
	}
	cmd.Flags().BoolVar(&shouldInstall, "install", false, "first get the browser driver and a Chromium, if they are missing")
	return cmd
}

func examine(ctx context.Context) ([]tool, check.Status) {
	var tools []tool
	status := check.Pass
	for _, need := range []struct {
		name string
		find func(context.Context) (string, error)
	}{
		{"git", gitVersion},
		{"node", install.Node},
		{"driver", func(context.Context) (string, error) { return install.InstalledDriver() }},
		{"chromium", install.WorkingChromium},
	} {
		detail, err := need.find(ctx)
		if err != nil {
			detail, status = err.Error(), check.Fail
		}
		tools = append(tools, tool{Name: need.name, OK: err == nil, Detail: detail})
	}
	confinement, err := sandbox.FromEnvironment()
	if err != nil {
		return append(tools, tool{Name: "sandbox", Detail: err.Error()}), check.Fail
	}
	found := tool{Name: "sandbox", OK: true, Optional: confinement.Mode != sandbox.Required, Detail: "bubblewrap confines the commands that a server runs"}
	if notice := confinement.Notice(); notice != "" {
		found.OK, found.Detail = false, "Only a server needs it. "+notice
		if !found.Optional {
			status = check.Fail
		}
	}
	return append(tools, found), status
}

func gitVersion(ctx context.Context) (string, error) {
	const advice = "install git 2.39 or later and put it on PATH"
	output, err := exec.CommandContext(ctx, "git", "version").Output()
	if err != nil {
		return "", fmt.Errorf("cannot run git (%w): %s", err, advice)
	}
	version := strings.TrimSpace(string(output))
	var major, minor int
	if _, err := fmt.Sscanf(version, "git version %d.%d", &major, &minor); err != nil || major < 2 || major == 2 && minor < 39 {
		return "", fmt.Errorf("found %s: %s", version, advice)
	}
	return version, nil
}

package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/engine/adr"
	"assay/internal/engine/policy"
	"assay/internal/workflow/decision"
	"assay/models"
)

// maxImportBytes leaves room for JSON's escapes in a request of 2 MiB.
const maxImportBytes = 1536 << 10

func importDecisionsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "import FILE|FOLDER...", Short: "Add the decisions in ADR Markdown files", Args: cobra.MinimumNArgs(1),
		Example: "  assay decision import docs/adr", RunE: withClient(importDecisions),
	}
}

func importDecisions(cmd *cobra.Command, server *client, args []string) error {
	names, err := markdownFiles(args)
	if err != nil {
		return err
	}
	in, size, top := decision.ImportInput{}, 0, topOfCheckout(cmd)
	for _, name := range names {
		content, err := readRecordFile(name)
		if err != nil {
			return err
		}
		if size += len(content); size > maxImportBytes {
			return fmt.Errorf("the files hold more than %d KiB; import them in parts", maxImportBytes>>10)
		}
		in.Files = append(in.Files, decision.ImportFile{Name: fromTop(top, name), Content: content})
	}
	path, err := server.decisionsPath(cmd, "/import")
	if err != nil {
		return err
	}
	var imported decision.Imported
	if err := server.post(cmd.Context(), path, in, &imported); err != nil {
		return err
	}
	if err := answer(cmd, imported, func(w io.Writer) { printImported(w, imported.Records) }); err != nil {
		return err
	}
	if slices.ContainsFunc(imported.Records, func(r *models.ImportedRecord) bool { return r.Outcome == models.ImportFailed }) {
		return exitCouldNot
	}
	return nil
}

// markdownFiles gives the named files, and the Markdown files below the named folders.
func markdownFiles(args []string) (names []string, err error) {
	for _, arg := range args {
		if info, err := os.Stat(arg); err != nil {
			return nil, err
		} else if !info.IsDir() {
			names = append(names, arg)
			continue
		}
		err := fs.WalkDir(os.DirFS(arg), ".", func(name string, entry fs.DirEntry, err error) error {
			extension := strings.ToLower(filepath.Ext(name))
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && (extension == ".md" || extension == ".markdown") {
				names = append(names, filepath.Join(arg, name))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(names) == 0 || len(names) > decision.MaxImport {
		return nil, fmt.Errorf("found %d Markdown files, and an import takes from 1 to %d; name the folder that holds the records", len(names), decision.MaxImport)
	}
	return names, nil
}

// readRecordFile decodes a file, since JSON carries only UTF-8.
func readRecordFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, adr.MaxSize+1))
	if err != nil {
		return "", err
	}
	if len(content) > adr.MaxSize {
		return "", fmt.Errorf("%s is larger than %d KiB; split it, or leave it out", name, adr.MaxSize>>10)
	}
	text, err := policy.Text(content)
	return string(text), err
}

func printImported(w io.Writer, records []*models.ImportedRecord) {
	for _, record := range records {
		fmt.Fprintln(w, strings.TrimSuffix(fmt.Sprintf("%-9s  %s: %s", record.Outcome, record.File, record.Note), ": "))
		if record.ID != 0 {
			printDecisionLine(w, record.ID, record.Status, record.Text)
		}
		printOverlaps(w, record.ID, record.Overlaps)
	}
}

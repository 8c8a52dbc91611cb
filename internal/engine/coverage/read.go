package coverage

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
)

// maxLines limits the lines that a report may describe, since one line of a Go profile can claim millions.
const maxLines = 5_000_000

// ErrUnknownFormat is returned for what is none of the three formats.
var ErrUnknownFormat = errors.New("this is not a Go, LCOV or Cobertura report")

// The formats of a report.
const (
	Go        = "go"
	LCOV      = "lcov"
	Cobertura = "cobertura"
)

// Report is one shard's coverage, with its paths as the tool wrote them.
type Report struct {
	Format string
	Files  Files
	// Sources are the folders from which a Cobertura report's paths start.
	Sources []string
}

var lcovStart = pattern.Lazy(`(?m)^[ \t]*SF:`)

// Read reads a report, and tells its format from its content.
func Read(content []byte) (Report, error) {
	text, err := policy.Text(content)
	if err != nil {
		return Report{}, err
	}
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	report := Report{Files: Files{}}
	switch start := bytes.TrimSpace(text); {
	case bytes.HasPrefix(start, []byte("mode:")):
		report.Format, err = Go, readGo(text, report.Files)
	case bytes.HasPrefix(start, []byte("<")):
		report.Format = Cobertura
		report.Sources, err = readCobertura(start, report.Files)
	case lcovStart.Match(text):
		report.Format, err = LCOV, readLCOV(text, report.Files)
	default:
		err = ErrUnknownFormat
	}
	if err == nil && len(report.Files) == 0 {
		err = errors.New("the report measures no line; check that the tests ran with coverage on")
	}
	return report, err
}

// eachLine visits the lines that are not blank, and gives an error its line's number.
func eachLine(text []byte, visit func(line string) error) error {
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := visit(line); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

// markWritten adds a line whose number and hits are text. Some tools write large counts with an exponent.
func (f Files) markWritten(path, number, hits string) error {
	line, badNumber := strconv.Atoi(strings.TrimSpace(number))
	times, badHits := strconv.ParseFloat(strings.TrimSpace(hits), 64)
	if badNumber != nil || badHits != nil || line < 0 {
		return fmt.Errorf("%.40q and %.40q are not a line's number and its hits", number, hits)
	}
	if line > 0 { // coverage.py gives an empty file a line 0
		f.mark(path, line, times > 0)
	}
	return nil
}

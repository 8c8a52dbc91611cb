// Package adr reads architecture decision records in Markdown: Nygard's form, MADR, and logs that hold several.
package adr

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
)

// MaxSize is the largest file that is read, in bytes.
const MaxSize = 256 << 10

// Record is one decision.
type Record struct {
	// Number is the record's own, without leading zeros, or empty.
	Number string `json:"number"`
	Title  string `json:"title"`
	// Decision is the text of the section that says what was decided.
	Decision string `json:"decision"`
	Status   Status `json:"status"`
	// SupersededBy and Supersedes are numbers of other records.
	SupersededBy string   `json:"superseded_by"`
	Supersedes   string   `json:"supersedes"`
	Questions    []string `json:"questions"`
}

// Text is the record as one statement.
func (r Record) Text() string { return strings.TrimSpace(r.Title + "\n\n" + r.Decision) }

// ErrNotARecord is wrapped by the error for a template or an index, which belong in a folder of records.
var ErrNotARecord = errors.New("not a record")

var (
	templateName = pattern.Lazy(`(?i)^_?((\d+|n+|x+)[-_ ])?(m?adr[-_ ]?)?(\d+[-_ ])?template([-_ ](bare|minimal|short|long))*$`)
	indexName    = pattern.Lazy(`(?i)^_?(readme|index|toc|summary)$`)
	placeholder  = pattern.Lazy(`(?i)^([{\[<].*\btitle\b.*[}\]>]|(number\. )?(short )?title)$`)
	numbered     = pattern.Lazy(`(?i)^\[?(?:(?:adr|decision)[-_ #]*0*(\d+)\]?\s*[-–—.:)]?|0*(\d+)\s*[.:)]|0*(\d+)\s+[-–—]|0+(\d+))\s+`)
	numberedFile = pattern.Lazy(`(?i)^(?:adr[-_ ]?)?0*(\d+)(?:[-_ ]\D|$)`)
)

// Read finds the records in a file. Its name, with slashes, tells templates and indexes and may give a number.
func Read(name string, content []byte) ([]Record, error) {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	if templateName.MatchString(stem) {
		return nil, fmt.Errorf("%w: it is a template", ErrNotARecord)
	}
	source, err := decode(content)
	if err != nil {
		return nil, err
	}
	front, body, err := frontMatter(source)
	if err != nil {
		return nil, err
	}
	scopes := outline(body).scopes()
	if len(scopes) == 0 {
		if indexName.MatchString(stem) {
			return nil, fmt.Errorf("%w: it is an index", ErrNotARecord)
		}
		return nil, errors.New(`it has no heading "Decision" or "Decision Outcome", and no line that starts with "Decision:"`)
	}
	records := make([]Record, len(scopes))
	for i, scope := range scopes {
		if records[i], err = scope.record(front); err != nil {
			return nil, err
		}
	}
	if match := numberedFile.FindStringSubmatch(stem); match != nil && len(records) == 1 {
		records[0].Number = match[1]
	}
	return records, nil
}

func decode(content []byte) (string, error) {
	if len(content) > MaxSize {
		return "", fmt.Errorf("it is larger than %d KiB", MaxSize>>10)
	}
	text, err := policy.Text(content)
	if err != nil || strings.ContainsAny(string(text), "\x00"+string(utf8.RuneError)) {
		return "", errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(text)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n") + "\n", nil
}

func (s *section) record(front map[string]string) (Record, error) {
	record := Record{Title: s.heading, Decision: s.decision(), Questions: s.questions()}
	if record.Title == "" {
		record.Title = front["title"]
	}
	if match := numbered.FindStringSubmatch(record.Title); match != nil {
		record.Number, record.Title = strings.Join(match[1:], ""), record.Title[len(match[0]):]
	}
	if placeholder.MatchString(record.Title) {
		return record, fmt.Errorf("%w: it is a template", ErrNotARecord)
	}
	if record.Decision == "" {
		return record, errors.New("its Decision section is empty")
	}
	return record, record.readStatus(s, front)
}

// Package reviewtext reads review reports as people and agents write them.
// Where a report leaves room for doubt its verdict is Unknown, never Approve.
package reviewtext

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
)

// MaxSize is the largest report that Parse reads, in bytes.
const MaxSize = 1 << 20

// The verdicts of a Report.
const (
	Approve = "approve"
	Block   = "block"
	Unknown = "unknown"
)

// The statuses of a Finding.
const (
	Open  = "open"
	Fixed = "fixed"
)

// Report is what a review says.
type Report struct {
	Verdict string `json:"verdict"`
	// Reason says why the verdict is Unknown.
	Reason string `json:"reason,omitempty"`
	// ReviewedHead is a commit id in lower case, perhaps abbreviated, or empty.
	ReviewedHead string    `json:"reviewed_head"`
	Findings     []Finding `json:"findings"`
}

// Finding is one problem that a report names.
type Finding struct {
	// ID is the report's own label for it, if any.
	ID       string `json:"id"`
	Severity string `json:"severity"`
	Title    string `json:"title"`
	Body     string `json:"body"`
	// Path is as the reviewer wrote it, and may be absolute.
	Path     string `json:"path"`
	Line     int    `json:"line"`
	EndLine  int    `json:"end_line"`
	Status   string `json:"status"`
	Blocking bool   `json:"blocking"`
}

// reading gathers all that a report states, before conflicts are settled.
type reading struct {
	// verdicts holds Unknown for a verdict that is stated but hedged.
	verdicts []string
	// malformed is why a review's JSON could not be read.
	malformed error
	// reserve is a sentence that no approval can stand beside.
	reserve  string
	heads    [headSources][]string
	findings findingSet
}

var colour = pattern.Lazy(`\x1b\[[0-9;]*[mK]`)

// Parse reads Markdown, plain text or a review's JSON. It fails only past its limits.
func Parse(content []byte) (Report, error) {
	if len(content) > MaxSize {
		return Report{}, fmt.Errorf("the report is larger than %d MiB; leave out long logs", MaxSize>>20)
	}
	decoded, err := policy.Text(content)
	if err != nil {
		return Report{}, err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u200b", "", "\x00", "").Replace(colour.ReplaceAllString(string(decoded), ""))
	var found reading
	if !found.readJSON(text, true) {
		doc, err := readDocument(text)
		if err != nil {
			return Report{}, err
		}
		found.readObjects(doc)
		found.readReserve(doc.lines)
		found.readVerdicts(doc.lines)
		found.readHeads(doc.lines)
		found.readFindings(doc)
	}
	return found.settle(), nil
}

func (r *reading) settle() Report {
	report := Report{Verdict: Unknown}
	head, agreed := r.head()
	approves, blocks := slices.Contains(r.verdicts, Approve), slices.Contains(r.verdicts, Block)
	switch {
	case !agreed:
		report.Reason = "It names more than one commit as the one reviewed."
	case approves && blocks:
		report.Reason = "It both approves and blocks."
	case blocks:
		report.Verdict = Block
	case r.malformed != nil:
		report.Reason = fmt.Sprintf("Its JSON is not valid: %v.", r.malformed)
	case slices.Contains(r.verdicts, Unknown):
		report.Reason = "Its verdict is conditional or unclear. End an approval with a full stop, and give any remarks in sentences of their own."
	case approves && r.reserve != "":
		report.Reason = fmt.Sprintf("It approves, but also says %.200q.", r.reserve)
	case approves:
		report.Verdict = Approve
	default:
		report.Reason = "It states no verdict on the whole change outside quotes and code."
	}
	report.ReviewedHead = head
	report.Findings = r.findings.list(report.Verdict)
	return report
}

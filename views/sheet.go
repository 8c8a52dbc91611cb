package views

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"assay/internal/engine/check"
	"assay/models"
)

// mostSheetRows is how many rows a page shows. The CSV has them all.
const mostSheetRows = 25

// sheet is a table of a board.
type sheet struct {
	id, title string
	columns   []string
	// length counts the rows, which row makes only as they are needed.
	length int
	row    func(i int) []datum
}

// datum is one cell of a sheet.
type datum struct {
	text, link string
	// exact stands for the text in a CSV, where it is set.
	exact  string
	number bool
	// share, from 0 to 1, is drawn as a bar when drawn is set.
	share float64
	drawn bool
}

func numberDatum(n int, link string) datum {
	if n == 0 {
		link = ""
	}
	return datum{text: humanize.Comma(int64(n)), exact: strconv.Itoa(n), link: link, number: true}
}

func runDatum(repo string, id int64) datum {
	if id == 0 {
		return datum{}
	}
	exact := strconv.FormatInt(id, 10)
	return datum{text: "run\u00a0" + exact, exact: exact, link: RunURL(models.RunRef{Repo: repo, ID: id})}
}

// CSV gives the chart or the sheet that has this id.
func (b *Board) CSV(id string) ([]byte, error) {
	var ids []string
	for _, chart := range b.charts {
		if ids = append(ids, chart.id); chart.id == id {
			return asCSV(chart.records())
		}
	}
	for _, s := range b.sheets {
		if ids = append(ids, s.id); s.id == id {
			return asCSV(s.records())
		}
	}
	return nil, models.Errorf(models.NotFound, "This page has no table %q. Choose from %s.", id, strings.Join(ids, ", "))
}

func (c boardChart) records() [][]string {
	head := []string{"From", "To"}
	for _, s := range c.series {
		switch {
		case c.seconds > 0:
			head = append(head, s.name+" (seconds)")
		case c.unit != "":
			head = append(head, s.name+" ("+c.unit+")")
		default:
			head = append(head, s.name)
		}
	}
	records := [][]string{head}
	for i, days := range c.days {
		record := []string{days.From, days.To}
		for _, s := range c.series {
			record = append(record, exactly(s.values[i]*cmp.Or(c.seconds, 1)))
		}
		records = append(records, record)
	}
	return records
}

func (s sheet) records() [][]string {
	records := [][]string{s.columns}
	for i := range s.length {
		var record []string
		for _, d := range s.row(i) {
			record = append(record, cmp.Or(d.exact, d.text))
		}
		records = append(records, record)
	}
	return records
}

// heading leaves out the unit, which a page writes beside each value.
func heading(column string) string {
	name, _, _ := strings.Cut(column, " (")
	return name
}

// RunsCSV gives a list of runs.
func RunsCSV(runs []*models.Run) ([]byte, error) {
	records := [][]string{{"Run", "Queued (UTC)", "Repo", "Change", "Branch", "Commit", "Title", "Status", "Took (seconds)", "Checks"}}
	for _, run := range runs {
		var change string
		if run.ChangeID != 0 {
			change = strconv.Itoa(run.Change.Number)
		}
		var checks []string
		for _, result := range run.Results {
			outcome := result.Name + ": " + string(result.Status)
			if result.Status == check.Fail && !result.Blocks() {
				outcome += " (not blocking)"
			}
			checks = append(checks, outcome)
		}
		records = append(records, []string{
			strconv.FormatInt(run.ID, 10), run.CreatedAt.UTC().Format(time.DateTime), run.Repo.Name, change, run.Branch, run.Head, run.Title,
			cmp.Or(string(run.Status), string(run.State)), exactly(run.Duration().Seconds()), strings.Join(checks, ", "),
		})
	}
	return asCSV(records)
}

// asCSV starts with a byte order mark, without which Excel does not read UTF-8.
func asCSV(records [][]string) ([]byte, error) {
	for _, record := range records {
		for i, text := range record {
			record[i] = inert(text)
		}
	}
	out := bytes.NewBufferString("\ufeff")
	writer := csv.NewWriter(out)
	writer.UseCRLF = true
	err := writer.WriteAll(records)
	return out.Bytes(), err
}

// inert puts an apostrophe before what a spreadsheet would take for a formula. That can start after a semicolon, a tab or
// a line break too, since a spreadsheet that splits on those, as Excel does in much of Europe, pays no heed to our quotes.
func inert(text string) string {
	var out strings.Builder
	starts := true
	for _, r := range text {
		switch {
		case strings.ContainsRune(";\t\r\n", r):
			starts = true
		case r == '"' || unicode.IsSpace(r) || !unicode.IsGraphic(r):
		case starts && strings.ContainsRune("=+-@＝＋－＠", r):
			out.WriteByte('\'')
			starts = false
		default:
			starts = false
		}
		out.WriteRune(r)
	}
	return out.String()
}

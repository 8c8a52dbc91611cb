package decision

import (
	"context"
	"errors"
	"strings"

	"assay/internal/engine/adr"
	"assay/internal/storage/database"
	"assay/models"
)

// MaxImport is how many files, and how many decisions, one import takes.
const MaxImport = 500

// ImportInput holds architecture decision records.
type ImportInput struct {
	Repo  string       `json:"-"`
	Files []ImportFile `json:"files"`
}

// ImportFile is a Markdown file. Its name becomes the source of its decisions.
type ImportFile struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

// Imported has a line for each decision, and for each file that gave none.
type Imported struct {
	Records []*models.ImportedRecord `json:"records"`
}

type importStep func(*arrival, context.Context, *database.Tx, *models.Account, int64) error

// Import stores, in one transaction, the records of every file that can be read. Doing it again adds nothing.
// Their statuses are carried over as far as the actor may ratify and supersede.
func (s *Service) Import(ctx context.Context, actor *models.Account, in ImportInput) (*Imported, error) {
	found, _, err := s.CatchUp(ctx, actor, in.Repo, models.Author)
	if err != nil {
		return nil, err
	}
	arrivals, err := readRecords(in.Files)
	if err != nil {
		return nil, err
	}
	linkSuccessors(arrivals)
	err = s.DB.Write(ctx, func(tx *database.Tx) error {
		for _, step := range []importStep{(*arrival).store, (*arrival).ratify, (*arrival).supersede} {
			for _, a := range arrivals {
				if err := step(a, ctx, tx, actor, found.ID); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	result := &Imported{}
	for _, a := range arrivals {
		if a.stored != nil {
			a.ID, a.Status = a.stored.ID, a.stored.Status
		}
		if a.Outcome == models.ImportAdded {
			if a.Overlaps, err = overlapsOf(ctx, s.DB.Read, a.stored); err != nil {
				return nil, err
			}
		}
		result.Records = append(result.Records, a.ImportedRecord)
	}
	return result, nil
}

func readRecords(files []ImportFile) (arrivals []*arrival, err error) {
	if len(files) == 0 {
		return nil, models.Errorf(models.Invalid, "Choose at least one Markdown file.")
	}
	for _, file := range files {
		if err := models.CheckLine("file's name", file.Name); err != nil {
			return nil, err
		}
		if arrivals = append(arrivals, readFile(file)...); len(arrivals) > MaxImport {
			return nil, models.Errorf(models.Invalid, "One import takes at most %d files and decisions. Send them in parts.", MaxImport)
		}
	}
	return arrivals, nil
}

func readFile(file ImportFile) (arrivals []*arrival) {
	name := strings.ReplaceAll(file.Name, `\`, "/")
	add := func(text string, record adr.Record) *arrival {
		a := &arrival{ImportedRecord: &models.ImportedRecord{File: name, Text: text, Overlaps: []models.Overlap{}}, record: record}
		if err := models.CheckBody("decision", text); err != nil {
			a.Outcome, a.Note, a.Text = models.ImportFailed, err.Error(), ""
		}
		arrivals = append(arrivals, a)
		return a
	}
	records, err := adr.Read(name, []byte(file.Content))
	if err != nil {
		a := add("", adr.Record{})
		if a.Outcome, a.Note = models.ImportFailed, err.Error(); errors.Is(err, adr.ErrNotARecord) {
			a.Outcome = models.ImportSkipped
		}
	}
	for _, record := range records {
		add(record.Text(), record)
		if record.Status == adr.Accepted || record.Status == adr.Proposed {
			for _, question := range record.Questions {
				add("[Open Question] "+question, adr.Record{Status: adr.Proposed})
			}
		}
	}
	return arrivals
}

package audit

import (
	"strings"
	"time"

	"assay/models"
)

// ParseDays gives the start of the first day and the end of the last. Either may be empty, and is then zero.
func ParseDays(from, to string) (start, end time.Time, err error) {
	if start, err = parseDay(from); err != nil {
		return start, end, err
	}
	if end, err = parseDay(to); err != nil || end.IsZero() {
		return start, end, err
	}
	if end.Before(start) {
		return start, end, models.Errorf(models.Invalid, "The first day, %s, is after the last. Choose an earlier one.", from)
	}
	return start, end.AddDate(0, 0, 1), nil
}

func parseDay(written string) (day time.Time, err error) {
	if written = strings.TrimSpace(written); written == "" {
		return day, nil
	}
	if day, err = time.Parse(time.DateOnly, written); err != nil || day.Year() < 1970 || day.Year() > 9000 {
		return day, models.Errorf(models.Invalid, "%q is not a date. Write it as 2026-01-31.", written)
	}
	return day, nil
}

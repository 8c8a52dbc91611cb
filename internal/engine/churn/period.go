package churn

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/pattern"
)

// DefaultPeriod is the period of hotspots when none is named.
const DefaultPeriod = "90d"

var length = pattern.Lazy(`^([1-9]\d{0,3}) *(d|days?|w|weeks?|m|months?|y|years?)( ago)?$`)

// ParseSince reads the start of a period: a length before now, such as 90d, 6w, 3m or 1y, or a date.
func ParseSince(written string, now time.Time) (time.Time, error) {
	text := strings.ToLower(strings.TrimSpace(written))
	if date, err := time.Parse(time.DateOnly, text); err == nil && date.Before(now) {
		return date, nil
	}
	match := length.FindStringSubmatch(text)
	if match == nil {
		return time.Time{}, fmt.Errorf("%q is not a period; write days, weeks, months or years (90d, 6w, 3m, 1y), or a past date (2024-01-31)", written)
	}
	n, _ := strconv.Atoi(match[1])
	days := n * map[byte]int{'d': 1, 'w': 7, 'm': 30, 'y': 365}[match[2][0]]
	since := now.UTC().Truncate(time.Second).AddDate(0, 0, -days)
	return time.Unix(max(since.Unix(), 0), 0).UTC(), nil
}

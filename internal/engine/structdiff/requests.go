package structdiff

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/codediff"
	"assay/internal/engine/pattern"
)

var (
	requestLine = pattern.Lazy(`^(step \d+): (.+) → (.+?)(?: \((\d+) times\))?$`)
	formBody    = pattern.Lazy(`^[^\s=&]+=[^\s=&]*(&[^\s=&]+=[^\s=&]*)*$`)
)

// call is a request that one step made count times.
type call struct {
	step, answer, body string
	count              int
}

// Requests groups two lists of requests by method and URL. For each group that differs it gives
// a row with the counts and answers, and under it the fields of the bodies that changed.
// It gives no rows when either text is not such a list.
func Requests(before, after string) []Row {
	old, oldRead := callsOf(before)
	current, newRead := callsOf(after)
	if !oldRead || !newRead {
		return nil
	}
	both := maps.Clone(old)
	maps.Copy(both, current)

	var rows []Row
	for _, target := range slices.Sorted(maps.Keys(both)) {
		was, is := old[target], current[target]
		if !slices.Equal(was, is) {
			rows = append(rows, Row{Label: target, Before: describeCalls(was), After: describeCalls(is)})
			rows = append(rows, compareBodies(was, is)...)
		}
	}
	return rows
}

func callsOf(text string) (calls map[string][]call, read bool) {
	calls = map[string][]call{}
	for _, request := range entriesOf(text) {
		parts := requestLine.FindStringSubmatch(request.head)
		if parts == nil {
			return nil, false
		}
		count, _ := strconv.Atoi(cmp.Or(parts[4], "1")) // The pattern lets only digits through.
		calls[parts[2]] = append(calls[parts[2]], call{parts[1], parts[3], strings.Join(request.body, "\n"), count})
	}
	return calls, true
}

func describeCalls(calls []call) string {
	return strings.Join(keysOf(calls, func(c call) string { return fmt.Sprintf("%d× in %s → %s", c.count, c.step, c.answer) }), "\n")
}

func compareBodies(before, after []call) []Row {
	body := func(c call) string { return c.body }
	var rows []Row
	for _, pair := range codediff.Pairs(keysOf(before, body), keysOf(after, body), func(int, int) bool { return true }) {
		was, is := at(before, pair.Before).body, at(after, pair.After).body
		if was == is {
			continue
		}
		fields := JSON(formAsJSON(was), formAsJSON(is))
		if len(fields) == 0 {
			fields = []Row{{Label: "body", Before: was, After: is}}
		}
		for _, field := range fields {
			field.Depth = 1
			rows = append(rows, field)
		}
	}
	return rows
}

// formAsJSON rewrites a URL-encoded form, so that it is compared field by field. Any other body stays as it is.
func formAsJSON(body string) string {
	form, err := url.ParseQuery(body)
	if err != nil || !formBody.MatchString(body) {
		return body
	}
	fields := map[string]any{}
	for name, values := range form {
		fields[name] = values
		if len(values) == 1 {
			fields[name] = values[0]
		}
	}
	return written(fields)
}

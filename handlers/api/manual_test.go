package api_test

import (
	"os"
	"regexp"
	"testing"
)

// TestTheManualListsEveryRouteWithItsRole compares the reference with the table that the routes themselves are tested against.
func TestTheManualListsEveryRouteWithItsRole(t *testing.T) {
	t.Parallel()
	const file = "docs/reference/routes.md"
	page, err := os.ReadFile("../../" + file)
	if err != nil {
		t.Fatal(err)
	}
	prefixes, table := map[string]string{"R": "/repos/{name}", "C": "/repos/{name}/changes/{n}"}, routeTable()
	for _, row := range regexp.MustCompile("(?m)^\\| `([A-Z]+) ([RC]?)(\\S*)` \\| (\\w+) \\|").FindAllStringSubmatch(string(page), -1) {
		route, role := row[1]+" "+prefixes[row[2]]+row[3], row[4]
		if string(table[route].role) != role {
			t.Errorf("%s lists %s for %s, but no such route needs that role", file, route, role)
		}
		delete(table, route)
	}
	for route, row := range table {
		t.Errorf("%s lacks a row for %s, with the role %s", file, route, row.role)
	}
}

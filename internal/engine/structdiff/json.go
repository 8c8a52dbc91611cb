package structdiff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/codediff"
	"assay/internal/engine/pattern"
	"assay/internal/engine/replay/record"
)

// absent stands for a value that one side lacks, which null is not.
type absent struct{}

var plainKey = pattern.Lazy(`^[\pL_$][\pL\pN_$-]*$`)

// JSON gives each path at which two JSON texts differ. An empty text holds nothing.
// It gives no rows when either text is not JSON.
func JSON(before, after string) []Row {
	var was, is any
	if record.Decode([]byte(cmp.Or(before, "{}")), &was) != nil || record.Decode([]byte(cmp.Or(after, "{}")), &is) != nil {
		return nil
	}
	return compareValues("", was, is)
}

func compareValues(path string, before, after any) []Row {
	switch was := before.(type) {
	case map[string]any:
		if is, same := after.(map[string]any); same {
			return compareObjects(path, was, is)
		}
	case []any:
		if is, same := after.([]any); same {
			return compareLists(path, was, is)
		}
	}
	if row := (Row{Label: cmp.Or(path, "(whole value)"), Before: written(before), After: written(after)}); row.Kind() != Same {
		return []Row{row}
	}
	return nil
}

func compareObjects(path string, before, after map[string]any) []Row {
	field := func(object map[string]any, key string) any {
		if value, found := object[key]; found {
			return value
		}
		return absent{}
	}
	both := maps.Clone(before)
	maps.Copy(both, after)

	var rows []Row
	for _, key := range slices.Sorted(maps.Keys(both)) {
		rows = append(rows, compareValues(fieldPath(path, key), field(before, key), field(after, key))...)
	}
	return rows
}

// compareLists aligns the items first, so that one inserted item is one row. A path has the new index where there is one.
func compareLists(path string, before, after []any) []Row {
	var rows []Row
	for _, pair := range codediff.Pairs(keysOf(before, written), keysOf(after, written), func(int, int) bool { return true }) {
		var was, is any = absent{}, absent{}
		var index int
		if pair.Before >= 0 {
			was, index = before[pair.Before], pair.Before
		}
		if pair.After >= 0 {
			is, index = after[pair.After], pair.After
		}
		rows = append(rows, compareValues(fmt.Sprintf("%s[%d]", path, index), was, is)...)
	}
	return rows
}

func fieldPath(path, key string) string {
	switch {
	case !plainKey.MatchString(key):
		return path + "[" + strconv.Quote(key) + "]"
	case path == "":
		return key
	default:
		return path + "." + key
	}
}

func written(value any) string {
	if _, missing := value.(absent); missing {
		return ""
	}
	return strings.TrimSuffix(record.Indent(value), "\n")
}

package golang

import (
	"strings"
	"testing"
)

func TestNewTakesAValueOrAType(t *testing.T) {
	t.Parallel()
	arguments := []string{
		"42", `"a"`, "f(x)", "a.b.c", "a[0]", "a[i][j]", "-x", "T{}", "new(1)", "*f()", "func() {}",
		"x", "a.B", "*T", "[]int", "map[string]int", "T[int]", "T[int, string]", "struct{}", "func()",
	}
	source := "package p\n\nvar _ = []any{\n\tnew(" + strings.Join(arguments, "),\n\tnew(") + "),\n}\n"
	tree, err := Language().Grammar.Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	for _, offset := range tree.Errors() {
		t.Errorf("line %d does not parse", tree.Line(offset))
	}
	if tree.Source() != source {
		t.Errorf("the tree holds %q, want the file as it was written", tree.Source())
	}

	broken, err := Language().Grammar.Parse([]byte(source + "var _ = new(1 2)\n"))
	if err != nil || len(broken.Errors()) == 0 {
		t.Errorf("got %v and no syntax error", err)
	}
}

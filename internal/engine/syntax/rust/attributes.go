package rust

import (
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// attributeName is the dotted path of an attribute item, and "doc" for a doc comment.
func attributeName(item cst.Node) string {
	if item.IsComment() {
		return "doc"
	}
	name, _ := pathOf(item.First().First())
	return name
}

// attributeCondition makes a condition of an attribute, the same for its inner and its outer form.
func attributeCondition(item cst.Node) syntax.Condition {
	hasher := cst.Hasher{Omit: map[cst.Node]bool{}}
	for n := range item.Walk() {
		if n.Kind() == "," && n.Next().Kind() == ")" {
			hasher.Omit[n] = true
		}
	}
	text := syntax.OneLine(item.First().Text())
	return syntax.Condition{Key: hasher.Node(item.First()).Sum().String(), Text: text, TestOnly: testOnly.MatchString(text)}
}

var testOnly = pattern.Lazy(`^cfg ?\( ?(all ?\( ?([^()]*, ?)?)?test ?[,)]`)

// splitConditions adds an item's cfg attributes to the conditions around it, and returns its other attributes.
func splitConditions(outer []syntax.Condition, attributes []cst.Node) (conditions []syntax.Condition, others []cst.Node) {
	conditions = outer
	for _, item := range attributes {
		if attributeName(item) == "cfg" && !item.Broken() {
			conditions = chain(conditions, attributeCondition(item))
		} else {
			others = append(others, item)
		}
	}
	return conditions, others
}

// chain appends the conditions that do not hold already.
func chain(outer []syntax.Condition, inner ...syntax.Condition) []syntax.Condition {
	for _, condition := range inner {
		if !slices.ContainsFunc(outer, func(c syntax.Condition) bool { return c.Key == condition.Key }) {
			outer = append(slices.Clip(outer), condition)
		}
	}
	return outer
}

// innerAttributes lists the #![...] and //! at the start of a file or a body.
func innerAttributes(body cst.Node) []cst.Node {
	var inner []cst.Node
	for n := range body.All() {
		switch {
		case n.Kind() == "inner_attribute_item", n.IsComment() && isInnerDoc(n.Text()):
			inner = append(inner, n)
		case !n.IsComment() && n.Kind() != "{" && n.Kind() != "shebang":
			return inner
		}
	}
	return inner
}

func isTestAttribute(item cst.Node) bool {
	name := syntax.LastPart(attributeName(item))
	return name == "test" || name == "rstest" || name == "test_case" || name == "quickcheck" || strings.HasSuffix(name, "_test")
}

// pathSetting returns the file that a path attribute names, also within cfg_attr.
func pathSetting(item cst.Node) (file string, ok bool) {
	switch attributeName(item) {
	case "path":
		return stringValue(item.First().Child("value"))
	case "cfg_attr":
		for n := range item.First().Child("arguments").All() {
			if n.Text() == "path" && n.Next().Kind() == "=" {
				return stringValue(n.Next().Next())
			}
		}
	}
	return "", false
}

func stringValue(n cst.Node) (string, bool) {
	if n.Kind() != "string_literal" && n.Kind() != "raw_string_literal" {
		return "", false
	}
	text := n.Text()
	first, last := strings.IndexByte(text, '"'), strings.LastIndexByte(text, '"')
	if first == last {
		return "", false
	}
	return text[first+1 : last], true
}

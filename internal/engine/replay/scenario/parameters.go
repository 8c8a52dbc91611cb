package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"

	"assay/internal/engine/pattern"
)

// maxFilledText stops shared steps that double a value at each level.
const maxFilledText = 1 << 20

var (
	parameterName = pattern.Lazy(`^[\w-]+$`)
	reference     = pattern.Lazy(`\$?\$\{[\w-]+\}`)
)

// Parameters maps each name to its default, or to nil when a value must be given.
type Parameters map[string]*Text

// bind gives every parameter its value.
func (p Parameters) bind(given map[string]Text) (map[string]Text, error) {
	declared := slices.Sorted(maps.Keys(p))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, isDeclared := p[name]; !isDeclared {
			return nil, fmt.Errorf("has no parameter %q; its parameters are %q", name, declared)
		}
	}
	values := map[string]Text{}
	for _, name := range declared {
		value, isGiven := given[name]
		switch {
		case !parameterName.MatchString(name):
			return nil, fmt.Errorf("has the parameter %q; use letters, digits, - and _ in its name", name)
		case isGiven:
			values[name] = value
		case p[name] != nil:
			values[name] = *p[name]
		default:
			return nil, fmt.Errorf("needs a value for %q", name)
		}
	}
	return values, nil
}

// filler puts values in place of each ${name}. It works on parsed text, so no value is ever read as YAML.
type filler struct {
	values map[string]Text
	// isCode is set under a key whose text is run by a shell or by the page.
	isCode bool
	// isWith is set where keys are the names of parameters.
	isWith bool
	err    *error
}

// fill leaves a file without parameters as it is.
func fill(body ast.Node, values map[string]Text) (err error) {
	if len(values) > 0 {
		ast.Walk(filler{values: values, err: &err}, body)
	}
	return err
}

// Visit implements ast.Visitor.
func (f filler) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.MappingValueNode:
		key := node.Key.GetToken().Value
		_, isMapping := node.Value.(ast.MapNode)
		if f.isWith || key != "parameters" && key != "variants" {
			f.isCode = f.isCode || !f.isWith && (key == "run" || key == "command" || key == "expression" || key == "state" && !isMapping)
			f.isWith = key == "with"
			ast.Walk(f, node.Value)
		}
		return nil
	case *ast.StringNode:
		filled, err := f.filled(node.Value)
		if err != nil && *f.err == nil {
			*f.err = &yaml.SyntaxError{Message: err.Error(), Token: node.GetToken()}
		}
		node.Value = filled
	}
	return f
}

func (f filler) filled(text string) (filled string, err error) {
	size := len(text)
	filled = reference.ReplaceAllStringFunc(text, func(written string) string {
		name := strings.Trim(written, "${}")
		value, isKnown := f.values[name]
		size += len(value)
		switch {
		case strings.HasPrefix(written, "$$"):
			return written[1:]
		case f.isCode && isKnown:
			err = fmt.Errorf("%s would become part of a command or a script, and parameters stay text; write $%s for a variable of its own", written, written)
		case f.isCode:
		case !isKnown:
			err = fmt.Errorf("there is no parameter %q; declare it, or write $%s for that very text", name, written)
		case size > maxFilledText:
			err = fmt.Errorf("this text is over %d MiB with its parameters; shorten them", maxFilledText>>20)
		default:
			return string(value)
		}
		return written
	})
	return filled, err
}

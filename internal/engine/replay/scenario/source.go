package scenario

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/goccy/go-yaml/ast"

	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
)

// unquotedReference is a ${name} whose braces YAML takes for its own.
var unquotedReference = pattern.Lazy(`[{\[][^"'\n]*\$\{[\w-]+\}`)

// Reader gives a file of the repository. It wraps fs.ErrNotExist for a missing one.
type Reader func(path string) ([]byte, error)

// Source is one scenario as a repository has it.
type Source struct {
	Path        string
	Content     []byte
	Combination Combination
	// Read gives shared steps and files to upload.
	Read Reader
}

// Parse reads the first scenario of a file that needs no other. The path is used only in messages.
func Parse(path string, content []byte) (*Scenario, error) {
	combinations, err := Combinations(path, content)
	if err != nil {
		return nil, err
	}
	return Load(Source{path, content, combinations[0], func(string) ([]byte, error) { return nil, fs.ErrNotExist }})
}

// decode reads the file into s, with its combination applied and its steps expanded.
func (source Source) decode(s *Scenario) error {
	if err := decodeFilled(source.Path, source.Content, s, source.Combination.values); err != nil {
		return err
	}
	if err := source.Combination.applyTo(s); err != nil {
		return fmt.Errorf("%s: %w", source.Path, err)
	}
	enterFramesOf(s.Mask)
	expanded := expansion{read: source.Read}
	err := expanded.add([]string{source.Path}, s.Steps)
	s.Steps = expanded.steps
	return err
}

func decodeFilled(path string, content []byte, into any, values map[string]Text) error {
	return policy.DecodeEdited(path, content, into, func(body ast.Node) error { return fill(body, values) })
}

// decodeKeys reads only some top-level keys: those that say how to read the rest.
func decodeKeys(path string, content []byte, into any, keys ...string) error {
	isParsed := false
	err := policy.DecodeEdited(path, content, into, func(body ast.Node) error {
		isParsed = true
		if mapping, isMapping := body.(*ast.MappingNode); isMapping {
			mapping.Values = slices.DeleteFunc(mapping.Values, func(pair *ast.MappingValueNode) bool {
				return !slices.Contains(keys, pair.Key.GetToken().Value)
			})
		}
		return nil
	})
	if err != nil && !isParsed && unquotedReference.Match(content) {
		return fmt.Errorf("%w\nInside braces or brackets, a parameter needs quotes: \"${name}\"", err)
	}
	return err
}
